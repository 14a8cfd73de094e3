// Pooling and its gradients, with the channels of a pixel side by side in vectors.

#include <algorithm>
#include <limits>

#include "eager/kernel.h"
#include "eager/kernels/pooling_rows.h"
#include "eager/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/pooling.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "eager/gemm/first_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

// Hides how a position advances. A gradient has so many taps that the compiler would otherwise keep
// a pointer for each, in memory.
int64_t Opaque(int64_t position) {
  asm("" : "+r"(position));
  return position;
}

// A vector of channels. Loads without a mask are faster, and the compiler merges repeated ones.
template <typename T>
struct Channels {
  // Calls visit(first channel, Channels) for each vector, in two places, so that the compiler
  // knows which are whole.
  template <typename Visitor>
  static void ForEach(int64_t count, const Visitor& visit) {
    int64_t c = 0;
    for (; c + kLanesOf<T> <= count; c += kLanesOf<T>) {
      visit(c, Channels{true, FirstLanes<T>(kLanesOf<T>)});
    }
    if (c < count) visit(c, Channels{false, FirstLanes<T>(count - c)});
  }

  VectorOf<T> Load(const T* from) const {
    return is_whole ? hn::LoadU(hn::ScalableTag<T>(), from) : first.Load(from);
  }
  void Store(VectorOf<T> v, T* to) const {
    is_whole ? hn::StoreU(v, hn::ScalableTag<T>(), to) : first.Store(v, to);
  }

  bool is_whole;
  FirstLanes<T> first;
};

// The part of one window that is inside the image, for one vector of channels. kRows and kColumns
// are its size if that is known, and 0 otherwise.
template <typename T, int kRows, int kColumns = kRows>
struct Patch {
  using Vector = VectorOf<T>;

  // Calls visit(offset) for each tap.
  template <typename Visitor>
  void ForEachTap(const Visitor& visit) const {
    if constexpr (kRows > 0) {
      TL_UNROLLED for (int tap = 0; tap < kRows * kColumns; ++tap) {
        visit(corner + tap / kColumns * row_stride + tap % kColumns * pixel_stride);
      }
    } else {
      for (int64_t i = 0; i < rows; ++i) {
        for (int64_t j = 0; j < columns; ++j) visit(corner + i * row_stride + j * pixel_stride);
      }
    }
  }

  Vector Max(const T* x) const {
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
  Vector IfMax(const T* x, Vector max, Vector then) const {
    return hn::IfThenZeroElse(lanes.Load(x) < max, then);
  }

  template <typename Term>
  Vector Sum(const Term& term) const {
    Vector sum = hn::Zero(d);
    ForEachTap([&](int64_t tap) HWY_ATTR { sum += term(tap); });
    return sum;
  }

  Vector CountMaxima(const T* x, Vector max) const {
    if constexpr (kRows == 0 || HWY_TARGET == HWY_AVX3) {
      return Sum([&](int64_t tap) HWY_ATTR { return IfMax(x + tap, max, hn::Set(d, 1)); });
    }
    // A mask is the integer -1, and from here on neighbouring floats differ by one.
    const Vector integral = hn::Set(d, 1 / std::numeric_limits<T>::epsilon());
    const hn::RebindToUnsigned<hn::ScalableTag<T>> bits;
    auto count = hn::BitCast(bits, integral + hn::Set(d, kRows * kColumns));
    ForEachTap([&](int64_t tap) HWY_ATTR {
      count += hn::BitCast(bits, hn::VecFromMask(d, lanes.Load(x + tap) < max));
    });
    return hn::BitCast(d, count) - integral;
  }
  Vector Count() const { return hn::Set(d, static_cast<T>(rows * columns)); }

  static constexpr hn::ScalableTag<T> d{};
  Channels<T> lanes;
  int64_t corner, row_stride, pixel_stride;
  int64_t rows, columns;
};

enum class Kind { kMax, kMean, kMeanAtMaxima, kSpreadToMaxima, kSpreadEvenly };

constexpr bool Spreads(Kind kind) { return kind >= Kind::kSpreadToMaxima; }

template <typename T, Kind kKind>
class Pooling : PoolingRows {
 public:
  explicit Pooling(const KernelArgs& args)
      : PoolingRows(args, Spreads(kKind)),
        x_(args.input(0).as<T>()),
        gradient_(args.inputs.back().as<T>()),
        result_(args.output().as<T>()),
        scratch_(static_cast<T*>(args.scratch)),
        is_cold_(IsCold(images.dim(0) * images.dim(1) * row_stride * sizeof(T))) {}

