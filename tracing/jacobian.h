// Jacobians and Hessians, from the tape, forward mode and batching.
#pragma once

#include "gradients/check.h"
#include "gradients/tape.h"

namespace tapeline {

// Each result has the target's shape and then its source's; it is null if there is no dependence.
// The tape's backward pass runs once, on a batch of seeds.
absl::StatusOr<TensorRefs> Jacobian(Tape& tape, Tensor& target, TensorSpan sources);

// The Hessian of the sum of the function's output, times `vectors`: one result for each input.
absl::StatusOr<TensorRefs> HessianVectorProduct(Context& context, const CheckedFunction& function,
                                                TensorSpan inputs, TensorSpan vectors);

// Block (i, j) is at i * inputs.size() + j, and has the shape of input i and then that of input j.
absl::StatusOr<TensorRefs> Hessian(Context& context, const CheckedFunction& function,
                                   TensorSpan inputs);

}  // namespace tapeline
