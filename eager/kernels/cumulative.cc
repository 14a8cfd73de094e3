// CumSum, CumProd and LinearRecurrence. Floats are carried in float64. Neighbouring lines are
// scanned together. Along the last axis a long sum is regrouped for vectors and threads. A product
// is not, since it could then overflow where the running one does not.

#include <algorithm>
#include <type_traits>

#include "eager/axes/nest.h"
#include "eager/axes/reduce.h"
#include "eager/elementwise/at_start_up.h"
#include "eager/elementwise/box.h"
#include "eager/kernel.h"
#include "eager/kernels/copy.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/cumulative.cc"
#include <hwy/foreach_target.h>

#include "eager/axes/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

template <typename T>
using Carry = std::conditional_t<std::is_floating_point_v<T>, double, T>;

constexpr int64_t kColumnTile = 1024;

// Neighbouring lines, each given by the element that is met first. The stride may be negative.
template <typename T>
struct Scan {
  const T* x;
  T* y;
  int64_t length;
  int64_t stride;
  int64_t count;
};

// `next(carry, j, at)` gives the carry after the j-th element of a line, which has that offset.
template <typename T, typename Next>
void ScanInOrder(const Scan<T>& scan, Carry<T> initial, Next next) {
  T* __restrict const y = scan.y;
  const auto [length, stride, count] = std::array{scan.length, scan.stride, scan.count};
  if (count == 1) {
    for (int64_t j = 0; j < length; ++j)
      y[j * stride] = static_cast<T>(initial = next(initial, j, j * stride));
    return;
  }
  Carry<T> carries[kColumnTile];
  std::fill_n(carries, count, initial);
  for (int64_t j = 0; j < length; ++j) {
    for (int64_t i = 0; i < count; ++i) {
      carries[i] = next(carries[i], j, j * stride + i);
      y[j * stride + i] = static_cast<T>(carries[i]);
    }
  }
}

// The running sum of a vector's lanes, upwards or downwards.
template <int kDirection, int kDistance = 1>
Simd<double> SumLanesBefore(Simd<double> v) {
  constexpr int kLanes = kLanesOf<double>;
  if constexpr (kDistance >= kLanes) {
    return v;
  } else {
    const Simd<double>::Tag d;
    const Simd<double> moved = PermuteLanes(v, [](auto di, auto lane) HWY_ATTR {
      return (lane - hn::Set(di, kDirection * kDistance)) & hn::Set(di, kLanes - 1);
    });
    const auto wrapped =
        kDirection > 0 ? hn::FirstN(d, kDistance) : hn::Not(hn::FirstN(d, kLanes - kDistance));
    return SumLanesBefore<kDirection, 2 * kDistance>(
        v + Simd<double>{hn::IfThenZeroElse(wrapped, moved.raw)});
  }
}

template <int kDirection, typename T>
HWY_FLATTEN void SumAlongRow(const T* x, T* y, int64_t length, double initial) {
  constexpr int kLanes = kLanesOf<double>;
  Simd<double> carry = Simd<double>::Broadcast(initial);
  int64_t j = 0;
  for (; j + kLanes <= length; j += kLanes) {
    const int64_t at = kDirection > 0 ? j : 1 - j - kLanes;
    const Simd<double> sums = SumLanesBefore<kDirection>(LoadWide(x + at));
    StoreNarrow(carry + sums, y + at);
    carry = carry + PermuteLanes(sums, [](auto di, auto) HWY_ATTR {
              return hn::Set(di, kDirection > 0 ? kLanes - 1 : 0);
            });
  }
  for (double sum = FirstLane(carry); j < length; ++j) {
    y[j * kDirection] = static_cast<T>(sum += x[j * kDirection]);
  }
}

template <typename T>
double TotalOfRow(const T* x, int64_t length) {
  const int64_t whole = length - length % kLanesOf<double>;
  double total = FirstLane(
      Fold<Adding, double>(whole, [x](auto cursor) HWY_ATTR { return LoadWide(x + cursor.at); }));
  for (int64_t j = whole; j < length; ++j) total += x[j];
  return total;
}

