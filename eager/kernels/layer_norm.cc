// LayerNorm and its gradients, a row at a time. The gradient finds each row's moments again, which
// costs less than storing them, since the row is in the cache anyway.

#include <algorithm>
#include <cmath>

#include "eager/axes/nest.h"
#include "eager/axes/reduce.h"
#include "eager/elementwise/at_start_up.h"
#include "eager/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/layer_norm.cc"
#include <hwy/foreach_target.h>

#include "eager/axes/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

template <typename T>
struct Layer {
  Layer(const KernelArgs& args, size_t scale_input)
      : n(args.input(0).dim(-1)),
        share(1 / static_cast<T>(n)),
        epsilon(static_cast<T>(args.attr(0).as_float())),
        scale(Optional(args, scale_input)),
        bias(Optional(args, scale_input + 1)) {}

  static const T* Optional(const KernelArgs& args, size_t input) {
    return input < args.inputs.size() ? args.input(input).as<T>() : nullptr;
  }

  Simd<T> Mean(Simd<T> sum) const { return sum * Simd<T>::Broadcast(share); }

  // 1 / sqrt(variance + epsilon), from the mean and the sum of squares of a row that is nearly
  // centred.
  Simd<T> Factor(Simd<T> mean, Simd<T> squares) const {
    const Simd<T> variance = formulas::AtLeast(Mean(squares) - mean * mean, 0);
    return formulas::Rsqrt(variance + Simd<T>::Broadcast(epsilon));
  }

  template <typename Cursor>
  Simd<T> Scaled(const Cursor& cursor, Simd<T> v) const {
    return scale != nullptr ? v * cursor.Load(scale) : v;
  }

  int64_t n;
  T share;
  T epsilon;
  const T* scale;
  const T* bias;
};

// Far from zero a mean is rounded coarsely, so the mean of what is left is taken away too.
template <typename T>
HWY_FLATTEN HWY_NOINLINE void Normalize(Layer<T> layer, const T* x, T* y, int64_t rows) {
  const int64_t n = layer.n;
  for (; rows > 0; --rows, x += n, y += n) {
    const Simd<T> rough = layer.Mean(FoldRow<Adding>(x, n));
    const auto sums = FoldEach<Adding, T>(n, [&](auto cursor) HWY_ATTR {
      const Simd<T> d = cursor.Load(x) - rough;
      return std::array{d, d * d};
    });
    const Simd<T> rest = layer.Mean(sums[0]);
    const Simd<T> factor = layer.Factor(rest, sums[1]);
    ForEachVector<T>(n, [&](auto cursor) HWY_ATTR {
      cursor.Prefetch(x + n);
      const Simd<T> scaled = layer.Scaled(cursor, (cursor.Load(x) - rough - rest) * factor);
      cursor.Store(layer.bias != nullptr ? scaled + cursor.Load(layer.bias) : scaled, y);
    });
  }
}

// Writes these rows' part of the gradients of the scale and the bias.
template <typename T>
HWY_FLATTEN HWY_NOINLINE void Differentiate(Layer<T> layer, const T* x, const T* g, T* dx,
                                            int64_t rows, T* dscale, T* dbias) {
  const int64_t n = layer.n;
  std::fill_n(dscale, n, 0);
  std::fill_n(dbias, n, 0);
  for (; rows > 0; --rows, x += n, g += n, dx += n) {
    const Simd<T> rough = layer.Mean(FoldRow<Adding>(x, n));
    const auto sums = FoldEach<Adding, T>(n, [&](auto cursor) HWY_ATTR {
      const Simd<T> d = cursor.Load(x) - rough;
      const Simd<T> h = layer.Scaled(cursor, cursor.Load(g));
      return std::array{d, d * d, h, h * d};
    });
    const Simd<T> rest = layer.Mean(sums[0]);
    const Simd<T> factor = layer.Factor(rest, sums[1]);
    const Simd<T> mean_h = layer.Mean(sums[2]);
    Simd<T> along_x = (layer.Mean(sums[3]) - mean_h * rest) * factor;
    // That regrouping saves a pass, but can make NaN of an infinity.
    if (!std::isfinite(FirstLane(along_x))) {
      along_x = layer.Mean(Fold<Adding, T>(n, [&](auto cursor) HWY_ATTR {
        return layer.Scaled(cursor, cursor.Load(g)) * ((cursor.Load(x) - rough - rest) * factor);
      }));
    }
    ForEachVector<T>(n, [&](auto cursor) HWY_ATTR {
      const Simd<T> standard = (cursor.Load(x) - rough - rest) * factor;
      cursor.Prefetch(x + n);
      cursor.Prefetch(g + n);
      const Simd<T> dy = cursor.Load(g);
      cursor.Store((layer.Scaled(cursor, dy) - mean_h - standard * along_x) * factor, dx);
      cursor.Store(cursor.Load(dscale) + dy * standard, dscale);
      cursor.Store(cursor.Load(dbias) + dy, dbias);
    });
  }
}

