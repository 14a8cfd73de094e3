// One tile of a matrix product, computed in registers for the rest of the kernel to use.
#pragma once

#include "backends/mlir/emit/pack.h"
#include "backends/mlir/fusion/kernel.h"

namespace tapeline::compiler {

// `left` has the address of each row's first factor, and `right` that of each vector's.
Values MultiplyTile(const LaneContext& context, const Instruction& product, const Values& left,
                    const Values& right);

}  // namespace tapeline::compiler
