// Whether a plan's steps of a few microseconds gain from threads depends on how far apart the cores
// are, on what else they run, and on whether calls come often enough to keep the pool awake. So now
// and then a plan times a few calls each way, and keeps to the faster. Its results are the same.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace tapeline {

// Any number of threads may use one at once. A race between them can only spoil one trial.
class SharingTrial {
 public:
  // A trial takes the first calls of each period. A sleeping worker can take milliseconds to join
  // in, so most of them are shared, and no two in a row run alone.
  static constexpr uint32_t kPeriod = 512, kTrialCalls = 32, kCallsAlone = 4;

  struct Turn {
    bool shares;
    bool is_timed;
    uint32_t place;  // In the period.
  };

  // Whether the whole plan has been seen to take too little time to share any of it.
  bool is_needless() { return std::atomic_ref(is_needless_).load(std::memory_order_relaxed); }

  Turn Next();
  // For a turn that is timed, if its call succeeded.
  void Report(const Turn& turn, std::chrono::nanoseconds taken);

 private:
  // Not atomic types, so that a plan can be moved before it is used.
  bool is_needless_ = false;
  uint32_t calls_ = 0;
  int64_t best_[2] = {0, 0};  // Alone, and shared.
};

}  // namespace tapeline
