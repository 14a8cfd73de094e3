// Pooling and its gradients, with the channels of a pixel side by side in vectors.

#include <algorithm>
#include <limits>
#include <utility>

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

// A vector of channels. Overlapping windows load what they have just stored, which the processor
// forwards only if neither access is masked.
template <typename T>
struct Channels {
  HWY_INLINE explicit Channels(int64_t left) : is_whole(left >= kLanesOf<T>), first(left) {}

  HWY_INLINE VectorOf<T> Load(const T* from) const {
    return is_whole ? hn::LoadU(hn::ScalableTag<T>(), from) : first.Load(from);
  }
  HWY_INLINE void Store(VectorOf<T> v, T* to) const {
    is_whole ? hn::StoreU(v, hn::ScalableTag<T>(), to) : first.Store(v, to);
  }

  bool is_whole;
  FirstLanes<T> first;
};

// The part of one window that is inside the image, for one vector of channels. kSide is its height
// and width if they are known, and 0 otherwise.
template <typename T, int kSide>
struct Patch {
  using Vector = VectorOf<T>;

  // Calls visit(offset) for each tap.
  template <typename Visitor>
  HWY_INLINE void ForEachTap(const Visitor& visit) const {
    if constexpr (kSide > 0) {
      TL_UNROLLED for (int tap = 0; tap < kSide * kSide; ++tap) {
        visit(corner + tap / kSide * row_stride + tap % kSide * pixel_stride);
      }
    } else {
      for (int64_t i = 0; i < rows; ++i) {
        for (int64_t j = 0; j < columns; ++j) visit(corner + i * row_stride + j * pixel_stride);
      }
    }
  }

  HWY_INLINE Vector Max(const T* x) const {
    Vector max = hn::Set(d, -std::numeric_limits<T>::infinity());
    auto unordered = hn::FirstN(d, 0);
    ForEachTap([&](int64_t tap) HWY_ATTR {
      const Vector value = lanes.Load(x + tap);
      max = hn::Max(max, value);
      unordered = hn::Or(unordered, hn::IsNaN(value));
    });
    return hn::IfThenElse(unordered, hn::Set(d, std::numeric_limits<T>::quiet_NaN()), max);
  }

  // Nothing is below a NaN, so a whole window shares the gradient of one.
  HWY_INLINE Vector IfMax(const T* x, Vector max, Vector then) const {
    return hn::IfThenZeroElse(lanes.Load(x) < max, then);
  }

  template <typename Term>
  HWY_INLINE Vector Sum(const Term& term) const {
    Vector sum = hn::Zero(d);
    ForEachTap([&](int64_t tap) HWY_ATTR { sum += term(tap); });
    return sum;
  }

  HWY_INLINE Vector CountMaxima(const T* x, Vector max) const {
    return Sum([&](int64_t tap) HWY_ATTR { return IfMax(x + tap, max, hn::Set(d, 1)); });
  }
  HWY_INLINE Vector Count() const { return hn::Set(d, static_cast<T>(rows * columns)); }

