// Ctrl-C during a call that may run long. Python acts on a signal only between its own
// instructions, so the library has to be told to stop.
#pragma once

#include <csignal>

#include "bindings/python/src/support.h"

namespace tapeline::python {

// While one lives on the main thread, SIGINT also cancels that thread's running call.
class InterruptWatch {
 public:
  InterruptWatch();
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  ~InterruptWatch();

 private:
  bool is_installed_ = false;
};

// As CheckUnlocked, and Ctrl-C ends the call with KeyboardInterrupt.
template <typename Call>
void CheckInterruptibly(Call&& call) {
  const InterruptWatch watch;
  if (PyErr_CheckSignals() < 0) throw nb::python_error();
  CheckUnlocked(call);
}

}  // namespace tapeline::python
