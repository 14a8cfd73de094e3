// The plans that a function keeps, one for each kind of call.
#pragma once

#include "core/function.h"
#include "eager/plan/plan.h"

namespace tapeline {

class Compiled;

// The plan for the call that the function's own signature describes, or null if it has none yet.
const Compiled* OrdinaryPlan(const Function& function);

// Runs the function's plan for these operands, compiling it if it is due. The function has a
// backend and no external ops. Gives false, with nothing done, if there is no plan or an op failed.
absl::StatusOr<bool> TryCompiledCall(const Frame& frame, const Function& function,
                                     TensorSpan operands, TensorRef* out);

}  // namespace tapeline