// A long row is cut by its length alone. Its pieces are totalled, and then scanned.
template <typename T>
void SumRow(const Scan<T>& scan, bool in_pieces, Threads threads) {
  const auto sum = scan.stride > 0 ? SumAlongRow<1, T> : SumAlongRow<-1, T>;
  if (!in_pieces) return sum(scan.x, scan.y, scan.length, 0);
  constexpr int64_t kMostPieces = 256;
  const int64_t piece = std::max(kTaskElements, DivideUp(scan.length, kMostPieces));
  double before[kMostPieces + 1] = {};
  threads.ParallelRanges(scan.length, piece, [&](int64_t begin, int64_t end, int) {
    before[begin / piece + 1] =
        TotalOfRow(scan.x + (scan.stride > 0 ? begin : 1 - end), end - begin);
  });
  for (int64_t i = 1; i < kMostPieces; ++i) before[i] += before[i - 1];
  threads.ParallelRanges(scan.length, piece, [&](int64_t begin, int64_t end, int) {
    sum(scan.x + begin * scan.stride, scan.y + begin * scan.stride, end - begin,
        before[begin / piece]);
  });
}

// Calls `body(scan, outer)` for groups of lines. The result's lines may be longer by a first
// element.
template <typename T, typename Body>
void ForEachScan(const KernelArgs& args, bool reverse, Body body) {
  const Lines lines(args.input(0), args.attr(0).as_int());
  const int64_t n = lines.length;
  const int64_t extra = args.output().dim(static_cast<int>(args.attr(0).as_int())) - n;
  ForEachColumnTile(args.threads, lines, kColumnTile,
                    [&](int64_t outer, int64_t first, int64_t count) {
                      const int64_t from = outer * n + (reverse ? n - 1 : 0);
                      const int64_t to = outer * (n + extra) + (reverse ? n - 1 : extra);
                      body(Scan<T>{args.input(0).as<T>() + from * lines.inner + first,
                                   args.output().as<T>() + to * lines.inner + first, n,
                                   reverse ? -lines.inner : lines.inner, count},
                           outer);
                    });
}

// Rows that are scanned a few at a time, so that their chains of arithmetic overlap. Transposing
// them into the lanes of vectors costs more than that saves.
template <typename T>
struct RowScan {
  static constexpr int kGroup = 4;

  static bool Suits(const Lines& lines) { return lines.inner == 1 && lines.outer >= kGroup; }

  // `start(row, j)` gives the carry after a row's first element, and `next(carry, row, j)` after
  // each later one.
  template <int kStep, int kRows, typename Start, typename Next>
  void RunGroup(int64_t first, Start start, Next next) const {
    const auto [length, pitch] = std::array{n, n + extra};
    T* __restrict const out = y + first * pitch + (kStep > 0 ? extra : 0);
    int64_t j = kStep > 0 ? 0 : length - 1;
    auto carries = Tabulate<kRows>([&](int i) HWY_ATTR { return double{start(first + i, j)}; });
    for (int64_t left = length;;) {
      TL_UNROLLED for (int i = 0; i < kRows; ++i) out[i * pitch + j] = static_cast<T>(carries[i]);
      if (--left == 0) return;
      j += kStep;
      TL_UNROLLED for (int i = 0; i < kRows; ++i) carries[i] = next(carries[i], first + i, j);
    }
  }

  // The processor overlaps short rows by itself. The last group of long ones may repeat a few.
  template <int kStep, typename Start, typename Next>
  HWY_FLATTEN void RunRows(int64_t row, int64_t end, Start start, Next next) const {
    const RowScan self = *this;  // a copy that stores cannot alias
    for (; self.n < 32 && row < end; ++row) self.RunGroup<kStep, 1>(row, start, next);
    for (; row < end; row += kGroup)
      self.RunGroup<kStep, kGroup>(std::min(row, end - kGroup), start, next);
  }

