// Pooling and its gradients, with the channels of a pixel side by side in vectors.

#include <algorithm>
#include <limits>

#include "eager/kernel.h"
#include "ops/window.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/pooling.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "eager/gemm/first_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

// The positions from `begin` up to `end`.
struct Interval {
  int64_t begin, end;

  int64_t size() const { return end - begin; }
  Interval Within(Interval other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
};

Interval InputsOf(const WindowAxis& axis, int64_t output) {
  const int64_t begin = output * axis.stride - axis.before;
  return Interval{begin, begin + axis.size}.Within({0, axis.input});
}

// The part of one window that is inside the image, for one vector of channels. kSide is its height
// and width if they are known, and 0 otherwise.
template <typename T, int kSide>
struct Patch {
  using Vector = VectorOf<T>;

  // Calls visit(offset) for each tap in `some_rows`.
  template <typename Visitor>
  HWY_INLINE void ForEachTap(Interval some_rows, const Visitor& visit) const {
    const int64_t height = kSide > 0 ? kSide : some_rows.size(),
                  width = kSide > 0 ? kSide : columns;
    for (int64_t i = 0; i < height; ++i) {
      for (int64_t j = 0; j < width; ++j) {
        visit(start + (some_rows.begin + i) * row_stride + j * pixel_stride);
      }
    }
  }

  HWY_INLINE Vector Max(const T* x) const {
    Vector max = hn::Set(d, -std::numeric_limits<T>::infinity());
    ForEachTap(rows, [&](int64_t tap) HWY_ATTR {
      const Vector value = lanes.Load(x + tap);
      max = hn::IfThenElse(hn::Or(value > max, hn::IsNaN(value)), value, max);
    });
    return max;
  }

  // A NaN is the maximum of its window.
  HWY_INLINE Vector IfMax(const T* x, Vector max, Vector then) const {
    const Vector value = lanes.Load(x);
    return hn::IfThenElseZero(hn::Or(value == max, hn::IsNaN(value)), then);
  }

  template <typename Term>
  HWY_INLINE Vector Sum(const Term& term) const {
    Vector sum = hn::Zero(d);
    ForEachTap(rows, [&](int64_t tap) HWY_ATTR { sum += term(tap); });
    return sum;
  }

  HWY_INLINE Vector CountMaxima(const T* x, Vector max) const {
    return Sum([&](int64_t tap) HWY_ATTR { return IfMax(x + tap, max, hn::Set(d, 1)); });
  }
  HWY_INLINE Vector Count() const { return hn::Set(d, static_cast<T>(rows.size() * columns)); }

  static constexpr hn::ScalableTag<T> d{};
  FirstLanes<T> lanes;
  int64_t start;  // of the window's columns in the image's first row
  int64_t row_stride, pixel_stride;
  Interval rows;
  int64_t columns;
};

enum class Kind { kMax, kMean, kMeanAtMaxima, kSpreadToMaxima, kSpreadEvenly };

// Tasks own rows of the result. For a gradient those are rows of the images, so overlapping windows
// are added by one thread and in a fixed order.
template <typename T, Kind kKind>
class Pooling {
 public:
  explicit Pooling(const KernelArgs& args)
      : images_(kSpreads ? args.output() : args.input(0)),
        window_(WindowAttrs::OfPooling(args.attrs).Resolve(images_.shape())),
        x_(args.input(0).as<T>()),
        gradient_(args.inputs.back().as<T>()),
        result_(args.output().as<T>()),
        channels_(images_.dim(3)),
        row_stride_(images_.dim(2) * channels_),
        tiles_(Tiles(window_.height) && Tiles(window_.width)) {}

  void Run(Threads threads) const {
    const WindowAxis& height = window_.height;
    const int64_t rows = kSpreads ? height.input : height.output;
    const int64_t stride = std::min(height.stride, height.input);
    int64_t grain = (16 << 10) / (row_stride_ * stride) + 1;
    // A window that two tasks share is searched by both.
    if (kSpreads) grain = std::max<int64_t>(grain, tiles_ ? 1 : 4) * stride;
    // The commonest window gets loops of a known length.
    const bool two_by_two = tiles_ && height.size == 2 && window_.width.size == 2;
    threads.ParallelRanges(images_.dim(0) * rows, grain, [&](int64_t begin, int64_t end, int) {
      for (int64_t image = begin / rows; image * rows < end; ++image) {
        const Interval owned = Interval{begin - image * rows, end - image * rows}.Within({0, rows});
        two_by_two ? RunRows<2>(image, owned) : RunRows<0>(image, owned);
      }
    });
  }

 private:
  static constexpr bool kSpreads = kKind == Kind::kSpreadToMaxima || kKind == Kind::kSpreadEvenly;

  // Whether every position is in exactly one window, and every window is whole.
  static bool Tiles(const WindowAxis& axis) {
    return axis.size == axis.stride && axis.before == 0 && axis.reach() == axis.input;
  }

  Interval OutputsTouching(Interval inputs) const {
    const WindowAxis& axis = window_.height;
    const int64_t first =
        std::max<int64_t>(inputs.begin + axis.before - axis.size + axis.stride, 0);
    return {first / axis.stride,
            std::min((inputs.end - 1 + axis.before) / axis.stride + 1, axis.output)};
  }

