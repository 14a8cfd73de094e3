// Hooks on training programs.
#pragma once

#include <functional>
#include <vector>

#include "core/function.h"

namespace tapeline {

using HookPoint = std::function<absl::StatusOr<FunctionRef>(const Function&)>;

// An empty point changes nothing.
struct ProgramHook {
  HookPoint before_append_backward;
  HookPoint after_append_backward;
  HookPoint after_infer;
};

// What the point called `name` makes of the function, which must keep its signature.
absl::StatusOr<FunctionRef> ApplyPoint(const HookPoint& point, const char* name,
                                       const Function& function);

// A function whose ops are the inference program's, and which is differentiated as the hooks say.
absl::StatusOr<FunctionRef> WithHook(const Function& function, const ProgramHook& hook);

absl::StatusOr<FunctionRef> Decomposed(const Function& function,
                                       const std::vector<const OpDef*>& keep);

struct Program {
  FunctionRef forward;
  FunctionRef backward;
};

// With every floating-point parameter and captured variable watched.
absl::StatusOr<Program> TrainingProgram(const Function& function);

}  // namespace tapeline