  template <typename Start, typename Next>
  void Run(Threads threads, Start start, Next next) const {
    const int64_t groups = rows / kGroup;
    ShareItems(threads, groups, 2 * kGroup * n, [&](int64_t begin, int64_t end, int) HWY_ATTR {
      const int64_t last = end == groups ? rows : end * kGroup;
      const auto run =
          reverse ? &RowScan::RunRows<-1, Start, Next> : &RowScan::RunRows<1, Start, Next>;
      (this->*run)(begin * kGroup, last, start, next);
      for (int64_t row = begin * kGroup; extra > 0 && row < last; ++row) {
        y[row * (n + 1) + (reverse ? n : 0)] = initial;
      }
    });
  }

  T* y;
  int64_t rows;
  int64_t n;
  bool reverse;
  int64_t extra = 0;  // 1 if the results include `initial`
  T initial = 0;
};

// A matrix, or a contiguous tensor, whose rows are best left to a RowScan.
bool TakesRows(const KernelArgs& args) {
  const View& x = args.input(0);
  const Lines lines(x, args.attr(0).as_int());
  const bool has_rows = x.contiguous || (x.rank == 2 && lines.length == x.dim(1));
  return IsFloat(x.dtype) && has_rows && RowScan<float>::Suits(lines) &&
         (args.def == kOp<"CumProd"> || lines.length < 32);
}

// A matrix with gaps whose rows are summed, each as soon as it has been copied to the result.
bool GathersRows(const KernelArgs& args) {
  const View& x = args.input(0);
  return args.def == kOp<"CumSum"> && IsFloat(x.dtype) && !x.contiguous && x.rank == 2 &&
         Lines(x, args.attr(0).as_int()).inner == 1 && x.dim(0) > 1 && x.dim(1) >= 32 &&
         std::abs(x.stride(1)) <= std::abs(x.stride(0));
}

template <typename T>
void GatherAndSumRows(const KernelArgs& args) {
  const View& x = args.input(0);
  const int64_t n = x.dim(1), pitch = args.output().dim(1);
  const bool reverse = args.attr(2).as_bool();
  const RowCopier copy = ChooseRowCopier(x.stride(1), sizeof(T));
  ShareItems(args.threads, x.dim(0), n, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row) {
      T* const whole = args.output().as<T>() + row * pitch;
      T* const y = whole + (reverse ? 0 : pitch - n);
      if (pitch > n) whole[reverse ? n : 0] = 0;
      copy(x.as<T>() + row * x.stride(0), x.stride(1), y, n);
      reverse ? SumAlongRow<-1>(y + n - 1, y + n - 1, n, 0) : SumAlongRow<1>(y, y, n, 0);
    }
  });
}

size_t PackedSize(const KernelArgs& args) {
  return args.input(0).contiguous || TakesRows(args) || GathersRows(args) ? 0
                                                                          : args.input(0).bytes();
}

