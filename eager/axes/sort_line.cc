// Elements become unsigned words for the quicksort. That is not stable, so a word holds its
// element's index below its key, unless equal elements cannot be told apart anyway.
#include "eager/axes/sort_line.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <type_traits>
#include <utility>

#include "eager/axes/nest.h"
#include "eager/axes/order.h"
#include "eager/axes/quicksort.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/axes/sort_line.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

template <typename Body>
void Share(const LineSort& line, int64_t count, Body body) {
  if (line.threads.count() == 1) return body(0, count, 0);
  ShareItems(line.threads, count, 1, body);
}

// Gives whether some key does not tell its element's bits.
template <typename U, typename Word>
HWY_NOINLINE bool ToKeys(Order<U> order, const U* __restrict x, Word* __restrict keys, int64_t n) {
  U lost = 0;
  for (int64_t i = 0; i < n; ++i) {
    const U key = order.Key(x[i]);
    keys[i] = key;
    lost |= order.Bits(key) ^ x[i];
  }
  return lost != 0;
}

template <typename U, typename Word>
HWY_NOINLINE void FromKeys(Order<U> order, const Word* __restrict keys, U* __restrict x,
                           int64_t n) {
  for (int64_t i = 0; i < n; ++i) x[i] = order.Bits(static_cast<U>(keys[i]));
}

template <typename U>
void SortValues(const LineSort& line, Order<U> order) {
  using Word = std::conditional_t<sizeof(U) == 8, uint64_t, uint32_t>;
  const int64_t n = line.length;
  const U* const x = static_cast<const U*>(line.x);
  U* const values = static_cast<U*>(line.values);
  Word* const keys = reinterpret_cast<Word*>(line.words);
  std::atomic<bool> has_lost_bits = false;
  Share(line, n, [&](int64_t begin, int64_t end, int) HWY_ATTR {
    if (ToKeys(order, x + begin, keys + begin, end - begin)) has_lost_bits = true;
  });
  SortWords(keys, reinterpret_cast<Word*>(line.spare), n, n, line.threads);
  Share(line, n, [&](int64_t begin, int64_t end, int) HWY_ATTR {
    FromKeys(order, keys + begin, values + begin, end - begin);
  });
  if (!has_lost_bits) return;
  // The zeros and the NaNs are put back as they came.
  const U zero = order.Key(0);
  const U nan = order.Key(Order<U>::kLastKey);
  U* zeros = values + (std::lower_bound(keys, keys + n, zero) - keys);
  U* nans = values + (std::lower_bound(keys, keys + n, nan) - keys);
  for (int64_t i = 0; i < n; ++i) {
    const U key = order.Key(x[i]);
    if (key == zero) *zeros++ = x[i];
    if (key == nan) *nans++ = x[i];
  }
}

int BitWidth(uint64_t value) { return static_cast<int>(std::bit_width(value)); }

// Sorts the elements `index(i)`, and leaves their indices in the low bits of the words. If the keys
// do not fit above those, their leading bits go first, and then each run of ties is sorted again.
template <typename U>
class IndexSort {
 public:
  IndexSort(const LineSort& line, Order<U> order)
      : line_(line), order_(order), index_bits_(BitWidth(line.length - 1)) {}

  uint64_t index_mask() const { return (uint64_t{1} << index_bits_) - 1; }

  template <bool kIsWholeLine>
  HWY_NOINLINE void Run(uint64_t* __restrict words, int64_t n) const {
    const int bits = index_bits_;
    const auto index = [words, mask = index_mask()](int64_t i) -> uint64_t {
      return kIsWholeLine ? i : words[i] & mask;
    };
    const auto key = [=, order = order_, x = static_cast<const U*>(line_.x)](int64_t i) {
      return order.Key(x[index(i)]);
    };
    U least = 0;
    int dropped = 0;
    if (sizeof(U) >= 4 && 8 * sizeof(U) + bits > 64) {
      U greatest = least = key(0);
      for (int64_t i = 0; i < n; ++i) {
        const U next = key(i);
        least = next < least ? next : least;
        greatest = next > greatest ? next : greatest;
      }
      dropped = std::max(BitWidth(greatest - least) + bits - 64, 0);
    }
    for (int64_t i = 0; i < n; ++i) {
      words[i] = (uint64_t{key(i)} - least) >> dropped << bits | index(i);
    }
    SortWords(words, line_.spare, n, kIsWholeLine && dropped == 0 ? line_.wanted : n,
              line_.threads);
    if (dropped == 0) return;
    for (int64_t begin = 0, end = 1; end < n; begin = end++) {
      while (end < n && (words[end] ^ words[begin]) >> bits == 0) ++end;
      if (end - begin > 1) Run<false>(words + begin, end - begin);
    }
  }

