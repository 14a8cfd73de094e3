#include "ops/optimizer.h"

#include <algorithm>
#include <cmath>

#include "ops/dispatch.h"
#include "ops/math.h"

namespace tapeline {
namespace {

absl::Status CheckNotNegative(const char* name, double value) {
  if (value >= 0 && std::isfinite(value)) return absl::OkStatus();
  return InvalidArgument(name, " must be finite and not negative, but it is ", value);
}

absl::Status CheckFraction(const char* name, double value) {
  if (value >= 0 && value < 1) return absl::OkStatus();
  return InvalidArgument(name, " must be in [0, 1), but it is ", value);
}

absl::Status Check(const SgdSettings& sgd) {
  TL_RETURN_IF_ERROR(CheckNotNegative("momentum", sgd.momentum));
  return CheckNotNegative("weight_decay", sgd.weight_decay);
}

absl::Status Check(const AdamSettings& adam) {
  TL_RETURN_IF_ERROR(CheckFraction("beta1", adam.beta1));
  TL_RETURN_IF_ERROR(CheckFraction("beta2", adam.beta2));
  TL_RETURN_IF_ERROR(CheckNotNegative("epsilon", adam.epsilon));
  return CheckNotNegative("weight_decay", adam.weight_decay);
}

absl::Status CheckParameters(TensorSpan parameters) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Tensor& parameter = *parameters[i];
    if (!parameter.is_variable() || !IsFloat(parameter.dtype()) || !parameter.is_static()) {
      return InvalidArgument("parameter ", i,
                             " must be a float variable of known shape, but it is ",
                             ToString(parameter));
    }
  }
  std::vector<Tensor*> sorted(parameters.begin(), parameters.end());
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) == sorted.end()) return absl::OkStatus();
  return InvalidArgument("a variable is among the parameters twice");
}

DType SharedScalarDType(TensorSpan tensors) {
  const auto is_double = [](const Tensor* t) { return t && t->dtype() == DType::kFloat64; };
  return std::ranges::any_of(tensors, is_double) ? DType::kFloat64 : DType::kFloat32;
}

Expr ScalarFor(const Expr& scalar, const Expr& tensor) {
  return Cast(scalar, ComputeDType(tensor.dtype()));
}

// Null for a null tensor, and the value of a variable.
Exprs ValuesOf(Builder& builder, TensorSpan tensors) {
  Exprs values = builder.Borrow(tensors);
  for (Expr& value : values) {
    if (value && value.get()->is_variable()) value = Call<"ReadVariable">(value);
  }
  return values;
}

}  // namespace

absl::StatusOr<Ref<Optimizer>> Optimizer::Make(Context& context, TensorSpan parameters,
                                               double learning_rate, const Settings& settings) {
  TL_RETURN_IF_ERROR(CheckParameters(parameters));
  TL_RETURN_IF_ERROR(CheckNotNegative("learning_rate", learning_rate));
  TL_RETURN_IF_ERROR(std::visit([](const auto& rule) { return Check(rule); }, settings));
  auto optimizer = Ref<Optimizer>::Adopt(new Optimizer(settings));
  Builder builder(context);
  const auto keep = [&](const Expr& initial) {
    optimizer->state_.push_back(Call<"NewVariable">(initial).Take());
  };
  keep(builder.Scalar(learning_rate, SharedScalarDType(parameters)));
  keep(builder.IntScalar(0, DType::kInt64));
  for (Tensor* parameter : parameters) {
    optimizer->parameters_.push_back(Share(parameter));
    for (size_t slot = 0; slot < optimizer->SlotsPerParameter(); ++slot) {
      keep(builder.Full(parameter->dims(), 0, ComputeDType(parameter->dtype())));
    }
  }
  TL_RETURN_IF_ERROR(builder.status());
  return optimizer;
}

size_t Optimizer::SlotsPerParameter() const {
  const auto* sgd = std::get_if<SgdSettings>(&settings_);
  if (!sgd) return 2;
  return sgd->momentum == 0 ? 0 : 1;
}

Exprs Optimizer::VariablesOf(Builder& builder, size_t index) const {
  Exprs variables = {builder.Borrow(parameters_[index].get())};
  const size_t slots = SlotsPerParameter();
  for (const TensorRef& slot : state().subspan(2 + index * slots, slots)) {
    variables.push_back(builder.Borrow(slot.get()));
  }
  return variables;
}

