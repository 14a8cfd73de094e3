// When a server has more callers of one function than cores, the system runs each for a slice of
// some milliseconds, and a long call waits through everybody's slices several times. Letting the
// callers in by order of arrival, a few at a time, makes each wait only once.
#pragma once

#include <atomic>
#include <cstdint>

#include "core/object.h"

namespace tapeline {

// It holds no lock, and the wait is bounded, so neither a call that never ends nor a fork can stop
// the others.
class Turns final : public Object {
 public:
  void Begin();
  void End();

 private:
  std::atomic<uint32_t> arrived_{0};
  std::atomic<uint32_t> finished_{0};
};

}  // namespace tapeline
