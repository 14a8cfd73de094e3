// The marks that scopes leave in a trace, and calls into the host.
#include "core/function.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

absl::Status InferScopeEnter(const Op& op, Types&) {
  if (op.attr(1).is_none()) return absl::OkStatus();
  const Function& unwind = op.attr(1).as_function();
  if (!unwind.outputs().empty()) return InvalidArgument("`unwind` must have no outputs");
  return unwind.CheckInputs(op.inputs);
}

absl::Status InferHostCall(const Op& op, Types& out) {
  const AttrSpan dtypes = op.attr(1).items();
  const AttrSpan shapes = op.attr(2).items();
  if (dtypes.size() != shapes.size()) return InvalidArgument("needs one shape for each dtype");
  for (size_t i = 0; i < dtypes.size(); ++i)
    out.push_back({dtypes[i].as_dtype(), shapes[i].as_shape()});
  return absl::OkStatus();
}

const DefineOps kOps{
    {.signature = "ScopeEnter(operands[], name: string?, unwind: function?) -> ()",
     .doc = "Begins a scope; one with a name is a profile range. If an op fails before the scope "
            "ends, `unwind` is run on the operands.",
     .traits = kStateful | kPassesVariables | kInternal,
     .infer = InferScopeEnter},
    {.signature = "ScopeExit(is_range: bool) -> ()",
     .doc = "Ends the innermost scope.",
     .traits = kStateful | kInternal,
     .infer = [](const Op&, Types&) { return absl::OkStatus(); }},
    {.signature =
         "HostCall(operands[], callback: opaque, dtypes: dtype[], shapes: shape[]) -> outputs[]",
     .doc = "Calls the host, which gives outputs of these types.",
     .traits = kStateful | kExternal | kInternal,
     .infer = InferHostCall,
     .count_outputs = [](const Op& op) { return op.attr(1).count(); }},
};

}  // namespace
}  // namespace tapeline