absl::Status RunLayerNorm(const KernelArgs& args) {
  const View& x = args.input(0);
  VisitFloat(x.dtype, [&]<typename T>() {
    const Layer<T> layer(args, 1);
    const int64_t n = layer.n;
    ShareItems(args.threads, x.size / n, 2 * n + 128, [&](int64_t begin, int64_t end, int) {
      Normalize(layer, x.as<T>() + begin * n, args.output().as<T>() + begin * n, end - begin);
    });
  });
  return absl::OkStatus();
}

// Each band of rows has partial gradients of the scale and of the bias, in two matrices at the
// front of the scratch memory. Each band's part fills whole cache lines.
struct Bands {
  static constexpr int64_t kRows = 64;

  explicit Bands(const View& x)
      : rows(x.size / x.dim(-1)),
        dims{DivideUp(rows, kRows), x.dim(-1)},
        strides{DivideUp(x.dim(-1), 16) * 16, 1},
        matrix_bytes(dims[0] * strides[0] * SizeOf(x.dtype)),
        dtype(x.dtype) {}

  View Matrix(void* data) const { return MakeView(data, dtype, dims, strides); }

  int64_t rows;
  int64_t dims[2];
  int64_t strides[2];
  size_t matrix_bytes;
  DType dtype;
};

size_t GradientScratchSize(const KernelArgs& args) {
  if (args.input(0).dim(-1) == 0) return 0;
  const Bands bands(args.input(0));
  return 2 * bands.matrix_bytes + ReduceScratchSize(bands.Matrix(nullptr), 1);
}

absl::Status RunLayerNormGrad(const KernelArgs& args) {
  const View& x = args.input(0);
  const Bands bands(x);
  char* const scratch = static_cast<char*>(args.scratch);
  const View partials[] = {bands.Matrix(scratch), bands.Matrix(scratch + bands.matrix_bytes)};
  VisitFloat(x.dtype, [&]<typename T>() {
    const Layer<T> layer(args, 2);
    const int64_t cost = Bands::kRows * (3 * layer.n + 128);
    ShareItems(args.threads, bands.dims[0], cost, [&](int64_t begin, int64_t end, int) {
      for (int64_t band = begin; band < end; ++band) {
        const int64_t at = band * Bands::kRows * layer.n;
        const int64_t part = band * bands.strides[0];
        Differentiate(layer, x.as<T>() + at, args.input(1).as<T>() + at, args.output().as<T>() + at,
                      std::min(Bands::kRows, bands.rows - band * Bands::kRows),
                      partials[0].as<T>() + part, partials[1].as<T>() + part);
      }
    });
  });
  for (int i = 0; i < 2; ++i) {
    Reduce(Combiner::kSum, partials[i], 1, args.output(1 + i), args.threads,
           scratch + 2 * bands.matrix_bytes);
  }
  return absl::OkStatus();
}

bool HasModestRows(const Op& op) { return op.input(0).dim(-1) <= kLongestFusedRow; }

void DefineLayerNorm() {
  const DefineKernel forward("LayerNorm", {.run = RunLayerNorm,
                                           .accepts = HasModestRows,
                                           .contiguous_inputs = kAllInputs,
                                           .widens_halves = true,
                                           .may_overwrite = {0b01}});
  const DefineKernel backward("LayerNormGrad", {.run = RunLayerNormGrad,
                                                .scratch_size = GradientScratchSize,
                                                .accepts = HasModestRows,
                                                .contiguous_inputs = kAllInputs,
                                                .widens_halves = true,
                                                .may_overwrite = {0b11}});
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineLayerNorm)
#endif