 private:
  const LineSort& line_;
  Order<U> order_;
  int index_bits_;
};

constexpr int kBlock = 32;

// A key that none of the wanted ones is above. The line's first blocks are laid on each other, and
// enough of their columns have a key as low as this.
template <typename U>
U BoundOnFew(const LineSort& line, Order<U> order) {
  if (line.wanted > kBlock / 2) return Order<U>::kLastKey;
  const U* const x = static_cast<const U*>(line.x);
  U least[kBlock];
  std::fill_n(least, kBlock, Order<U>::kLastKey);
  for (int64_t first = 0; first + kBlock <= std::min<int64_t>(line.length, 2048); first += kBlock) {
    for (int i = 0; i < kBlock; ++i) least[i] = std::min(least[i], order.Key(x[first + i]));
  }
  U reaching[kBlock] = {};
  for (const U key : least) {
    for (int i = 0; i < kBlock; ++i) reaching[i] += key <= least[i];
  }
  U bound = Order<U>::kLastKey;
  for (int i = 0; i < kBlock; ++i) {
    bound =
        std::min(bound, reaching[i] >= static_cast<U>(line.wanted) ? least[i] : Order<U>::kLastKey);
  }
  return bound;
}

// Keeps a heap of the least keys so far. Most blocks have nothing to add to it, which a vectorised
// loop finds. It leaves the indices in the words.
template <typename U>
HWY_NOINLINE void SelectFew(const LineSort& line, Order<U> order) {
  using Entry = std::pair<uint64_t, int64_t>;
  using Mask = std::conditional_t<sizeof(U) == 8, uint64_t, uint32_t>;
  const U* const x = static_cast<const U*>(line.x);
  Entry* const heap = reinterpret_cast<Entry*>(line.spare);
  Entry* const full = heap + line.wanted;
  Entry* end = heap;
  U bound = BoundOnFew(line, order);
  const auto offer = [&](int64_t i) {
    const U key = order.Key(x[i]);
    if (end == full ? key >= heap->first : key > bound) return;
    if (end == full) std::pop_heap(heap, end--);
    *end++ = {key, i};
    std::push_heap(heap, end);
    if (end == full) bound = static_cast<U>(std::max<uint64_t>(heap->first, 1) - 1);
  };
  int64_t first = 0;
  for (; first + kBlock <= line.length; first += kBlock) {
    Mask entering = 0;
    for (Mask i = 0; i < kBlock; ++i) entering |= Mask{order.Key(x[first + i]) <= bound} << i;
    for (; entering != 0; entering &= entering - 1) offer(first + std::countr_zero(entering));
  }
  for (; first < line.length; ++first) offer(first);
  std::sort_heap(heap, end);
  for (int64_t i = 0; i < line.wanted; ++i) line.words[i] = heap[i].second;
}

template <typename U>
void SortLine(const LineSort& line) {
  const Order<U> ascending(line.dtype);
  const Order<U> order = line.descending ? ascending.Reversed(true) : ascending;
  if (line.indices == nullptr) return SortValues(line, order);
  const IndexSort<U> sort(line, order);
  if (line.keeps_few()) {
    SelectFew(line, order);
  } else {
    sort.template Run<true>(line.words, line.length);
  }
  const int64_t count = line.wanted;
  const uint64_t mask = sort.index_mask();
  const uint64_t* const words = line.words;
  int64_t* const indices = line.indices;
  for (int64_t i = 0; i < count; ++i) indices[i] = static_cast<int64_t>(words[i] & mask);
  if (U* const values = static_cast<U*>(line.values)) {
    for (int64_t i = 0; i < count; ++i) values[i] = static_cast<const U*>(line.x)[indices[i]];
  }
}

LineSorter FindSorter(DType dtype) {
  return VisitWidth(dtype, []<typename U>() -> LineSorter { return SortLine<U>; });
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(FindSorter);

LineSorter FindLineSorter(DType dtype) { return HWY_DYNAMIC_DISPATCH(FindSorter)(dtype); }

}  // namespace tapeline
#endif
