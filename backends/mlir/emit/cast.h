// Conversions between element types in generated code, with the eager kernels' results.
#pragma once

#include "backends/mlir/emit/pack.h"

namespace tapeline::compiler {

// A 16-bit float as float32, and anything else as it is.
Pack Widen(const Pack& x);

// Integers wrap. Floats saturate into integers, and NaN becomes 0.
Pack Cast(const Pack& x, Element to);

}  // namespace tapeline::compiler
