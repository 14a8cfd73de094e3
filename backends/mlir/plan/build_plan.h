// Compiles a program's kernels, and sends its calls to the library as the steps of a plan.
#pragma once

#include <span>

#include "backends/mlir/dialect/trace.h"

namespace tapeline::compiler {

// Sets `outputs` to owned handles.
absl::Status BuildPlan(const Trace& trace, tl_context* plan, std::span<tl_tensor* const> inputs,
                       std::span<tl_tensor*> outputs);

}  // namespace tapeline::compiler
