#include "bindings/python/src/interrupt.h"

#include "bindings/python/src/scope.h"

namespace tapeline::python {
namespace {

struct sigaction python_action;
bool is_watching = false;

void OnInterrupt(int signal) {
  tl_context_cancel(main_thread_context);
  python_action.sa_handler(signal);
}

// A program with a handler of its own may mean to go on, so its calls are left to finish.
bool InterruptRaises() {
  static const nb::handle signals = Steal(PyImport_ImportModule("_signal")).release();
  static const nb::handle get_handler = nb::object(signals.attr("getsignal")).release();
  static const nb::handle raiser = nb::object(signals.attr("default_int_handler")).release();
  return get_handler(SIGINT).is(raiser);
}

}  // namespace

InterruptWatch::InterruptWatch() {
  if (!IsMainThread() || is_watching || !InterruptRaises()) return;
  if (sigaction(SIGINT, nullptr, &python_action) != 0 || (python_action.sa_flags & SA_SIGINFO) ||
      python_action.sa_handler == SIG_DFL || python_action.sa_handler == SIG_IGN) {
    return;
  }
  struct sigaction action = python_action;
  action.sa_handler = OnInterrupt;
  is_installed_ = is_watching = sigaction(SIGINT, &action, nullptr) == 0;
}

InterruptWatch::~InterruptWatch() {
  if (!is_installed_) return;
  sigaction(SIGINT, &python_action, nullptr);
  is_watching = false;
}

}  // namespace tapeline::python
