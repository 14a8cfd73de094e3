// Each partition moves the words to the other buffer, which needs no unpredictable branch. Short
// ranges go through a sorting network to their final place.
#include "eager/axes/quicksort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <type_traits>

#include "eager/axes/nest.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/axes/quicksort.cc"
#include <hwy/foreach_target.h>

#include "eager/axes/sorting_network-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

// For each mask, the lanes that it has and then the others. Highway's own tables are locals, which
// GCC copies to the stack before each use.
template <typename Word>
constexpr auto kPartitions = [] {
  constexpr int kLanes = kLanesOf<Word>;
  std::array<std::array<std::make_signed_t<Word>, kLanes>, 1 << kLanes> table{};
  for (int mask = 0; mask < 1 << kLanes; ++mask) {
    int place = 0;
    for (const int bit : {1, 0}) {
      for (int lane = 0; lane < kLanes; ++lane) {
        if ((mask >> lane & 1) == bit) table[mask][place++] = lane;
      }
    }
  }
  return table;
}();

// The chosen lanes come first. In vectors of up to 8 lanes, the others follow.
template <typename Word>
HWY_INLINE VectorOf<Word> ChosenFirst(VectorOf<Word> v, hn::Mask<hn::ScalableTag<Word>> chosen) {
  if constexpr (kLanesOf<Word> <= 8) {
    const hn::ScalableTag<Word> d;
    uint8_t bits[8];
    hn::StoreMaskBits(d, chosen, bits);
    return hn::TableLookupLanes(v, hn::SetTableIndices(d, kPartitions<Word>[bits[0]].data()));
  } else {
    return hn::Compress(v, chosen);
  }
}

// The words less than the pivot go to the front, and are counted. There are at least two vectors.
template <typename Word>
HWY_NOINLINE int64_t Partition(const Word* from, Word* to, int64_t n, Word pivot) {
  constexpr int kLanes = kLanesOf<Word>;
  const hn::ScalableTag<Word> d;
  const auto pivots = hn::Set(d, pivot);
  Word* front = to;
  Word* back = to + n;
  // The odd words go first. The gap is then whole vectors, so stores spill only into it.
  const int64_t odd = n % kLanes;
  if (odd > 0) {
    const auto v = hn::LoadU(d, from);
    const auto lesser = hn::And(v < pivots, hn::FirstN(d, odd));
    const int64_t count = hn::CountTrue(d, lesser);
    hn::StoreU(ChosenFirst<Word>(v, lesser), d, front);
    front += count;
    back -= odd - count;
    FirstLanes<Word>(odd - count).Store(ChosenFirst<Word>(v, hn::Not(lesser)), back);
  }
  for (int64_t i = odd; i < n; i += kLanes) {
    const auto v = hn::LoadU(d, from + i);
    const auto lesser = v < pivots;
    const int64_t count = hn::CountTrue(d, lesser);
    const auto parted = ChosenFirst<Word>(v, lesser);
    hn::StoreU(parted, d, front);
    if constexpr (kLanes <= 8) {
      hn::StoreU(parted, d, back - kLanes);
    } else {
      FirstLanes<Word>(kLanes - count)
          .Store(ChosenFirst<Word>(v, hn::Not(lesser)), back - (kLanes - count));
    }
    front += count;
    back -= kLanes - count;
  }
  return front - to;
}

template <typename Word>
Word Median(Word a, Word b, Word c) {
  const Word low = a < b ? a : b;
  const Word high = a < b ? b : a;
  const Word capped = high < c ? high : c;
  return low < capped ? capped : low;
}

template <typename Word>
Word ChoosePivot(const Word* words, int64_t n) {
  constexpr int kSamples = kLongestNetwork<Word> / 2;
  if (n < 64 * kSamples) {
    const int64_t step = (n - 1) / 8;
    const auto of_three = [&](int i) {
      return Median(words[i * step], words[(i + 3) * step], words[(i + 6) * step]);
    };
    return Median(of_three(0), of_three(1), of_three(2));
  }
  // Uneven steps keep the samples from falling in with a period of the data.
  Word samples[kSamples];
  for (int i = 0; i < kSamples; ++i) samples[i] = words[i * (n / kSamples) + i * i * 7 % 61];
  SortByNetwork(samples, samples, kSamples);
  return samples[kSamples / 2];
}

