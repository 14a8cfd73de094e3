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
  if (place < kTrialCalls) return {place % (kTrialCalls / kCallsAlone) != 0, true, place};
  return {Peek(best_[1]) < Peek(best_[0]), false, place};
}

void SharingTrial::Report(const Turn& turn, std::chrono::nanoseconds taken) {
  int64_t& best = best_[turn.shares];
  const bool is_first_this_way = turn.place < 2;
  if (is_first_this_way || taken.count() < Peek(best)) {
    Poke<int64_t>(best, taken.count());
  }
  if (!turn.shares && taken < kShortestSharedPlan) Poke(is_needless_, true);
}

}  // namespace tapeline
