// The rule of a CustomGradient as a function, which unlike the host's callback can be saved.
//
// The function takes the op's operands, and then the gradient of each of its results. It gives a
// gradient for each operand before the values, or an integer where there is none.
#pragma once

#include "core/function.h"

namespace tapeline {

// Runs the host's rule once, on symbols.
absl::StatusOr<FunctionRef> RuleAsFunction(const Op& custom_gradient);

// The attribute that stands for such a function.
Attr RuleFromFunction(FunctionRef function);

}  // namespace tapeline
