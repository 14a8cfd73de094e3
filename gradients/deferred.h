// Gradients that are put off: one is traced as a single composite op, Vjp, whose decomposition runs
// a tape over a function. That serves ops whose shapes are not yet known, and recomputation.
#pragma once

#include "core/function.h"
#include "gradients/tape.h"

namespace tapeline {

// The rule for an op whose own rule, or decomposition, needs static shapes.
GradientRule DeferredRule(const Tape& tape);

// A function of one op, with the forward op's attributes and operand types.
absl::StatusOr<FunctionRef> TraceOneOp(const OpDef& def, const Forward& f);

// The operands and attributes of a Vjp for the forward op's inputs from `first` on.
class VjpCall {
 public:
  // `registry` may be null.
  VjpCall(Builder& target, const Forward& f, size_t first, const Exprs& output_grads,
          Ref<const GradientRegistry> registry);

  // `def` is Vjp or LoopVjp.
  Exprs Send(const OpDef& def, const Function& function) const;
  // The Vjp as a function of the inputs and then the seeds.
  absl::StatusOr<FunctionRef> AsFunction(const Function& function) const;
  // Puts its results in their places.
  void Scatter(const Forward& f, const Exprs& results, Exprs& input_grads) const;

  Builder& builder;
  Exprs inputs;
  Exprs seeds;

 private:
  std::vector<Attr> Attrs(const Function& function) const;
  TensorPointers Operands() const;

  size_t first_;
  Dims targets_;
  Dims sources_;
  Ref<const GradientRegistry> registry_;
};

}  // namespace tapeline
