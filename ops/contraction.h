// Sums of products over labelled axes, which is what Einsum, Tensordot and Vecdot all are.
#pragma once

#include "core/op.h"
#include "ops/expr.h"

namespace tapeline {

// A label for each axis. Axes with the same label run together, and one of size 1 broadcasts.
using Labels = Dims;

struct Contraction {
  absl::InlinedVector<Labels, 2> inputs;
  Labels output;  // Has no label twice. The labels that it lacks are summed over.
};

// The shape of the result. The operands' ranks match their labels, and dimensions may be unknown.
absl::StatusOr<Shape> ContractedShape(const Contraction& contraction, TensorSpan operands);

// Computes the result as a series of matrix products, the smallest first.
Expr Contract(const Contraction& contraction, const Exprs& operands);

}  // namespace tapeline
