// Checking a function's gradients against finite differences.
#pragma once

#include <functional>

#include "core/context.h"

namespace tapeline {

using CheckedFunction = std::function<absl::StatusOr<TensorRef>(Context&, TensorSpan inputs)>;

// Compares the tape's derivatives at the float64 inputs with central differences, at each order up
// to `order`. `context` gives concrete tensors.
absl::Status CheckGradient(Context& context, const CheckedFunction& function, TensorSpan inputs,
                           int order, double tolerance);

}  // namespace tapeline
