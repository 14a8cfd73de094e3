// Sending a function to a context, op by op or as one call.
#pragma once

#include <vector>

#include "core/context.h"
#include "core/function.h"

namespace tapeline {

// Sends each op to `context`. `inputs` has a handle for each of function.inputs(), which the caller
// has checked. Values are dropped after their last use, and an output may be one of the inputs.
// If an op fails, the scopes that are open exit, innermost first.
absl::Status Replay(Context& context, const Function& function, TensorSpan inputs, TensorRef* out,
                    bool no_grad = false);

absl::StatusOr<TensorRefs> Replay(Context& context, const Function& function, TensorSpan inputs);

// The values of a function while some of its nodes are sent to a context, for passes that rewrite.
class Replayer {
 public:
  Replayer(Context& context, const Function& function)
      : context_(context), values_(function.num_values()) {}

  TensorRef& operator[](const Tensor* symbol) { return values_[ValueIndex(symbol)]; }
  void Bind(TensorSpan symbols, TensorSpan values);
  TensorPointers Lookup(TensorSpan symbols);

  // Sends a node whose inputs have values, and sets those of its outputs.
  absl::Status Send(const Node& node, bool no_grad = false);

 private:
  Context& context_;
  std::vector<TensorRef> values_;
};

// Which nodes the values `wanted` depend on; with `keep_effects`, also those that have effects or
// can fail, and what they depend on.
std::vector<bool> NeededNodes(const Function& function, TensorSpan wanted, bool keep_effects);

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
