// Softmax, its logarithm, and the cross-entropy loss.

#include "ops/axes.h"
#include "ops/expansion.h"
#include "ops/math.h"

namespace tapeline {
namespace {

// The shift changes no result, so no gradient passes through it.
Expr LessItsMax(const Expr& x, const Dims& axes) {
  return x - Call<"StopGradient">(Call<"Max">(x, axes, true));
}

Dims AxisList(Expansion& e) { return {e.attr(0).as_int()}; }

void ExpandSoftmax(Expansion& e) {
  const Expr weights = Exp(LessItsMax(Widen(e.input(0)), AxisList(e)));
  e.Return(Cast(weights * (1.0 / Call<"Sum">(weights, AxisList(e), true)), e.input(0).dtype()));
}

void ExpandLogSoftmax(Expansion& e) {
  const Expr shifted = LessItsMax(Widen(e.input(0)), AxisList(e));
  e.Return(Cast(shifted - Log(Call<"Sum">(Exp(shifted), AxisList(e), true)), e.input(0).dtype()));
}

absl::Status InferSoftmaxGrad(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kFloats));
  if (!Compatible(op.input(0).shape(), op.input(1).shape())) {
    return InvalidArgument(ToString(op.input(0)), " and ", ToString(op.input(1)),
                           " must have one shape");
  }
  return AlongAxes<kFloats>(op, out);
}

void ExpandSoftmaxGrad(Expansion& e) {
  const Expr y = Widen(e.input(0));
  const Expr g = Widen(e.input(1));
  e.Return(Cast(y * (g - Call<"Sum">(g * y, AxisList(e), true)), e.input(0).dtype()));
}

void ExpandLogSoftmaxGrad(Expansion& e) {
  const Expr y = Widen(e.input(0));
  const Expr g = Widen(e.input(1));
  e.Return(Cast(g - Exp(y) * Call<"Sum">(g, AxisList(e), true), e.input(0).dtype()));
}

absl::Status InferCrossEntropy(const Op& op, Types& out) {
  const Tensor& logits = op.input(0);
  const Tensor& targets = op.input(1);
  const bool has_labels = IsInteger(targets.dtype());
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs.first(has_labels ? 1 : 2), kFloats));
  if (logits.rank() == 0) return InvalidArgument("the logits need an axis of classes");
  Shape rows = logits.shape();
  if (rows.has_rank) rows.dims.pop_back();
  const Shape expected = has_labels ? rows : logits.shape();
  if (!Compatible(targets.shape(), expected)) {
    return InvalidArgument("logits ", ToString(logits), " need ",
                           has_labels ? "labels" : "probabilities", " of shape ",
                           ToString(expected), ", not ", ToString(targets.shape()));
  }
  return Give(out, logits.dtype(), std::move(rows));
}

void ExpandCrossEntropy(Expansion& e) {
  const Expr targets = e.input(1);
  const Expr log_p = Call<"LogSoftmax">(Widen(e.input(0)));
  // A masked class with no weight must not turn the loss into NaN.
  const Expr terms = IsInteger(targets.dtype())
                         ? Select(IndexMask(targets, log_p.dim(-1)), log_p, 0.0)
                         : MulNoNan(log_p, Widen(targets));
  e.Return(Cast(0.0 - Call<"Sum">(terms, Dims{-1}), e.input(0).dtype()));
}

absl::Status InferCrossEntropyGrad(const Op& op, Types& out) {
  Types loss;
  TL_RETURN_IF_ERROR(InferCrossEntropy(op, loss));
  const Tensor& g = op.input(2);
  if (g.dtype() != loss[0].dtype || !Compatible(g.shape(), loss[0].shape)) {
    return InvalidArgument("g must be ", ToString(loss[0]), ", not ", ToString(g));
  }
  return LikeFirstInput(op, out);
}

void ExpandCrossEntropyGrad(Expansion& e) {
  const Expr p = Call<"Softmax">(Widen(e.input(0)));
  const Expr targets = Widen(e.input(1));
  const Expr slope = IsInteger(targets.dtype())
                         ? Select(IndexMask(targets, p.dim(-1)), p - 1.0, p)
                         : p * Call<"Sum">(targets, Dims{-1}, true) - targets;
  e.Return(Cast(slope * Call<"ExpandDims">(Widen(e.input(2)), Dims{-1}), e.input(0).dtype()));
}

const DefineOps kSoftmaxOps{
    {.signature = "Softmax(x, axis: int = -1)",
     .doc = "exp(x), scaled to add up to 1 along the axis. -Inf masks an element.",
     .infer = AlongAxes<kFloats>,
     .decompose = ExpandSoftmax},
    {.signature = "LogSoftmax(x, axis: int = -1)",
     .doc = "The logarithm of Softmax, accurate where that would underflow.",
     .infer = AlongAxes<kFloats>,
     .decompose = ExpandLogSoftmax},
    {.signature = "CrossEntropy(logits, targets)",
     .doc = "The loss of each row of logits, whose last axis holds the classes. Targets are "
            "integer labels, one for each row, or probabilities shaped like the logits.",
     .traits = kCanFail,
     .infer = InferCrossEntropy,
     .decompose = ExpandCrossEntropy},
    {.signature = "SoftmaxGrad(y, g, axis: int = -1)",
     .doc = "The gradient of Softmax's input, given its result and that result's gradient.",
     .traits = kInternal,
     .infer = InferSoftmaxGrad,
     .decompose = ExpandSoftmaxGrad},
    {.signature = "LogSoftmaxGrad(y, g, axis: int = -1)",
     .doc = "The gradient of LogSoftmax's input, given its result and that result's gradient.",
     .traits = kInternal,
     .infer = InferSoftmaxGrad,
     .decompose = ExpandLogSoftmaxGrad},
    {.signature = "CrossEntropyGrad(logits, targets, g)",
     .doc = "The gradient of CrossEntropy's logits, given that of its losses.",
     .traits = kInternal | kCanFail,
     .infer = InferCrossEntropyGrad,
     .decompose = ExpandCrossEntropyGrad},
};

}  // namespace
}  // namespace tapeline
