// Rows of a few elements would leave most lanes idle. This rewrites such a kernel to have one
// position for each row, with the row's elements as separate values, so lanes run across rows.
#pragma once

#include "backends/mlir/fusion/kernel.h"

namespace tapeline::compiler {

// Gives `kernel` back if it would gain nothing.
Kernel UnrollShortRows(Kernel kernel);

}  // namespace tapeline::compiler
