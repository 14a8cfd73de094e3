// Short uses of the library, into which faults are injected one at a time.
#pragma once

#include <functional>
#include <vector>

#include "tests/conformance/bodies.h"
#include "tests/conformance/releases.h"

namespace tapeline::conformance {

// Does the job, and gives a number. It can be tried again, on the same functions and caches.
using Attempt = std::function<double()>;

struct Scenario {
  const char* name;
  double expected;
  // No fault is injected into this part.
  std::function<Attempt(const Context& eager)> set_up;
};

inline void PrintTo(const Scenario& scenario, std::ostream* out) { *out << scenario.name; }

// Only in the last of these does the library call the host.
std::vector<Scenario> PlainScenarios();
std::vector<Scenario> FileScenarios();
std::vector<Scenario> CallbackScenarios();

// Every callback of a scenario calls this, which may throw a Failure.
void MaybeFail();

// The name of a backend that calls MaybeFail in each callback, and then does what graphdef does.
const char* FallibleBackend();

}  // namespace tapeline::conformance
