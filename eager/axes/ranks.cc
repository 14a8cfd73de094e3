#include "eager/axes/ranks.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/axes/ranks.cc"
#include <hwy/foreach_target.h>

#include "eager/gemm/first_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

template <typename Word>
void Count(const Word* keys, int64_t n, Word* ranks) {
  const hn::ScalableTag<Word> d;
  for (int64_t i = 0; i < n; i += kLanesOf<Word>) {
    const FirstLanes<Word> lanes(n - i);
    const auto own = lanes.Load(keys + i);
    // A true lane is -1.
    const auto is_less = [&](int64_t j)
                             HWY_ATTR { return hn::VecFromMask(d, hn::Set(d, keys[j]) < own); };
    auto count = hn::Zero(d);
    int64_t j = 0;
    for (; j + 2 <= n; j += 2) count = count - (is_less(j) + is_less(j + 1));
    lanes.Store(j < n ? count - is_less(j) : count, ranks + i);
  }
}

void Count32(const uint32_t* keys, int64_t n, uint32_t* ranks) { Count(keys, n, ranks); }
void Count64(const uint64_t* keys, int64_t n, uint64_t* ranks) { Count(keys, n, ranks); }
int64_t Longest() { return std::clamp(12 * kLanesOf<uint32_t>, 32, kMostRanked); }

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(Count32);
HWY_EXPORT(Count64);
HWY_EXPORT(Longest);

int64_t LongestRanked() { return HWY_DYNAMIC_DISPATCH(Longest)(); }

void CountLesser(const uint32_t* keys, int64_t n, uint32_t* ranks) {
  HWY_DYNAMIC_DISPATCH(Count32)(keys, n, ranks);
}

void CountLesser(const uint64_t* keys, int64_t n, uint64_t* ranks) {
  HWY_DYNAMIC_DISPATCH(Count64)(keys, n, ranks);
}

}  // namespace tapeline
#endif
