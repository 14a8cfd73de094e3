// Batch normalisation and its gradient, in as few passes over x as their accuracy allows.

#include <algorithm>
#include <cmath>

#include "eager/axes/nest.h"
#include "eager/axes/reduce.h"
#include "eager/elementwise/at_start_up.h"
#include "eager/kernel.h"
#include "ops/axes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/batch_norm.cc"
#include <hwy/foreach_target.h>

#include "eager/axes/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

// x as rows, each of which has either all the features or a run of one. The scratch memory holds
// vectors over the features, and then each band's part of two sums.
struct Batch {
  static constexpr int64_t kBandRows = 64;
  enum Vector { kRough, kRest, kFactor, kGain, kSums, kVectors = kSums + 2 };

  explicit Batch(const KernelArgs& args)
      : lines(args.input(0), args.attr(1).as_int()),
        features(lines.length),
        dims{lines.inner == 1 ? DivideUp(lines.outer, kBandRows) : lines.outer, 2 * features},
        dtype(args.input(0).dtype),
        vector_bytes(DivideUp(kVectors * features * SizeOf(dtype), 64) * 64),
        threads(args.threads),
        scratch(static_cast<char*>(args.scratch)) {}

  View Parts(void* data) const { return MakeView(data, dtype, dims, strides); }
  size_t parts_bytes() const { return DivideUp(dims[0] * dims[1] * SizeOf(dtype), 64) * 64; }
  int64_t count() const { return lines.outer * lines.inner; }
  template <typename T>
  T* vector(Vector which) const {
    return reinterpret_cast<T*>(scratch) + which * features;
  }

  Lines lines;
  int64_t features;
  int64_t dims[2];
  int64_t strides[2] = {2 * features, 1};
  DType dtype;
  size_t vector_bytes;
  Threads threads;
  char* scratch;
};

// In the loops below, `body(own, its)` is given two loaders: one for tensors of x's shape, and one
// for vectors over the features.
template <typename T, typename Body, typename Cursor>
auto AcrossFeatures(Body body, const Cursor& cursor, int64_t start) {
  return body([&](const T* tensor) HWY_ATTR { return cursor.Load(tensor + start); },
              [&](const T* vector) HWY_ATTR { return cursor.Load(vector); });
}

template <typename T, typename Body, typename Cursor>
auto WithinFeature(Body body, const Cursor& cursor, int64_t start, int64_t feature) {
  return body([&](const T* tensor) HWY_ATTR { return cursor.Load(tensor + start); },
              [&](const T* vector) HWY_ATTR { return Simd<T>::Broadcast(vector[feature]); });
}

template <typename T, typename Body>
HWY_FLATTEN HWY_NOINLINE void MapRows(Lines lines, int64_t row, int64_t end, T* y, Body body) {
  for (; row < end; ++row) {
    if (lines.inner == 1) {
      const int64_t start = row * lines.length;
      ForEachVector<T>(lines.length, [&](auto cursor) HWY_ATTR {
        cursor.Store(AcrossFeatures<T>(body, cursor, start), y + start);
      });
    } else {
      const int64_t start = row * lines.inner;
      const int64_t feature = row % lines.length;
      ForEachVector<T>(lines.inner, [&](auto cursor) HWY_ATTR {
        cursor.Store(WithinFeature<T>(body, cursor, start, feature), y + start);
      });
    }
  }
}

template <typename T, typename Body>
void Map(const Batch& batch, T* y, Body body) {
  const int64_t n = batch.lines.inner == 1 ? batch.features : batch.lines.inner;
  ShareItems(batch.threads, batch.count() * batch.features / n, n,
             [&](int64_t begin, int64_t end, int) { MapRows(batch.lines, begin, end, y, body); });
}

// An item is a band of rows, or else one row.
template <typename T, typename Body>
HWY_FLATTEN HWY_NOINLINE void SumItem(Lines lines, int64_t item, T* parts, Body body) {
  const int64_t n = lines.length;
  if (lines.inner > 1) {
    const int64_t feature = item % n;
    const auto sums = FoldEach<Adding, T>(lines.inner, [&](auto cursor) HWY_ATTR {
      return WithinFeature<T>(body, cursor, item * lines.inner, feature);
    });
    for (int k = 0; k < 2; ++k) parts[2 * (item - feature) + k * n + feature] = FirstLane(sums[k]);
    return;
  }
  const int64_t end = std::min(lines.outer, (item + 1) * Batch::kBandRows);
  T* const sums = parts + 2 * item * n;
  std::fill_n(sums, 2 * n, 0);
  // Rows are read a few at a time, which the prefetchers can follow.
  constexpr int64_t kRows = 4;
  for (int64_t top = item * Batch::kBandRows; top < end; top += kRows) {
    const int64_t bottom = std::min(end, top + kRows);
    ForEachVector<T>(n, [&](auto cursor) HWY_ATTR {
      Simd<T> first = cursor.Load(sums);
      Simd<T> second = cursor.Load(sums + n);
      for (int64_t row = top; row < bottom; ++row) {
        const auto terms = AcrossFeatures<T>(body, cursor, row * n);
        first = first + terms[0];
        second = second + terms[1];
      }
      cursor.Store(first, sums);
      cursor.Store(second, sums + n);
    });
  }
}

// Each feature's sums of the two terms that `body` gives, one vector after the other.
template <typename T, typename Body>
T* Sums(const Batch& batch, Body body) {
  const View parts = batch.Parts(batch.scratch + batch.vector_bytes);
  const int64_t items = batch.dims[0] * (batch.lines.inner == 1 ? 1 : batch.features);
  ShareItems(batch.threads, items, batch.count() * batch.features / items,
             [&](int64_t begin, int64_t end, int) {
               for (; begin < end; ++begin) SumItem(batch.lines, begin, parts.as<T>(), body);
             });
  T* const sums = batch.vector<T>(Batch::kSums);
  Reduce(Combiner::kSum, parts, 1,
         MakeView(sums, batch.dtype, {batch.dims + 1, 1}, batch.strides + 1), batch.threads,
         parts.as<char>() + batch.parts_bytes());
  return sums;
}