  template <int kSide>
  HWY_FLATTEN HWY_NOINLINE void RunRows(int64_t image, Interval owned) const {
    const Pooling self = *this;  // The stores below cannot alias a local copy.
    const auto [height, width] = window_;
    const int64_t origin = image * height.input * row_stride_;
    if (kSpreads && !tiles_) {
      std::fill_n(result_ + origin + owned.begin * row_stride_, owned.size() * row_stride_, T{0});
    }
    const Interval outputs = kSpreads ? OutputsTouching(owned) : owned;
    for (int64_t i = outputs.begin; i < outputs.end; ++i) {
      const Interval rows = InputsOf(height, i);
      for (int64_t j = 0; j < width.output; ++j) {
        const Interval columns =
            kSide > 0 ? Interval{j * kSide, (j + 1) * kSide} : InputsOf(width, j);
        const int64_t pooled = ((image * height.output + i) * width.output + j) * self.channels_;
        for (int64_t c = 0; c < self.channels_; c += kLanesOf<T>) {
          const Patch<T, kSide> patch = {FirstLanes<T>(self.channels_ - c),
                                         origin + columns.begin * self.channels_ + c,
                                         self.row_stride_,
                                         self.channels_,
                                         rows,
                                         columns.size()};
          if constexpr (kSpreads) {
            self.Spread(patch, rows.Within(owned), patch.lanes.Load(self.gradient_ + pooled + c));
          } else {
            patch.lanes.Store(self.Reduce(patch), self.result_ + pooled + c);
          }
        }
      }
    }
  }

  template <int kSide>
  HWY_INLINE VectorOf<T> Reduce(const Patch<T, kSide>& patch) const {
    if constexpr (kKind == Kind::kMean) {
      return patch.Sum([&](int64_t tap) HWY_ATTR { return patch.lanes.Load(x_ + tap); }) /
             patch.Count();
    }
    const VectorOf<T> max = patch.Max(x_);
    if constexpr (kKind == Kind::kMax) return max;
    const VectorOf<T> sum = patch.Sum([&](int64_t tap) HWY_ATTR {
      return patch.IfMax(x_ + tap, max, patch.lanes.Load(gradient_ + tap));
    });
    return sum / patch.CountMaxima(x_, max);
  }

  template <int kSide>
  HWY_INLINE void Spread(const Patch<T, kSide>& patch, Interval rows, VectorOf<T> dy) const {
    constexpr bool kEvenly = kKind == Kind::kSpreadEvenly;
    const VectorOf<T> max = kEvenly ? dy : patch.Max(x_);
    const VectorOf<T> share = dy / (kEvenly ? patch.Count() : patch.CountMaxima(x_, max));
    patch.ForEachTap(rows, [&](int64_t tap) HWY_ATTR {
      VectorOf<T> dx = kEvenly ? share : patch.IfMax(x_ + tap, max, share);
      if (kSide == 0 && !tiles_) dx += patch.lanes.Load(result_ + tap);
      patch.lanes.Store(dx, result_ + tap);
    });
  }

  const View& images_;
  Window window_;
  const T* x_;
  const T* gradient_;
  T* result_;
  int64_t channels_, row_stride_;
  bool tiles_;
};

template <Kind kKind>
void RunPooling(const KernelArgs& args) {
  args.output().dtype == DType::kFloat32 ? Pooling<float, kKind>(args).Run(args.threads)
                                         : Pooling<double, kKind>(args).Run(args.threads);
}

// In the order of Kind.
void RunKind(int kind, const KernelArgs& args) {
  constexpr void (*kRuns[])(const KernelArgs&) = {
      RunPooling<Kind::kMax>, RunPooling<Kind::kMean>, RunPooling<Kind::kMeanAtMaxima>,
      RunPooling<Kind::kSpreadToMaxima>, RunPooling<Kind::kSpreadEvenly>};
  kRuns[kind](args);
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {
namespace {

HWY_EXPORT(RunKind);
using Kind = HWY_NAMESPACE::Kind;

template <Kind kKind>
constexpr Kernel kPoolingKernel = {.run =
                                       [](const KernelArgs& args) {
                                         HWY_DYNAMIC_DISPATCH(RunKind)(static_cast<int>(kKind),
                                                                       args);
                                         return absl::OkStatus();
                                       },
                                   .contiguous_inputs = kAllInputs,
                                   .widens_halves = true};

const DefineKernel kMaxPool("MaxPool", kPoolingKernel<Kind::kMax>);
const DefineKernel kAvgPool("AvgPool", kPoolingKernel<Kind::kMean>);
const DefineKernel kMaxPoolGrad("MaxPoolGrad", kPoolingKernel<Kind::kSpreadToMaxima>);
const DefineKernel kMaxPoolGradGrad("MaxPoolGradGrad", kPoolingKernel<Kind::kMeanAtMaxima>);
const DefineKernel kAvgPoolGrad("AvgPoolGrad", kPoolingKernel<Kind::kSpreadEvenly>);

}  // namespace
}  // namespace tapeline
#endif
