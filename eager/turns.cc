#include "eager/turns.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <ctime>

#include "eager/threads.h"

namespace tapeline {
namespace {

constexpr timespec kLongestWait = {0, 500'000'000};

// One more than the cores, which keeps them busy while a waiter wakes. They are counted as the
// library is loaded, before any caller is pinned to one.
const int32_t kPlaces = Processors() + 1;

}  // namespace

void Turns::Begin() {
  const uint32_t ticket = arrived_++;
  for (uint32_t seen = finished_; static_cast<int32_t>(ticket - seen) >= kPlaces;
       seen = finished_) {
    const bool has_failed =
        syscall(SYS_futex, &finished_, FUTEX_WAIT_PRIVATE, seen, &kLongestWait, nullptr, 0) != 0;
    // One of those ahead is taken for finished.
    if (has_failed && errno == ETIMEDOUT) return End();
  }
}

void Turns::End() {
  uint32_t seen = finished_;
  while (seen != arrived_ && !finished_.compare_exchange_weak(seen, seen + 1)) {
  }
  if (static_cast<int32_t>(arrived_ - seen) > kPlaces) {
    syscall(SYS_futex, &finished_, FUTEX_WAKE_PRIVATE, INT_MAX, nullptr, nullptr, 0);
  }
}

}  // namespace tapeline