template <typename Word>
struct Range {
  bool is_done() const { return n == 0 || wanted <= 0; }

  // Keeps the lower part, and gives the upper.
  Range Split() {
    const Word pivot = ChoosePivot(words, n);
    int64_t lower = Partition(words, spare, n, pivot);
    const bool is_least = lower == 0;
    if (is_least) {
      lower = pivot == std::numeric_limits<Word>::max()
                  ? n
                  : Partition<Word>(words, spare, n, pivot + 1);
      std::fill_n(sorted, lower, pivot);
    }
    std::swap(words, spare);
    --splits_left;
    const Range upper{words + lower, spare + lower,  sorted + lower,
                      n - lower,     wanted - lower, splits_left};
    n = is_least ? 0 : lower;
    return upper;
  }

  void Sort() {
    while (!is_done()) {
      if (n <= kLongestNetwork<Word>) return SortByNetwork(words, sorted, n);
      if (splits_left <= 0) return SortByHeap();
      Range upper = Split();
      Sort();
      *this = upper;
    }
  }

  // This bounds the time when the pivots keep being poor.
  HWY_NOINLINE void SortByHeap() {
    if (words != sorted) std::copy_n(words, n, sorted);
    std::make_heap(sorted, sorted + n);
    std::sort_heap(sorted, sorted + n);
  }

  Word* words;
  Word* spare;
  Word* sorted;  // one of those two
  int64_t n;
  int64_t wanted;
  int splits_left;
};

// Splits level by level until there are enough ranges to share evenly.
template <typename Word>
HWY_NOINLINE void SortInParallel(const Range<Word>& whole, Threads threads) {
  constexpr int kMostRanges = 128;
  Range<Word> ranges[kMostRanges] = {whole};
  int step = kMostRanges;
  for (int count = 1; step > 1 && count < 8 * threads.count(); count *= 2, step /= 2) {
    threads.ParallelFor(count, [&](int64_t i, int) HWY_ATTR {
      Range<Word>& range = ranges[i * step];
      if (!range.is_done() && range.n > 1024) ranges[i * step + step / 2] = range.Split();
    });
  }
  threads.ParallelFor(kMostRanges / step, [&](int64_t i, int) HWY_ATTR {
    Range<Word> range = ranges[i * step];
    range.Sort();
  });
}

template <typename Word>
void Sort(Word* words, Word* spare, int64_t n, int64_t wanted, Threads threads) {
  const int most_splits = 2 * static_cast<int>(std::bit_width(static_cast<uint64_t>(n)));
  Range<Word> whole{words, spare, words, n, wanted, most_splits};
  if (threads.count() > 1 && n >= kTaskElements / 2) return SortInParallel(whole, threads);
  whole.Sort();
}

void Sort32(uint32_t* words, uint32_t* spare, int64_t n, int64_t wanted, Threads threads) {
  Sort(words, spare, n, wanted, threads);
}

void Sort64(uint64_t* words, uint64_t* spare, int64_t n, int64_t wanted, Threads threads) {
  Sort(words, spare, n, wanted, threads);
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(Sort32);
HWY_EXPORT(Sort64);

void SortWords(uint32_t* words, uint32_t* spare, int64_t n, int64_t wanted, Threads threads) {
  HWY_DYNAMIC_DISPATCH(Sort32)(words, spare, n, wanted, threads);
}

void SortWords(uint64_t* words, uint64_t* spare, int64_t n, int64_t wanted, Threads threads) {
  HWY_DYNAMIC_DISPATCH(Sort64)(words, spare, n, wanted, threads);
}

}  // namespace tapeline
#endif
