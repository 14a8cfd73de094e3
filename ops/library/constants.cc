// Constants, and ops that give their inputs back.
#include "ops/expansion.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

absl::Status InferConst(const Op& op, Types& out) {
  const Tensor& value = op.attr(0).as_tensor();
  if (!value.is_dense()) return InvalidArgument("the value must be a concrete tensor");
  return Give(out, value.dtype(), value.shape());
}

absl::Status InferScalar(const Op& op, Types& out) {
  return Give(out, op.attr(1).as_dtype(), Shape());
}

absl::Status InferIdentityN(const Op& op, Types& out) {
  for (const Tensor* input : op.inputs) out.push_back(input->type());
  return absl::OkStatus();
}

absl::Status InferShape(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  return Give(out, DType::kInt64, Dims{x.has_rank() ? x.rank() : kUnknownDim});
}

absl::Status InferCustomGradient(const Op& op, Types& out) {
  for (const Tensor* value : op.inputs.last(NumOutputs(op))) out.push_back(value->type());
  return absl::OkStatus();
}

const DefineOps kConstantsOps{
    {.signature = "Const(value: tensor)",
     .doc = "A tensor that is part of the program; no gradient flows to it.",
     .alias = "constant",
     .traits = kFree,
     .infer = InferConst},
    {.signature = "Scalar(value: float, dtype: dtype)",
     .doc = "A constant of rank 0, converted as by Cast.",
     .traits = kFree,
     .infer = InferScalar},
    {.signature = "IntScalar(value: int, dtype: dtype)",
     .doc = "A constant of rank 0, converted from an int64 as by Cast.",
     .traits = kFree,
     .infer = InferScalar},
    {.signature = "Identity(x)",
     .doc = "The same elements under a new handle, which a tape tells apart from `x`.",
     .traits = kLinear | kFree,
     .infer = LikeFirstInput<>},
    {.signature = "IdentityN(xs[]) -> outputs[]",
     .doc = "Identity, for a list of tensors.",
     .traits = kLinear,
     .infer = InferIdentityN,
     .decompose = [](Expansion& e) { e.Return(e.inputs()); },
     .count_outputs = [](const Op& op) { return op.inputs.size(); }},
    {.signature = "StopGradient(x)",
     .doc = "The same elements, through which no gradient flows.",
     .traits = kFree,
     .infer = LikeFirstInput<>},
    {.signature = "Afresh(x)",
     .doc =
         "Identity, but what is computed from it is never merged with what is computed from `x`.",
     .traits = kLinear | kInternal,
     .infer = LikeFirstInput<>},
    {.signature = "Shape(x)",
     .doc = "The dimensions, as an int64 vector.",
     .traits = kFree,
     .infer = InferShape},
    {.signature = "CustomGradient(operands[], rule: opaque, count: int) -> outputs[]",
     .doc = "The last `count` operands, whose gradient with respect to the others is `rule`.",
     .traits = kInternal,
     .infer = InferCustomGradient,
     .count_outputs =
         [](const Op& op) { return std::min<size_t>(op.attr(1).as_int(), op.inputs.size()); }},
};

}  // namespace
}  // namespace tapeline
