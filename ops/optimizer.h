// Optimisers: variables, and the ops that update them. They work in any context, and all that
// changes from step to step is a variable, so one trace serves a whole training run.
#pragma once

#include <variant>
#include <vector>

#include "ops/expr.h"

namespace tapeline {

struct SgdSettings {
  double momentum;
  bool nesterov;
  double weight_decay;  // added to the gradient
};

struct AdamSettings {
  double beta1;
  double beta2;
  double epsilon;
  double weight_decay;  // applied to the parameter itself, as in AdamW
};

class Optimizer final : public Object {
 public:
  using Settings = std::variant<SgdSettings, AdamSettings>;

  static absl::StatusOr<Ref<Optimizer>> Make(Context& context, TensorSpan parameters,
                                             double learning_rate, const Settings& settings);

  // A parameter whose gradient is null is left alone. No tape records the step.
  absl::Status Step(Context& context, TensorSpan gradients) const;

  Tensor* learning_rate() const { return state_[0].get(); }
  Tensor* step_count() const { return state_[1].get(); }
  // Those two, and then what is kept for each parameter.
  absl::Span<const TensorRef> state() const { return state_; }

 private:
  explicit Optimizer(const Settings& settings) : settings_(settings) {}

  size_t SlotsPerParameter() const;
  // A parameter's variable, followed by those of its state.
  Exprs VariablesOf(Builder& builder, size_t index) const;
  absl::Status CheckGradients(TensorSpan gradients) const;
  void Apply(const SgdSettings& sgd, const Exprs& gradients, const Expr& rate,
             const Expr& step) const;
  void Apply(const AdamSettings& adam, const Exprs& gradients, const Expr& rate,
             const Expr& step) const;

  Settings settings_;
  std::vector<TensorRef> parameters_;
  std::vector<TensorRef> state_;
};

// Scales `tensors` alike, so that their joint Euclidean norm is at most `max_norm`. Null ones stay
// null. `out` takes them, and then the norm that they had.
absl::Status ClipByGlobalNorm(Context& context, TensorSpan tensors, double max_norm,
                              TensorRef* out);

}  // namespace tapeline
