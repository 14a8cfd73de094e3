// Differentiating an op before its shapes are known. The gradient is traced as one composite op,
// Vjp, whose decomposition runs a tape once they are.
#pragma once

#include "gradients/tape.h"

namespace tapeline {

GradientRule DeferredRule(const Tape& tape);

// Sends the gradient of `function` at the forward op's inputs, as a Vjp op. `registry` may be null.
void ApplyVjp(const Function& function, const Ref<const GradientRegistry>& registry,
              const Forward& f, const Exprs& output_grads, Exprs& input_grads);

}  // namespace tapeline