template <Combiner kCombiner, typename T>
void Accumulate(const KernelArgs& args) {
  constexpr T kIdentity = IdentityOf<kCombiner, T>();
  if (args.input(0).size == 0) {
    std::fill_n(args.output().as<T>(), args.output().size, kIdentity);
    return;
  }
  if constexpr (std::is_floating_point_v<T>) {
    if (GathersRows(args)) return GatherAndSumRows<T>(args);
    const Lines lines(args.input(0), args.attr(0).as_int());
    if (TakesRows(args)) {
      const View& input = args.input(0);
      const auto next =
          [x = input.as<T>(), pitch = input.contiguous ? lines.length : input.stride(0),
           step = input.contiguous ? 1 : input.stride(1)](double carry, int64_t row, int64_t j) {
            return Combine<kCombiner, double>(carry, x[row * pitch + j * step]);
          };
      const RowScan<T> scan{
          args.output().as<T>(),          lines.outer, lines.length, args.attr(2).as_bool(),
          args.attr(1).as_bool() ? 1 : 0, kIdentity};
      return scan.Run(
          args.threads, [next](int64_t row, int64_t j) { return next(kIdentity, row, j); }, next);
    }
  }
  ForEachScan<T>(args, args.attr(2).as_bool(), [&](const Scan<T>& scan, int64_t) {
    if (args.attr(1).as_bool()) std::fill_n(scan.y - scan.stride, scan.count, kIdentity);
    if constexpr (kCombiner == Combiner::kSum && std::is_floating_point_v<T>) {
      const bool is_only_line = scan.length == args.input(0).size;
      if (std::abs(scan.stride) == 1 && scan.length >= 16) {
        return SumRow(scan, is_only_line && scan.length >= 4 * kTaskElements, args.threads);
      }
    }
    ScanInOrder(scan, kIdentity, [x = scan.x](Carry<T> carry, int64_t, int64_t at) {
      return Combine<kCombiner, Carry<T>>(carry, x[at]);
    });
  });
}

template <Combiner kCombiner>
absl::Status RunCumulative(const KernelArgs& given) {
  KernelArgs args = given;
  int64_t strides[kMaxRank];
  RowMajorStrides(given.input(0).shape(), strides);
  const View packed =
      MakeView(given.scratch, given.input(0).dtype, given.input(0).shape(), strides);
  if (PackedSize(given) > 0) {
    Copy(given.input(0), packed, given.threads);
    args.inputs = {&packed, 1};
  }
  VisitArithmetic(args.output().dtype, [&]<typename T>() { Accumulate<kCombiner, T>(args); });
  return absl::OkStatus();
}

template <typename T>
void Recur(const KernelArgs& args) {
  if (const Lines lines(args.input(0), args.attr(0).as_int());
      RowScan<T>::Suits(lines) && lines.length > 1) {
    const bool reverse = args.attr(1).as_bool();
    const auto element = [x = args.input(0).as<T>(), n = lines.length](int64_t row, int64_t j) {
      return x[row * n + j];
    };
    const auto next = [element, links = args.input(1).as<T>(), n = lines.length,
                       before = reverse ? 0 : 1](double carry, int64_t row, int64_t j) {
      return element(row, j) + links[row * (n - 1) + j - before] * carry;
    };
    return RowScan<T>{args.output().as<T>(), lines.outer, lines.length, reverse}.Run(args.threads,
                                                                                     element, next);
  }
  ForEachScan<T>(args, args.attr(1).as_bool(), [&](const Scan<T>& scan, int64_t outer) {
    // The lines of links are shorter by one. Forwards, an element's link lies just before it.
    const int64_t inner = std::abs(scan.stride);
    const int64_t start =
        scan.x - args.input(0).as<T>() - outer * inner - (scan.stride > 0 ? inner : 0);
    ScanInOrder(
        scan, 0,
        [x = scan.x, links = args.input(1).as<T>(), start](double carry, int64_t j, int64_t at) {
          return j == 0 ? x[at] : x[at] + links[start + at] * carry;
        });
  });
}

absl::Status RunRecurrence(const KernelArgs& args) {
  VisitFloat(args.output().dtype, [&]<typename T>() { Recur<T>(args); });
  return absl::OkStatus();
}

void DefineScans() {
  const DefineKernel sum(
      "CumSum",
      {.run = RunCumulative<Combiner::kSum>, .scratch_size = PackedSize, .widens_halves = true});
  const DefineKernel product(
      "CumProd",
      {.run = RunCumulative<Combiner::kProd>, .scratch_size = PackedSize, .widens_halves = true});
  const DefineKernel recurrence(
      "LinearRecurrence",
      {.run = RunRecurrence, .contiguous_inputs = kAllInputs, .widens_halves = true});
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineScans)
#endif
