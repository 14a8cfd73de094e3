// CumSum, CumProd and LinearRecurrence. Floats are carried in float64. Neighbouring lines are
// scanned together. Along the last axis a long sum is regrouped for vectors and threads. A product
// is not, since it could then overflow where the running one does not, so its rows are transposed.

#include <algorithm>
#include <type_traits>

#include "eager/axes/nest.h"
#include "eager/axes/reduce.h"
#include "eager/elementwise/at_start_up.h"
#include "eager/elementwise/box.h"
#include "eager/kernel.h"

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

template <typename T>
Simd<double> LoadWide(const T* from) {
  const Simd<double>::Tag d;
  if constexpr (std::is_same_v<T, double>) {
    return Simd<double>::Load(from);
  } else {
    return {hn::PromoteTo(d, hn::LoadU(hn::Rebind<T, decltype(d)>(), from))};
  }
}

template <typename T>
void StoreNarrow(Simd<double> v, T* to) {
  const hn::Rebind<T, Simd<double>::Tag> d;
  if constexpr (std::is_same_v<T, double>) {
    v.Store(to);
  } else if constexpr (kLanesOf<double> == 1) {
    *to = static_cast<T>(FirstLane(v));  // Highway's scalar conversion saturates
  } else {
    hn::StoreU(hn::DemoteTo(d, v.raw), d, to);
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

// Rows that are scanned side by side, each in its own lane, through a transposed block of them.
template <typename T>
struct RowScan {
  static constexpr int64_t kBlock = 4096;
  static constexpr int64_t kMostRows = 256;

  static bool Suits(const Lines& lines) { return lines.inner == 1 && lines.outer >= 8; }

  int64_t group() const { return std::clamp<int64_t>(kBlock / n / 16 * 16, 16, kMostRows); }

  void ToBlock(T* from, int64_t row_size, int64_t count, int64_t length, T* block) const {
    const int64_t strides[] = {1, row_size};
    const int64_t packed[] = {group(), 1};
    if (length == 0) return;
    CopyBox({reinterpret_cast<char*>(from), strides}, {reinterpret_cast<char*>(block), packed},
            {length, count}, sizeof(T));
  }

  void FromBlock(T* block, int64_t count, int64_t length, T* to) const {
    const int64_t packed[] = {1, group()};
    const int64_t strides[] = {n + extra, 1};
    CopyBox({reinterpret_cast<char*>(block), packed}, {reinterpret_cast<char*>(to), strides},
            {count, length}, sizeof(T));
  }

  // Lines the links up with their elements. A row's first element has a link of 0.
  void LoadLinks(int64_t first, int64_t count, int64_t start, int64_t length, T* block) const {
    const bool has_first = reverse ? start + length == n : start == 0;
    if (has_first) std::fill_n(block + (reverse ? length - 1 : 0) * group(), group(), 0);
    const int64_t skipped = has_first && !reverse ? 1 : 0;
    ToBlock(links + first * (n - 1) + start + skipped - (reverse ? 0 : 1), n - 1, count,
            length - (has_first ? 1 : 0), block + skipped * group());
  }

  // `next(carry, element, link)` gives the new carry.
  template <typename Next>
  void RunGroup(int64_t first, Next next) const {
    constexpr int kLanes = kLanesOf<double>;
    alignas(64) T block[2 * kBlock];  // the elements, and then the links
    alignas(64) double carries[kMostRows];
    const int64_t width = group();
    const int64_t count = std::min(width, rows - first);
    if (count < width) {
      for (T* part : {block, block + kBlock}) std::fill_n(part, std::min(kBlock, width * n), 0);
    }
    std::fill_n(carries, width, initial);
    for (int64_t done = 0; done < n; done += kBlock / width) {
      const int64_t length = std::min(kBlock / width, n - done);
      const int64_t start = reverse ? n - done - length : done;
      ToBlock(x + first * n + start, n, count, length, block);
      if (links != nullptr) LoadLinks(first, count, start, length, block + kBlock);
      const int64_t step = reverse ? -width : width;
      for (int64_t i = 0; i < count; i += 2 * kLanes) {
        Simd<double> left = Simd<double>::Load(carries + i);
        Simd<double> right = Simd<double>::Load(carries + i + kLanes);
        int64_t at = (reverse ? length - 1 : 0) * width + i;
        for (int64_t j = 0; j < length; ++j, at += step) {
          T* const own = block + at;
          StoreNarrow(left = next(left, own, own + kBlock), own);
          StoreNarrow(right = next(right, own + kLanes, own + kBlock + kLanes), own + kLanes);
        }
        left.Store(carries + i);
        right.Store(carries + i + kLanes);
      }
      FromBlock(block, count, length, y + first * (n + extra) + start + (reverse ? 0 : extra));
    }
    for (int64_t i = first; i < first + count * extra; ++i) {
      y[i * (n + 1) + (reverse ? n : 0)] = static_cast<T>(initial);
    }
  }

  template <typename Next>
  void Run(Threads threads, Next next) const {
    ShareItems(threads, DivideUp(rows, group()), 2 * group() * n,
               [&](int64_t begin, int64_t end, int) {
                 for (; begin < end; ++begin) RunGroup(begin * group(), next);
               });
  }

  T* x;
  T* y;
  int64_t rows;
  int64_t n;
  bool reverse;
  double initial;
  int64_t extra = 0;  // 1 if the results include the initial value
  T* links = nullptr;
};

template <Combiner kCombiner, typename T>
void Accumulate(const KernelArgs& args) {
  constexpr T kIdentity = IdentityOf<kCombiner, T>();
  if (args.input(0).size == 0) {
    std::fill_n(args.output().as<T>(), args.output().size, kIdentity);
    return;
  }
  if constexpr (std::is_floating_point_v<T>) {
    const Lines lines(args.input(0), args.attr(0).as_int());
    if (RowScan<T>::Suits(lines) && (kCombiner == Combiner::kProd || lines.length < 32)) {
      const RowScan<T> scan{args.input(0).as<T>(),
                            args.output().as<T>(),
                            lines.outer,
                            lines.length,
                            args.attr(2).as_bool(),
                            kIdentity,
                            args.attr(1).as_bool() ? 1 : 0};
      return scan.Run(args.threads, [](Simd<double> carry, const T* x, const T*) HWY_ATTR {
        return Combining<kCombiner>::Apply(carry, LoadWide(x));
      });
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
absl::Status RunCumulative(const KernelArgs& args) {
  VisitArithmetic(args.output().dtype, [&]<typename T>() { Accumulate<kCombiner, T>(args); });
  return absl::OkStatus();
}

template <typename T>
void Recur(const KernelArgs& args) {
  if (const Lines lines(args.input(0), args.attr(0).as_int());
      RowScan<T>::Suits(lines) && lines.length > 1) {
    // Adding -0 leaves a row's first element as it is.
    const RowScan<T> scan{args.input(0).as<T>(),
                          args.output().as<T>(),
                          lines.outer,
                          lines.length,
                          args.attr(1).as_bool(),
                          -0.0,
                          0,
                          args.input(1).as<T>()};
    return scan.Run(args.threads, [](Simd<double> carry, const T* x, const T* link)
                                      HWY_ATTR { return LoadWide(x) + LoadWide(link) * carry; });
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
  const auto define = [](const char* op, absl::Status (*run)(const KernelArgs&)) {
    const DefineKernel kernel(op,
                              {.run = run, .contiguous_inputs = kAllInputs, .widens_halves = true});
  };
  define("CumSum", RunCumulative<Combiner::kSum>);
  define("CumProd", RunCumulative<Combiner::kProd>);
  define("LinearRecurrence", RunRecurrence);
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineScans)
#endif
