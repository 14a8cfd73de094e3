// ArgMax and ArgMin. Each finds the first greatest key, in loops that the compiler vectorises for
// each target.

#include <algorithm>
#include <limits>

#include "eager/axes/nest.h"
#include "eager/axes/order.h"
#include "eager/elementwise/at_start_up.h"
#include "eager/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/arg_reductions.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "eager/gemm/first_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

constexpr int64_t kShortRow = 32;

// The keys of many rows are found at once, since one row would not fill a vector.
template <typename U>
void SearchShortRows(const U* x, int64_t rows, int64_t n, Order<U> order, int64_t* out) {
  U keys[32 * kShortRow];
  for (; rows > 0; rows -= 32, x += 32 * n) {
    const int64_t size = std::min<int64_t>(rows, 32) * n;
    for (int64_t i = 0; i < size; ++i) keys[i] = order.Key(x[i]);
    for (const U* row = keys; row < keys + size; row += n) {
      U best = row[0];
      int64_t position = 0;
      for (int64_t i = 1; i < n; ++i) {
        // Arithmetic, since a branch here would be mispredicted.
        const int64_t is_better = -static_cast<int64_t>(row[i] > best);
        position = std::max(position, i & is_better);
        best = std::max(best, row[i]);
      }
      *out++ = position;
    }
  }
}

// As SearchRow, but comparing floats is quicker than making their keys. Gives -1 if it meets a NaN,
// and may if it meets both infinities. The row fills kChains vectors, and the last ones may
// overlap.
constexpr int kChains = 4;
template <typename T>
HWY_FLATTEN int64_t SearchNumbers(const T* x, int64_t n, bool is_min) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kStep = kChains * kLanesOf<T>, kBlock = 8 * kStep;
  const auto flip = hn::Set(d, is_min ? T{-0.0} : T{0.0});
  const auto load = [&](int64_t i) HWY_ATTR { return hn::Xor(hn::LoadU(d, x + i), flip); };
  T best = -std::numeric_limits<T>::infinity();
  int64_t best_block = 0;
  auto sum = hn::Zero(d);
  for (int64_t block = 0; block < n; block += kBlock) {
    auto greatest = hn::Set(d, best);
    for (int64_t i = block; i < std::min(n, block + kBlock); i += kStep) {
      VectorOf<T> v[kChains];
      TL_UNROLLED for (int k = 0; k < kChains; ++k) v[k] =
          load(std::min(i, n - kStep) + k * kLanesOf<T>);
      greatest = hn::Max(greatest, hn::Max(hn::Max(v[0], v[1]), hn::Max(v[2], v[3])));
      sum += (v[0] + v[1]) + (v[2] + v[3]);
    }
    const T found = hn::GetLane(hn::MaxOfLanes(d, greatest));
    best_block = found > best ? block : best_block;
    best = found;
  }
  if (!hn::AllFalse(d, hn::IsNaN(sum))) return -1;
  for (int64_t i = best_block;; i += kLanesOf<T>) {
    const int64_t at = std::min(i, n - kLanesOf<T>);
    const int64_t lane = hn::FindFirstTrue(d, load(at) == hn::Set(d, best));
    if (lane >= 0) return at + lane;
  }
}

