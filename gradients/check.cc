#include "gradients/check.h"

#include <algorithm>
#include <cmath>

#include "gradients/tape.h"

namespace tapeline {
namespace {

// Balances the truncation and rounding errors of a fourth-order difference, and is short enough
// to seldom step over a kink.
constexpr double kStep = 0x1p-14;

bool IsChecked(const Tensor* tensor) { return tensor->dtype() == DType::kFloat64; }

// Values in [-1, 1] that follow no pattern that a wrong rule could share.
Expr Direction(const Expr& like, int seed) {
  const Expr index = Call<"Iota">(like.builder(), like.size(), DType::kFloat64) + (seed + 1.0);
  return Reshape(Call<"Sin">(index * index * 0.7548776662466927 + seed), like.dims());
}

Expr Dot(const Expr& a, const Expr& b) { return Call<"Sum">(a * b); }

absl::StatusOr<double> ValueOf(const Expr& scalar) {
  TL_RETURN_IF_ERROR(scalar.builder().status());
  return LoadAsDouble(scalar.dtype(), scalar.get()->view().data);
}

absl::StatusOr<TensorRef> Result(Expr expr) {
  TL_RETURN_IF_ERROR(expr.builder().status());
  return std::move(expr).Take();
}

// The gradient of a scalar function for each checked input; null for the others.
absl::StatusOr<Exprs> GradientOf(Builder& builder, const CheckedFunction& function,
                                 TensorSpan inputs) {
  const auto tape = MakeRef<Tape>(builder.context());
  TensorRefs sources;
  for (Tensor* input : inputs) {
    TL_ASSIGN_OR_RETURN(sources.emplace_back(), Result(Call<"Identity">(builder.Borrow(input))));
    if (IsChecked(input)) TL_RETURN_IF_ERROR(tape->Watch(*sources.back()));
  }
  TL_ASSIGN_OR_RETURN(const TensorRef value, function(*tape, Borrow(sources)));
  TensorRefs grads(inputs.size());
  TL_RETURN_IF_ERROR(tape->Gradient({value.get()}, {}, Borrow(sources), grads.data()));
  Exprs exprs;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (grads[i] && grads[i]->type() != inputs[i]->type()) {
      return FailedPrecondition("the gradient of input ", i, " is ", ToString(*grads[i]),
                                ", but the input is ", ToString(*inputs[i]));
    }
    exprs.emplace_back(builder, std::move(grads[i]));
  }
  return exprs;
}

// A random weighting of the function's output.
CheckedFunction Weighted(const CheckedFunction& function) {
  return [&function](Context& context, TensorSpan inputs) -> absl::StatusOr<TensorRef> {
    Builder builder(context);
    TL_ASSIGN_OR_RETURN(TensorRef output, function(context, inputs));
    if (!IsChecked(output.get())) {
      return InvalidArgument("the function must give float64, not ", ToString(*output));
    }
    const Expr value(builder, std::move(output));
    return Result(Dot(value, Direction(value, 0)));
  };
}

// A scalar function's derivative along a random direction, which is the next one to check.
CheckedFunction Derivative(const CheckedFunction& function, int seed) {
  return [function, seed](Context& context, TensorSpan inputs) -> absl::StatusOr<TensorRef> {
    Builder builder(context);
    TL_ASSIGN_OR_RETURN(const Exprs grads, GradientOf(builder, function, inputs));
    Expr total = builder.Scalar(0, DType::kFloat64);
    int next_seed = seed;
    for (const Expr& grad : grads) {
      if (grad) total = total + Dot(grad, Direction(grad, next_seed++));
    }
    return Result(std::move(total));
  };
}

absl::Status CheckInput(Builder& builder, const CheckedFunction& function, TensorSpan inputs,
                        size_t index, const Expr& grad, int order, double tolerance) {
  const Expr x = builder.Borrow(inputs[index]);
  const Expr direction = Direction(x, 7 * order + static_cast<int>(index));
  double numeric = 0;
  double magnitude = 0;
  for (const auto& [steps, weight] : {std::pair(1, 8), {-1, -8}, {2, -1}, {-2, 1}}) {
    TL_ASSIGN_OR_RETURN(const TensorRef moved, Result(x + direction * (steps * kStep)));
    TensorPointers operands(inputs.begin(), inputs.end());
    operands[index] = moved.get();
    TL_ASSIGN_OR_RETURN(TensorRef output, function(builder.context(), operands));
    TL_ASSIGN_OR_RETURN(const double value, ValueOf(Expr(builder, std::move(output))));
    numeric += weight * value / (12 * kStep);
    magnitude = std::max(magnitude, std::abs(value));
  }
  TL_ASSIGN_OR_RETURN(const double analytic, ValueOf(grad ? Dot(grad, direction) : x.Like(0)));
  // What rounding alone can do to the difference, in the function and in its terms of size 1.
  const double noise = 64 * 0x1p-53 * (1 + magnitude) / kStep;
  const double scale = std::max(std::abs(analytic), std::abs(numeric));
  if (std::isfinite(scale) && std::abs(analytic - numeric) <= tolerance * scale + noise) {
    return absl::OkStatus();
  }
  return FailedPrecondition("the derivative of order ", order, " for input ", index, " is ",
                            analytic, " by the tape, but ", numeric,
                            " by finite differences (off by ", std::abs(analytic - numeric), ")");
}

}  // namespace

absl::Status CheckGradient(Context& context, const CheckedFunction& function, TensorSpan inputs,
                           int order, double tolerance) {
  if (std::ranges::none_of(inputs, IsChecked)) {
    return InvalidArgument("there is no float64 input to check");
  }
  Builder builder(context);
  CheckedFunction scalar = Weighted(function);
  for (int level = 1; level <= order; ++level) {
    TL_ASSIGN_OR_RETURN(const Exprs grads, GradientOf(builder, scalar, inputs));
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!IsChecked(inputs[i])) continue;
      TL_RETURN_IF_ERROR(CheckInput(builder, scalar, inputs, i, grads[i], level, tolerance));
    }
    scalar = Derivative(scalar, 100 * level);
  }
  return absl::OkStatus();
}

}  // namespace tapeline
