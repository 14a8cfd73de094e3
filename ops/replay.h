// Sending a function to a context, op by op or as one call.
#pragma once

#include "core/context.h"
#include "core/function.h"

namespace tapeline {

// Sends each op to `context`. `inputs` has a handle for each of function.inputs(), which the caller
// has checked. Values are dropped after their last use, and an output may be one of the inputs.
absl::Status Replay(Context& context, const Function& function, TensorSpan inputs, TensorRef* out,
                    bool no_grad = false);

// The operands of a Call: the arguments, with variables read where a parameter is a tensor, and
// then the function's captures.
absl::StatusOr<TensorRefs> BindArguments(Context& context, const Function& function,
                                         TensorSpan arguments);

// What a compiled call does when one of its ops fails.
enum class OnFailure : bool {
  // What eager would: earlier writes to variables remain, and the error is the op's own.
  kKeepEffects,
  // Nothing has happened, and the error is ABORTED: the caller runs the host code instead.
  kRollBack,
};

// Binds the arguments, and sends a Call to `context`.
absl::Status CallFunction(Context& context, const Function& function, TensorSpan arguments,
                          TensorRef* out, OnFailure on_failure = OnFailure::kKeepEffects);

// The same function without the ops that neither its outputs nor its effects need, traced for
// `backend`, which may be null. Its captures become parameters.
absl::StatusOr<FunctionRef> Prune(const Function& function, const Backend* backend);

}  // namespace tapeline