// Far from zero a mean is rounded coarsely, so the mean of what is left is taken away too. Leaves
// the variances in the sums' place.
template <typename T>
HWY_NOINLINE const T* FindMoments(const Batch& batch, const T* x, const T* scale, T epsilon) {
  const int64_t n = batch.features;
  const auto count = static_cast<T>(batch.count());
  T* const rough = batch.vector<T>(Batch::kRough);
  const auto sum_powers = [&] {
    return Sums<T>(batch, [=](auto own, auto its) HWY_ATTR {
      const Simd<T> d = own(x) - its(rough);
      return std::array{d, d * d};
    });
  };
  std::fill_n(rough, n, 0);
  T* const sums = sum_powers();
  for (int64_t i = 0; i < n; ++i) rough[i] = sums[i] / count;
  sum_powers();
  for (int64_t i = 0; i < n; ++i) {
    const T rest = batch.vector<T>(Batch::kRest)[i] = sums[i] / count;
    sums[i] = std::max(sums[n + i] / count - rest * rest, T{0});
    const T factor = batch.vector<T>(Batch::kFactor)[i] = 1 / std::sqrt(sums[i] + epsilon);
    batch.vector<T>(Batch::kGain)[i] = factor * scale[i];
  }
  return sums;
}

template <typename T>
void Normalize(const KernelArgs& args) {
  const Batch batch(args);
  const T* const x = args.input(0).as<T>();
  const T* const scale = args.input(1).as<T>();
  const T* const bias = args.input(2).as<T>();
  const auto epsilon = static_cast<T>(args.attr(0).as_float());
  T* const rough = batch.vector<T>(Batch::kRough);
  T* const rest = batch.vector<T>(Batch::kRest);
  T* const gain = batch.vector<T>(Batch::kGain);
  if (args.def == kOp<"BatchNormTraining">) {
    std::copy_n(FindMoments(batch, x, scale, epsilon), batch.features, args.output(2).as<T>());
    for (int64_t i = 0; i < batch.features; ++i) args.output(1).as<T>()[i] = rough[i] + rest[i];
  } else {
    for (int64_t i = 0; i < batch.features; ++i) {
      rough[i] = args.input(3).as<T>()[i];
      rest[i] = 0;
      gain[i] = scale[i] * (1 / std::sqrt(args.input(4).as<T>()[i] + epsilon));
    }
  }
  Map(batch, args.output().as<T>(), [=](auto own, auto its) HWY_ATTR {
    return (own(x) - its(rough) - its(rest)) * its(gain) + its(bias);
  });
}

template <typename T>
void Differentiate(const KernelArgs& args) {
  const Batch batch(args);
  const int64_t n = batch.features;
  const T* const x = args.input(0).as<T>();
  const T* const g = args.input(1).as<T>();
  FindMoments(batch, x, args.input(2).as<T>(), static_cast<T>(args.attr(0).as_float()));
  const auto standard = [x, rough = batch.vector<T>(Batch::kRough),
                         rest = batch.vector<T>(Batch::kRest),
                         factor = batch.vector<T>(Batch::kFactor)](auto own, auto its)
                            HWY_ATTR { return (own(x) - its(rough) - its(rest)) * its(factor); };
  T* const sums = Sums<T>(batch, [=](auto own, auto its) HWY_ATTR {
    return std::array{own(g) * standard(own, its), own(g)};
  });
  for (int k = 0; k < 2; ++k) std::copy_n(sums + k * n, n, args.output(1 + k).as<T>());
  for (int64_t i = 0; i < 2 * n; ++i) sums[i] /= static_cast<T>(batch.count());
  Map(batch, args.output().as<T>(),
      [=, gain = batch.vector<T>(Batch::kGain)](auto own, auto its) HWY_ATTR {
        return (own(g) - its(sums + n) - standard(own, its) * its(sums)) * its(gain);
      });
}

absl::Status RunBatchNorm(const KernelArgs& args) {
  VisitFloat(args.output().dtype, [&]<typename T>() {
    args.def == kOp<"BatchNormGrad"> ? Differentiate<T>(args) : Normalize<T>(args);
  });
  return absl::OkStatus();
}

size_t ScratchSize(const KernelArgs& args) {
  const Batch batch(args);
  if (args.def == kOp<"BatchNorm">) return batch.vector_bytes;
  return batch.vector_bytes + batch.parts_bytes() + ReduceScratchSize(batch.Parts(nullptr), 1);
}

// Shorter rows would leave most lanes idle.
bool HasUsefulRows(const Op& op) {
  const Tensor& x = op.input(0);
  const int axis = FromFront(op.attr(1).as_int(), x.rank());
  const int64_t inner = NumElements(x.dims().subspan(axis + 1));
  const int64_t row = inner == 1 ? x.dim(axis) : inner;
  return x.size() > 0 && row >= 8 && row <= kLongestFusedRow;
}

void DefineBatchNorm() {
  for (const char* op : {"BatchNorm", "BatchNormTraining", "BatchNormGrad"}) {
    const DefineKernel kernel(op, {.run = RunBatchNorm,
                                   .scratch_size = ScratchSize,
                                   .accepts = HasUsefulRows,
                                   .contiguous_inputs = kAllInputs,
                                   .widens_halves = true,
                                   .may_overwrite = {0b01}});
  }
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineBatchNorm)
#endif