  static constexpr hn::ScalableTag<T> d{};
  Channels<T> lanes;
  int64_t corner, row_stride, pixel_stride;
  int64_t rows, columns;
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
    if (kSpreads) grain = std::max<int64_t>(grain, tiles_ ? 1 : 8) * stride;
    threads.ParallelRanges(images_.dim(0) * rows, grain, [&](int64_t begin, int64_t end, int) {
      for (int64_t image = begin / rows; image * rows < end; ++image) {
        const Interval owned = Interval{begin - image * rows, end - image * rows}.Within({0, rows});
        RunRows(image, owned);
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

  void RunRows(int64_t image, Interval owned) const {
    const auto [height, width] = window_;
    const int64_t origin = image * height.input * row_stride_;
    const Interval mine = {origin + owned.begin * row_stride_, origin + owned.end * row_stride_};
    const Interval outputs = kSpreads ? OutputsTouching(owned) : owned;
    // The columns of outputs whose windows have no padding.
    const int64_t first_whole =
        std::min((width.before + width.stride - 1) / width.stride, width.output);
    const int64_t slack = width.input + width.before - width.size;
    const int64_t end_whole = std::max(slack < 0 ? 0 : slack / width.stride + 1, first_whole);
    int64_t cleared = mine.begin;
    const auto clear_until = [&](int64_t end) {
      if (!kSpreads || tiles_ || end <= cleared) return;
      std::fill(result_ + std::exchange(cleared, end), result_ + end, T{0});
    };
    for (int64_t i = outputs.begin; i < outputs.end; ++i) {
      const Interval rows = InputsOf(height, i);
      const Row row = {origin + rows.begin * row_stride_, rows.size(),
                       (image * height.output + i) * width.output * channels_, mine};
      clear_until(std::min(origin + rows.end * row_stride_, mine.end));
      // The commonest windows get loops of a known length.
      const bool square =
          rows.size() == width.size && (!kSpreads || rows.Within(owned).size() == rows.size());
      if (!square || width.size < 2 || width.size > 3) {
        RunWindows<0>(row, {0, width.output});
        continue;
      }
      if (first_whole > 0) RunWindows<0>(row, {0, first_whole});
      width.size == 2 ? RunWindows<2>(row, {first_whole, end_whole})
                      : RunWindows<3>(row, {first_whole, end_whole});
      if (end_whole < width.output) RunWindows<0>(row, {end_whole, width.output});
    }
    clear_until(mine.end);
  }

  // A row of windows: where they start and how high they are, where their outputs start, and which
  // elements of the images a gradient may write.
  struct Row {
    int64_t start, height, pooled;
    Interval writable;
  };

  template <int kSide>
  HWY_FLATTEN HWY_NOINLINE void RunWindows(const Row row, Interval outputs) const {
    const Pooling self = *this;  // The stores below cannot alias a local copy.
    const WindowAxis width = window_.width;
    for (int64_t j = outputs.begin; j < outputs.end; ++j) {
      const Interval columns = InputsOf(width, j);
      for (int64_t c = 0; c < self.channels_; c += kLanesOf<T>) {
        const Patch<T, kSide> patch = {Channels<T>(self.channels_ - c),
                                       row.start + columns.begin * self.channels_ + c,
                                       self.row_stride_,
                                       self.channels_,
                                       row.height,
                                       columns.size()};
        const int64_t pooled = row.pooled + j * self.channels_ + c;
        if constexpr (kSpreads) {
          self.Spread(patch, row.writable, patch.lanes.Load(self.gradient_ + pooled));
        } else {
          patch.lanes.Store(self.Reduce(patch), self.result_ + pooled);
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
  HWY_INLINE void Spread(const Patch<T, kSide>& patch, Interval writable, VectorOf<T> dy) const {
    constexpr bool kEvenly = kKind == Kind::kSpreadEvenly;
    const VectorOf<T> max = kEvenly ? dy : patch.Max(x_);
    const VectorOf<T> share = dy / (kEvenly ? patch.Count() : patch.CountMaxima(x_, max));
    const auto updated = [&](int64_t tap) HWY_ATTR {
      const VectorOf<T> added = kEvenly ? share : patch.IfMax(x_ + tap, max, share);
      return tiles_ ? added : added + patch.lanes.Load(result_ + tap);
    };
    if constexpr (kSide > 0) {
      // A load waits for an earlier store to the same place in another page, so all loads go first.
      VectorOf<T> values[kSide * kSide];
      VectorOf<T>* next = values;
      patch.ForEachTap([&](int64_t tap) HWY_ATTR { *next++ = updated(tap); });
      next = values;
      patch.ForEachTap([&](int64_t tap) HWY_ATTR { patch.lanes.Store(*next++, result_ + tap); });
    } else {
      patch.ForEachTap([&](int64_t tap) HWY_ATTR {
        if (tap >= writable.begin && tap < writable.end)
          patch.lanes.Store(updated(tap), result_ + tap);
      });
    }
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
