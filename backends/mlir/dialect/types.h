// Translates between the library's dtypes, MLIR's types and the compiler's own.
#pragma once

#include <cstdint>

#include "backends/mlir/emit/element.h"
#include "backends/mlir/fusion/layout.h"
#include "mlir-c/IR.h"
#include "tapeline/tensor.h"

namespace tapeline::compiler {

tl_dtype DtypeOf(Element element);
MlirType ElementType(MlirContext context, tl_dtype dtype);
// Dimensions and rank may be unknown.
MlirType TensorType(MlirContext context, tl_dtype dtype, const int64_t* dims, int32_t rank);
// The type of a tensor or of a variable's handle.
MlirType TypeOf(MlirContext context, tl_tensor* tensor);

// These are for values of known shape.
Element ElementOf(MlirValue value);
Shape ShapeOf(MlirValue value);
inline bool IsEmpty(MlirValue value) { return ElementCount(ShapeOf(value)) == 0; }

}  // namespace tapeline::compiler
