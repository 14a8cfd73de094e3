// The layouts of the ops that only rearrange a tensor.
#pragma once

#include <optional>

#include "backends/mlir/fusion/layout.h"
#include "mlir-c/IR.h"

namespace tapeline::compiler {

// The elements that a slice takes along each axis.
struct Window {
  Shape begin;
  Shape sizes;
  Shape steps;
};

// For an op with the attributes of Slice, on a tensor of this shape.
Window WindowOf(MlirOperation op, const Shape& shape);

Shape PermutationOf(MlirOperation transpose);

// The map from the result's positions to the operand's, if `op` is a view.
std::optional<Layout> ViewLayout(MlirOperation op);

}  // namespace tapeline::compiler
