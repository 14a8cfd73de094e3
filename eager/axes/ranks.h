// Ranking a few keys by comparing every pair. In vectors, with no branch to mispredict, that is the
// fastest way to sort a short line.
#pragma once

#include <cstdint>

namespace tapeline {

inline constexpr int kMostRanked = 192;

// The longest line for which this beats a radix sort on the processor. It is at most kMostRanked.
int64_t LongestRanked();

// ranks[i] is how many keys are less than keys[i].
void CountLesser(const uint32_t* keys, int64_t n, uint32_t* ranks);
void CountLesser(const uint64_t* keys, int64_t n, uint64_t* ranks);

}  // namespace tapeline