  void Run(Threads threads) const {
    threads.ParallelRanges(
        images.dim(0) * rows, grain, [&](int64_t begin, int64_t end, int worker) {
          for (int64_t image = begin / rows; image * rows < end; ++image) {
            const Interval owned =
                Interval{begin - image * rows, end - image * rows}.Within({0, rows});
            RunRows(image, owned, scratch_ + 2 * noted * worker);
          }
        });
  }

 private:
  static constexpr bool kEvenly = kKind == Kind::kSpreadEvenly;

  // A row of windows: where they start and how high they are, where their outputs start, and where
  // their shares are noted. Their maxima are `noted` elements further on.
  struct Row {
    int64_t start, height, pooled;
    T* shares;
  };

  void RunRows(int64_t image, Interval owned, T* notes) const {
    const auto [height, width] = window;
    const int64_t origin = image * height.input * row_stride, pooled_row = width.output * channels;
    const Interval outputs = Spreads(kKind) ? OutputsTouching(height, owned) : owned;
    // The columns of outputs whose windows have no padding.
    const int64_t first_whole =
        std::min((width.before + width.stride - 1) / width.stride, width.output);
    const int64_t slack = width.input + width.before - width.size;
    const int64_t end_whole = std::max(slack < 0 ? 0 : slack / width.stride + 1, first_whole);
    const auto notes_of = [&](int64_t i) {
      return gathers ? notes + (i - outputs.begin) * pooled_row : nullptr;
    };
    int64_t gathered = owned.begin;
    const auto gather_until = [&](int64_t end) {
      if constexpr (Spreads(kKind)) {
        for (; gathers && gathered < end; ++gathered) {
          const Interval windows = OutputsTouching(height, {gathered, gathered + 1});
          GatherRow({origin + gathered * row_stride, windows.size(), 0, notes_of(windows.begin)});
        }
      }
    };
    for (int64_t i = outputs.begin; i < outputs.end; ++i) {
      const Interval inputs = InputsOf(height, i);
      gather_until(inputs.begin);
      const Row row = {origin + inputs.begin * row_stride, inputs.size(),
                       (image * height.output + i) * pooled_row, notes_of(i)};
      // The commonest windows get loops of a known length.
      if (inputs.size() != width.size || width.size < 2 || width.size > 3) {
        RunWindows<0>(row, {0, width.output});
        continue;
      }
      if (first_whole > 0) RunWindows<0>(row, {0, first_whole});
      width.size == 2 ? RunWindows<2>(row, {first_whole, end_whole})
                      : RunWindows<3>(row, {first_whole, end_whole});
      if (end_whole < width.output) RunWindows<0>(row, {end_whole, width.output});
    }
    gather_until(owned.end);
  }

  template <int kSide>
  HWY_FLATTEN HWY_NOINLINE void RunWindows(const Row row, Interval outputs) const {
    const Pooling self = *this;  // The stores below cannot alias a local copy.
    const WindowAxis width = window.width;
    // The images' next rows are fetched in order, `area` pixels for each window.
    const T* const below = x_ + row.start + row.height * row_stride;
    const int64_t area = std::min<int64_t>(width.stride * window.height.stride, 4);
    for (int64_t j = outputs.begin; j < outputs.end; ++j) {
      const Interval columns = InputsOf(width, j);
      Channels<T>::ForEach(self.channels, [&](int64_t c, const Channels<T>& lanes) HWY_ATTR {
        if constexpr (Spreads(kKind)) c = Opaque(c);
        const Patch<T, kSide> patch = {
            lanes,           row.start + columns.begin * self.channels + c,
            self.row_stride, self.channels,
            row.height,      columns.size()};
        const int64_t pooled = row.pooled + j * self.channels + c;
        if constexpr (kSide > 0 && !kEvenly) {
          if (self.is_cold_)
            Prefetch<4 * sizeof(VectorOf<T>), Cache::kSecond>(below + (pooled - row.pooled) * area);
        }
        if constexpr (Spreads(kKind)) {
          self.Spread(patch, patch.lanes.Load(self.gradient_ + pooled), row.shares,
                      pooled - row.pooled);
        } else {
          patch.lanes.Store(self.Reduce(patch), self.result_ + pooled);
        }
      });
    }
  }

