// Ops on variables.
#include "ops/expansion.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

absl::Status InferAssign(const Op& op, Types&) {
  const Tensor& variable = op.input(0);
  const Tensor& value = op.input(1);
  if (variable.dtype() == value.dtype() && Compatible(variable.shape(), value.shape())) {
    return absl::OkStatus();
  }
  return InvalidArgument("cannot assign ", ToString(value), " to a variable of ",
                         ToString(variable));
}

absl::Status InferUpdate(const Op& op, Types&) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kNumbers));
  TL_ASSIGN_OR_RETURN(const Shape shape, BroadcastAll(op.inputs));
  if (Compatible(shape, op.input(0).shape())) return absl::OkStatus();
  return InvalidArgument("cannot update a variable of ", ToString(op.input(0)), " with ",
                         ToString(op.input(1)));
}

template <OpName kCombine>
void DecomposeUpdate(Expansion& e) {
  const Expr variable = e.input(0);
  Call<"AssignVariable">(variable, Call<kCombine>(Call<"ReadVariable">(variable), e.input(1)));
}

absl::Status InferAssignSlice(const Op& op, Types&) {
  Types updated;
  return kOp<"SliceUpdate">->infer(op, updated);
}

void DecomposeAssignSlice(Expansion& e) {
  const Expr variable = e.input(0);
  const Expr value = Call<"ReadVariable">(variable);
  Call<"AssignVariable">(variable, Call<"SliceUpdate">(value, e.input(1), e.op().attrs));
}

const DefineOps kVariablesOps{
    {.signature = "NewVariable(initial, differentiable: bool = false)",
     .doc = "A new variable. If it is differentiable, its gradient flows on to `initial`.",
     .traits = kStateful | kInternal,
     .infer = LikeFirstInput<>},
    {.signature = "ReadVariable(variable: var)",
     .doc = "A snapshot of a variable's value, which later writes do not change.",
     .traits = kStateful,
     .infer = LikeFirstInput<>},
    {.signature = "AssignVariable(variable: var, value) -> ()",
     .doc = "Replaces a variable's value by one of the same dtype and shape.",
     .traits = kStateful,
     .infer = InferAssign},
    {.signature = "AssignAddVariable(variable: var, value) -> ()",
     .doc = "Adds to a variable, atomically.",
     .traits = kStateful,
     .infer = InferUpdate,
     .decompose = DecomposeUpdate<"Add">},
    {.signature = "AssignSubVariable(variable: var, value) -> ()",
     .doc = "Subtracts from a variable, atomically.",
     .traits = kStateful,
     .infer = InferUpdate,
     .decompose = DecomposeUpdate<"Sub">},
    {.signature =
         "AssignSliceVariable(variable: var, update, begin: int[], end: int[], step: int[]) -> ()",
     .doc = "Replaces a slice of a variable, atomically.",
     .traits = kStateful,
     .infer = InferAssignSlice,
     .decompose = DecomposeAssignSlice},
};

}  // namespace
}  // namespace tapeline
