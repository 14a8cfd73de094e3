// Chooses between a composite op's eager kernel and its primitives.
#pragma once

#include "tapeline/operation.h"

namespace tapeline::compiler {

bool WantsDecomposed(const tl_op* op);

}  // namespace tapeline::compiler