  template <int kSide>
  VectorOf<T> Reduce(const Patch<T, kSide>& patch) const {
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
  void Spread(const Patch<T, kSide>& patch, VectorOf<T> dy, T* shares, int64_t at) const {
    const VectorOf<T> max = kEvenly ? dy : patch.Max(x_);
    const VectorOf<T> share = dy / (kEvenly ? patch.Count() : patch.CountMaxima(x_, max));
    if (gathers) {
      if (!kEvenly) patch.lanes.Store(max, shares + noted + at);
      return patch.lanes.Store(share, shares + at);
    }
    const auto part = [&](int64_t tap)
                          HWY_ATTR { return kEvenly ? share : patch.IfMax(x_ + tap, max, share); };
    if constexpr (kSide > 0) {
      // A load waits for an earlier store to the same place in another page, so all loads go first.
      VectorOf<T> values[kSide * kSide];
      VectorOf<T>* next = values;
      patch.ForEachTap([&](int64_t tap) HWY_ATTR { *next++ = part(tap); });
      next = values;
      patch.ForEachTap([&](int64_t tap) HWY_ATTR { patch.lanes.Store(*next++, result_ + tap); });
    } else {
      patch.ForEachTap([&](int64_t tap) HWY_ATTR { patch.lanes.Store(part(tap), result_ + tap); });
    }
  }

  // Here `row` is one of the images, and its height counts the rows of windows that cover it.
  HWY_FLATTEN HWY_NOINLINE void GatherRow(const Row row) const {
    const Pooling self = *this;
    const WindowAxis width = window.width;
    Interval columns = {0, 0};
    for (int64_t j = 0; j < width.input; ++j) {
      while (columns.end < width.output && columns.end * width.stride - width.before <= j)
        ++columns.end;
      while (columns.size() > 0 && InputsOf(width, columns.begin).end <= j) ++columns.begin;
      const auto is = [&](int64_t down, int64_t across) {
        return row.height == down && columns.size() == across;
      };
      is(1, 1)   ? self.Gather<1, 1>(row, j, columns)
      : is(1, 2) ? self.Gather<1, 2>(row, j, columns)
      : is(2, 1) ? self.Gather<2, 1>(row, j, columns)
      : is(2, 2) ? self.Gather<2, 2>(row, j, columns)
      : is(3, 3) ? self.Gather<3, 3>(row, j, columns)
                 : self.Gather<0, 0>(row, j, columns);
    }
  }

  template <int kRows, int kColumns>
  void Gather(const Row& row, int64_t j, Interval columns) const {
    Channels<T>::ForEach(channels, [&](int64_t c, const Channels<T>& lanes) HWY_ATTR {
      c = Opaque(c);
      const Patch<T, kRows, kColumns> windows = {lanes,
                                                 columns.begin * channels + c,
                                                 window.width.output * channels,
                                                 channels,
                                                 row.height,
                                                 columns.size()};
      const int64_t pixel = row.start + j * channels + c;
      const auto part = [&](int64_t at) HWY_ATTR {
        const VectorOf<T> share = lanes.Load(row.shares + at);
        return kEvenly ? share
                       : windows.IfMax(x_ + pixel, lanes.Load(row.shares + noted + at), share);
      };
      if (is_cold_) Prefetch<1, Cache::kSecond>(result_ + pixel + row_stride);
      lanes.Store(windows.Sum(part), result_ + pixel);
    });
  }

  const T* x_;
  const T* gradient_;
  T* result_;
  T* scratch_;
  bool is_cold_;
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
absl::Status Run(const KernelArgs& args) {
  HWY_DYNAMIC_DISPATCH(RunKind)(static_cast<int>(kKind), args);
  return absl::OkStatus();
}

size_t NotesSize(const KernelArgs& args) {
  const size_t element = args.output().dtype == DType::kFloat32 ? sizeof(float) : sizeof(double);
  return 2 * PoolingRows(args, true).noted * element * args.threads.count();
}

template <Kind kKind>
constexpr Kernel kPoolingKernel = {
    .run = Run<kKind>,
    .scratch_size = HWY_NAMESPACE::Spreads(kKind) ? NotesSize : nullptr,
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