absl::Status Optimizer::CheckGradients(TensorSpan gradients) const {
  if (gradients.size() != parameters_.size()) {
    return InvalidArgument("the optimizer has ", parameters_.size(), " parameters, but was given ",
                           gradients.size(), " gradients");
  }
  for (size_t i = 0; i < gradients.size(); ++i) {
    const Tensor* gradient = gradients[i];
    const Tensor& parameter = *parameters_[i];
    if (gradient && (gradient->dtype() != parameter.dtype() ||
                     !Compatible(gradient->shape(), parameter.shape()))) {
      return InvalidArgument("gradient ", i, " is ", ToString(*gradient), ", but its parameter is ",
                             ToString(parameter));
    }
  }
  return absl::OkStatus();
}

absl::Status Optimizer::Step(Context& context, TensorSpan gradients) const {
  TL_RETURN_IF_ERROR(CheckGradients(gradients));
  const auto unrecorded = MakeRef<NoGrad>(context);
  Builder builder(*unrecorded);
  const Expr counter = builder.Borrow(step_count());
  const Expr step = Call<"ReadVariable">(counter) + builder.IntScalar(1, DType::kInt64);
  const Expr rate = Call<"ReadVariable">(builder.Borrow(learning_rate()));
  const Exprs values = ValuesOf(builder, gradients);
  std::visit([&](const auto& rule) { Apply(rule, values, rate, step); }, settings_);
  Call<"AssignVariable">(counter, step);
  return builder.status();
}

void Optimizer::Apply(const SgdSettings& sgd, const Exprs& gradients, const Expr& rate,
                      const Expr& /*step*/) const {
  for (size_t i = 0; i < gradients.size(); ++i) {
    const Expr& g = gradients[i];
    if (!g) continue;
    const Exprs variables = VariablesOf(rate.builder(), i);
    if (sgd.momentum != 0) {
      Call<"ApplyMomentum">(variables, g, ScalarFor(rate, g), sgd.momentum, sgd.nesterov,
                            sgd.weight_decay);
      continue;
    }
    Expr slope = Widen(g);
    if (sgd.weight_decay != 0) {
      slope = slope + Widen(Call<"ReadVariable">(variables[0])) * sgd.weight_decay;
    }
    Call<"AssignSubVariable">(variables[0], Cast(slope * ScalarFor(rate, g), g.dtype()));
  }
}

void Optimizer::Apply(const AdamSettings& adam, const Exprs& gradients, const Expr& rate,
                      const Expr& step) const {
  const Expr t = Cast(step, rate.dtype());
  // 1 - beta^t, which would cancel if it were computed as written.
  const auto correction = [&](double beta) { return -Expm1(t * std::log(beta)); };
  const Expr step_size = rate / correction(adam.beta1);
  const Expr scale = Rsqrt(correction(adam.beta2));
  const Expr decay = adam.weight_decay == 0 ? rate.Like(0) : rate * adam.weight_decay;
  for (size_t i = 0; i < gradients.size(); ++i) {
    const Expr& g = gradients[i];
    if (!g) continue;
    Call<"ApplyAdam">(VariablesOf(rate.builder(), i), g, ScalarFor(step_size, g),
                      ScalarFor(scale, g), ScalarFor(decay, g), adam.beta1, adam.beta2,
                      adam.epsilon);
  }
}

absl::Status ClipByGlobalNorm(Context& context, TensorSpan tensors, double max_norm,
                              TensorRef* out) {
  if (!(max_norm > 0)) return InvalidArgument("max_norm must be positive, but it is ", max_norm);
  Builder builder(context);
  const Exprs values = ValuesOf(builder, tensors);
  Expr squares = builder.Scalar(0, SharedScalarDType(tensors));
  for (const Expr& x : values) {
    if (!x) continue;
    if (!IsFloat(x.dtype()))
      return InvalidArgument("cannot clip ", ToString(*x.get()), ": it is not a float");
    squares = squares + Cast(Call<"Sum">(Call<"Square">(Widen(x)), Attr()), squares.dtype());
  }
  const Expr norm = Sqrt(squares);
  const Expr factor = Minimum(max_norm / norm, norm.Like(1));
  for (const Expr& x : values) {
    *out++ = x ? Cast(Widen(x) * ScalarFor(factor, x), x.dtype()).Take() : nullptr;
  }
  *out = Expr(norm).Take();
  return builder.status();
}

}  // namespace tapeline
