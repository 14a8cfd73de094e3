// Calling a function, as an op. Tracers inline a Call, so only an outline holds one.
#include "ops/expansion.h"
#include "ops/replay.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

absl::Status InferCall(const Op& op, Types& out) {
  const Function& function = op.attr(0).as_function();
  for (const Tensor* output : function.outputs()) out.push_back(output->type());
  return function.CheckInputs(op.inputs);
}

size_t CountOutputs(const Op& op) { return op.attr(0).as_function().outputs().size(); }

void DecomposeCall(Expansion& e) {
  const Op& op = e.op();
  TensorRefs outputs(NumOutputs(op));
  const absl::Status status =
      Replay(e.context(), op.attr(0).as_function(), op.inputs, outputs.data(), op.no_grad);
  if (!status.ok()) e.Fail(status);
  for (TensorRef& output : outputs) e.Return(Expr(e, std::move(output)));
}

const DefineOps kCallOps{
    {.signature = "Checkpoint(operands[], function: function) -> outputs[]",
     .doc = "Runs a function, whose gradient computes it again.",
     .traits = kPassesVariables | kInternal,
     .infer = InferCall,
     .decompose = DecomposeCall,
     .count_outputs = CountOutputs},
    {.signature = "Call(operands[], function: function, rolls_back: bool = false) -> outputs[]",
     .doc = "Calls a function on its arguments and then its captures.",
     .traits = kPassesVariables | kInternal,
     .infer = InferCall,
     .decompose = DecomposeCall,
     .count_outputs = CountOutputs},
};

}  // namespace
}  // namespace tapeline