// Finds the best block, and then the place in it.
template <typename U>
HWY_NOINLINE int64_t SearchRow(const U* x, int64_t n, Order<U> order) {
  if constexpr (sizeof(U) >= sizeof(float) && HWY_TARGET != HWY_SCALAR) {
    using T = hwy::MakeFloat<U>;
    if (order.is_of_floats() && n >= kChains * kLanesOf<T>) {
      const int64_t found = SearchNumbers(reinterpret_cast<const T*>(x), n, order.is_descending());
      if (found >= 0) return found;
    }
  }
  constexpr int64_t kBlock = sizeof(U) == 1 ? 128 : 512;  // a place in a block fits in a U
  U best = 0;
  int64_t best_block = 0;
  for (int64_t block = 0; block < n; block += kBlock) {
    U greatest = 0;
    for (int64_t i = block; i < std::min(n, block + kBlock); ++i) {
      const U key = order.Key(x[i]);
      greatest = key > greatest ? key : greatest;
    }
    if (greatest > best) best_block = block;
    best = std::max(best, greatest);
  }
  const int64_t size = std::min(kBlock, n - best_block);
  U first = kBlock;
  U place = 0;
  for (int64_t i = 0; i < size; ++i, ++place) {
    const U found = place | (order.Key(x[best_block + i]) == best ? 0 : kBlock);
    first = found < first ? found : first;
  }
  return best_block + first;
}

template <typename U>
int64_t SearchLongRow(const U* x, int64_t n, Order<U> order, Threads threads) {
  constexpr int64_t kMostPieces = 64;
  const int64_t piece = std::max(kTaskElements, DivideUp(n, kMostPieces));
  int64_t positions[kMostPieces];
  U candidates[kMostPieces];
  threads.ParallelRanges(n, piece, [&](int64_t begin, int64_t end, int) {
    positions[begin / piece] = begin + SearchRow(x + begin, end - begin, order);
    candidates[begin / piece] = x[positions[begin / piece]];
  });
  return positions[SearchRow(candidates, DivideUp(n, piece), order)];
}

constexpr int64_t kColumnTile = 512;

template <typename U>
void SearchColumns(const U* x, int64_t count, int64_t length, int64_t stride, Order<U> order,
                   int64_t* __restrict out) {
  U best[kColumnTile];
  std::fill_n(best, count, 0);
  std::fill_n(out, count, 0);
  for (int64_t j = 0; j < length; ++j) {
    for (int64_t i = 0; i < count; ++i) {
      const U key = order.Key(x[j * stride + i]);
      const U before = best[i];
      out[i] += (j - out[i]) & -static_cast<int64_t>(key > before);
      best[i] = key > before ? key : before;
    }
  }
}

template <typename U>
void Search(const KernelArgs& args, bool is_min) {
  const View& input = args.input(0);
  const Attr& axis = args.attr(0);
  const Lines lines = axis.is_none() ? Lines(input.size) : Lines(input, axis.as_int());
  const int64_t n = lines.length;
  const Order<U> order = is_min ? Order<U>(input.dtype).Reversed(false) : Order<U>(input.dtype);
  const U* const x = input.as<U>();
  int64_t* const out = args.output().as<int64_t>();
  if (lines.inner == 1 && lines.outer < args.threads.count() && n >= 2 * kTaskElements) {
    for (int64_t i = 0; i < lines.outer; ++i) {
      out[i] = SearchLongRow(x + i * n, n, order, args.threads);
    }
  } else if (lines.inner == 1) {
    ShareItems(args.threads, lines.outer, n + 64, [&](int64_t begin, int64_t end, int) {
      if (n < kShortRow) return SearchShortRows(x + begin * n, end - begin, n, order, out + begin);
      for (int64_t i = begin; i < end; ++i) out[i] = SearchRow(x + i * n, n, order);
    });
  } else {
    ForEachColumnTile(args.threads, lines, kColumnTile,
                      [&](int64_t i, int64_t first, int64_t count) {
                        SearchColumns(x + i * n * lines.inner + first, count, n, lines.inner, order,
                                      out + i * lines.inner + first);
                      });
  }
}

absl::Status Run(const KernelArgs& args) {
  VisitWidth(args.input(0).dtype,
             [&]<typename U>() { Search<U>(args, args.def == kOp<"ArgMin">); });
  return absl::OkStatus();
}

void DefineArgReductions() {
  for (const char* op : {"ArgMax", "ArgMin"}) {
    const DefineKernel kernel(op, {.run = Run, .contiguous_inputs = kAllInputs});
  }
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineArgReductions)
#endif
