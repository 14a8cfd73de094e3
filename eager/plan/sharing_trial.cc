#include "eager/plan/sharing_trial.h"

namespace tapeline {
namespace {

constexpr std::chrono::microseconds kShortestSharedPlan{4};

template <typename T>
T Peek(T& value) {
  return std::atomic_ref(value).load(std::memory_order_relaxed);
}

template <typename T>
void Poke(T& place, T value) {
  std::atomic_ref(place).store(value, std::memory_order_relaxed);
}

}  // namespace

SharingTrial::Turn SharingTrial::Next() {
  const uint32_t place = Peek(calls_) % kPeriod;
  Poke(calls_, place + 1);
  // Calls run alone first, so that a small function starts no thread.
  if (place < 2 * kCallsEachWay) return {place >= kCallsEachWay, true, place};
  return {Peek(best_[1]) < Peek(best_[0]), false, place};
}

void SharingTrial::Report(const Turn& turn, std::chrono::nanoseconds taken) {
  int64_t& best = best_[turn.shares];
  if (turn.place % kCallsEachWay == 0 || taken.count() < Peek(best)) {
    Poke<int64_t>(best, taken.count());
  }
  if (!turn.shares && taken < kShortestSharedPlan) Poke(is_needless_, true);
}

}  // namespace tapeline
