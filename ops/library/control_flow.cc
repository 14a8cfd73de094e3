// Branches, loops and checkpoints. Their functions take every operand, and capture nothing.
#include "ops/control_flow.h"

#include <algorithm>

#include "ops/rewrite.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

const Function& FunctionOf(const Op& op, int attr) { return op.attr(attr).as_function(); }

template <int kAttr>
size_t CountOutputs(const Op& op) {
  return FunctionOf(op, kAttr).outputs().size();
}

absl::Status CheckPredicate(const Tensor& predicate) {
  if (predicate.dtype() == DType::kBool && predicate.rank() <= 0) return absl::OkStatus();
  return InvalidArgument("the condition must be a bool scalar, not ", ToString(predicate));
}

// What is known of a shape that is one or the other.
Shape Either(const Shape& a, const Shape& b) {
  if (a.rank() != b.rank()) return Shape::Unknown();
  Shape shape = a;
  for (size_t i = 0; i < shape.dims.size(); ++i) {
    if (shape.dims[i] != b.dims[i]) shape.dims[i] = kUnknownDim;
  }
  return shape;
}

absl::Status InferIf(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckPredicate(op.input(0)));
  const TensorSpan first = FunctionOf(op, kIfTrue).outputs();
  const TensorSpan second = FunctionOf(op, kIfFalse).outputs();
  if (first.size() != second.size()) {
    return InvalidArgument("one branch has ", first.size(), " outputs, and the other ",
                           second.size());
  }
  for (size_t i = 0; i < first.size(); ++i) {
    if (first[i]->dtype() != second[i]->dtype() ||
        !Compatible(first[i]->shape(), second[i]->shape())) {
      return InvalidArgument("output ", i, " is ", ToString(*first[i]), " in one branch, and ",
                             ToString(*second[i]), " in the other");
    }
    out.push_back({first[i]->dtype(), Either(first[i]->shape(), second[i]->shape())});
  }
  TL_RETURN_IF_ERROR(FunctionOf(op, kIfTrue).CheckInputs(op.inputs.subspan(1)));
  return FunctionOf(op, kIfFalse).CheckInputs(op.inputs.subspan(1));
}

absl::Status InferCarries(TensorSpan carries, const Function& body, Types& out) {
  if (body.outputs().size() < carries.size()) {
    return InvalidArgument("the body has ", body.outputs().size(), " outputs for ", carries.size(),
                           " carries");
  }
  for (size_t i = 0; i < carries.size(); ++i) {
    const Tensor& next = *body.outputs()[i];
    if (carries[i]->is_variable() || next.dtype() != carries[i]->dtype() ||
        !Compatible(next.shape(), carries[i]->shape())) {
      return InvalidArgument("carry ", i, " starts as ", ToString(*carries[i]),
                             ", but the body gives ", ToString(next));
    }
    out.push_back(carries[i]->type());
  }
  return absl::OkStatus();
}

absl::Status CheckCounts(const Op& op, int64_t num_carries, int64_t num_xs) {
  if (num_carries >= 0 && num_xs >= 0 && num_carries <= std::ssize(op.inputs) - num_xs)
    return absl::OkStatus();
  return InvalidArgument("there are only ", op.inputs.size(), " operands");
}

absl::Status InferWhile(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckCounts(op, op.attr(kWhileCarries).as_int(), 0));
  const Function& condition = FunctionOf(op, kWhileCondition);
  const Function& body = FunctionOf(op, kWhileBody);
  if (condition.outputs().size() != 1) {
    return InvalidArgument("the condition must have one output, not ", condition.outputs().size());
  }
  TL_RETURN_IF_ERROR(CheckPredicate(*condition.outputs()[0]));
  TL_RETURN_IF_ERROR(InferCarries(LoopOperands(op).carries, body, out));
  if (out.size() != body.outputs().size()) {
    return InvalidArgument("the body has ", body.outputs().size(), " outputs for ", out.size(),
                           " carries");
  }
  TL_RETURN_IF_ERROR(condition.CheckInputs(op.inputs));
  return body.CheckInputs(op.inputs);
}

absl::Status InferScan(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckCounts(op, op.attr(kScanCarries).as_int(), op.attr(kScanXs).as_int()));
  const Function& body = FunctionOf(op, kScanBody);
  const LoopOperands operands(op);
  if (op.attr(kScanLength).as_int() < 0 && operands.xs.empty() &&
      (operands.invariants.empty() || op.inputs.back()->is_variable() ||
       op.inputs.back()->type() != TensorType{DType::kInt64, Shape()})) {
    return InvalidArgument("with no length and no xs, the last operand must be an int64 scalar");
  }
  const int64_t length = ScanLength(op);
  TensorRefs slices;
  TensorPointers inputs(op.inputs.begin(), op.inputs.end());
  for (const Tensor* x : operands.xs) {
    if (x->rank() == 0 || x->is_variable())
      return InvalidArgument("cannot scan a scalar or a variable");
    if (x->has_rank() && !Compatible(x->dim(0), length)) {
      return InvalidArgument("the length is ", length, ", but one of the xs is ", ToString(*x));
    }
    slices.push_back(Placeholder(SliceType(*x)));
    inputs[operands.carries.size() + slices.size() - 1] = slices.back().get();
  }
  TL_RETURN_IF_ERROR(InferCarries(operands.carries, body, out));
  for (const Tensor* y : body.outputs().subspan(out.size())) out.push_back(StackType(*y, length));
  return body.CheckInputs(inputs);
}

const DefineOps kControlFlowOps{
    {.signature = "If(predicate, operands[], if_true: function, if_false: function) -> outputs[]",
     .doc = "Runs one of two functions.",
     .traits = kPassesVariables | kInternal,
     .infer = InferIf,
     .count_outputs = CountOutputs<kIfTrue>},
    {.signature =
         "While(operands[], condition: function, body: function, num_carries: int) -> carries[]",
     .doc = "Replaces the first operands by the body's outputs while the condition holds.",
     .traits = kPassesVariables | kInternal,
     .infer = InferWhile,
     .count_outputs = CountOutputs<kWhileBody>},
    {.signature = "Scan(operands[], body: function, num_carries: int, num_xs: int, length: int, "
                  "reverse: bool) -> outputs[]",
     .doc =
         "Runs the body on the carries, on each slice of the xs, and on the other operands. Gives "
         "the last carries, and a stack of each other output.",
     .traits = kPassesVariables | kInternal,
     .infer = InferScan,
     .count_outputs = CountOutputs<kScanBody>},
};

}  // namespace
}  // namespace tapeline
