#include "ops/dispatch.h"

#include <algorithm>

#include "core/registry.h"
#include "ops/expansion.h"

namespace tapeline {

absl::StatusOr<TensorRef> ValueOf(Context& context, Tensor& tensor) {
  if (!tensor.is_variable()) return Share(&tensor);
  TensorRef value;
  TL_RETURN_IF_ERROR(context.Execute({kOp<"ReadVariable">, {&tensor}, {}}, &value));
  return value;
}

absl::Status DispatchReadingVariables(Context& context, const Op& op, TensorRef* out) {
  const std::vector<InputSpec>& specs = op.def->inputs;
  TensorRefs values;
  TensorPointers inputs(op.inputs.begin(), op.inputs.end());
  for (size_t i = 0; i < inputs.size(); ++i) {
    const InputSpec& spec = specs[std::min(i, specs.size() - 1)];
    if (spec.is_variable || (spec.is_list && op.def->Has(kPassesVariables))) continue;
    TL_ASSIGN_OR_RETURN(values.emplace_back(), ValueOf(context, *inputs[i]));
    inputs[i] = values.back().get();
  }
  Op read = op;
  read.inputs = inputs;
  return context.Execute(read, out);
}

absl::Status NoGrad::Execute(const Op& op, TensorRef* out) {
  Op marked = op;
  marked.no_grad = true;
  return parent()->Execute(marked, out);
}

absl::Status NameScope::Execute(const Op& op, TensorRef* out) {
  // A tracer would inline the call, past this context.
  if (op.def == kOp<"Call"> && root().kind() == kTracer) return Expand(*this, op, out);
  OpInfo info = op.info ? *op.info : OpInfo();
  info.name = absl::StrCat(name_, "/", info.is_named ? info.name : op.def->type);
  info.is_named = true;
  Op named = op;
  named.info = &info;
  return parent()->Execute(named, out);
}

absl::Status Decompose::Execute(const Op& op, TensorRef* out) {
  // An update of a variable would stop being atomic, and a checkpoint would stop being one.
  const bool expands = !op.def->Has(kStateful) && op.def != kOp<"Checkpoint"> &&
                       std::ranges::count(keep_, op.def) == 0;
  return expands && CanExpand(op) ? Expand(*this, op, out) : parent()->Execute(op, out);
}

}  // namespace tapeline
