#include "backends/mlir/dialect/types.h"

#include <algorithm>
#include <array>

#include "backends/mlir/dialect/dialect.h"
#include "mlir-c/BuiltinAttributes.h"
#include "mlir-c/BuiltinTypes.h"
#include "tapeline/variable.h"

namespace tapeline::compiler {
namespace {

// In the order of the dtypes' numbers, from TL_BOOL.
constexpr std::array<Element, TL_FLOAT64> kElements = {{
    kBoolean,
    {Element::kSigned, 1},
    {Element::kSigned, 2},
    {Element::kSigned, 4},
    {Element::kSigned, 8},
    {Element::kUnsigned, 1},
    {Element::kUnsigned, 2},
    {Element::kUnsigned, 4},
    {Element::kUnsigned, 8},
    {Element::kFloat, 2},
    {Element::kBrainFloat, 2},
    kFloat32,
    kFloat64,
}};

}  // namespace

tl_dtype DtypeOf(Element element) {
  return TL_BOOL + static_cast<tl_dtype>(std::ranges::find(kElements, element) - kElements.begin());
}

MlirType ElementType(MlirContext context, tl_dtype dtype) {
  if (dtype < TL_BOOL || dtype > TL_FLOAT64) return mlirNoneTypeGet(context);
  const Element element = kElements[dtype - TL_BOOL];
  if (element == kBoolean) return mlirIntegerTypeGet(context, 1);
  if (element.kind == Element::kSigned) return mlirIntegerTypeGet(context, element.bits());
  if (element.is_integer()) return mlirIntegerTypeUnsignedGet(context, element.bits());
  if (element.kind == Element::kBrainFloat) return mlirBF16TypeGet(context);
  if (element.is_half()) return mlirF16TypeGet(context);
  return element == kFloat32 ? mlirF32TypeGet(context) : mlirF64TypeGet(context);
}

MlirType TensorType(MlirContext context, tl_dtype dtype, const int64_t* dims, int32_t rank) {
  const MlirType element = ElementType(context, dtype);
  if (rank == TL_UNKNOWN_RANK) return mlirUnrankedTensorTypeGet(element);
  Shape shape(dims, dims + rank);
  std::ranges::replace(shape, int64_t{TL_UNKNOWN_DIM}, mlirShapedTypeGetDynamicSize());
  return mlirRankedTensorTypeGet(rank, shape.data(), element, mlirAttributeGetNull());
}

MlirType TypeOf(MlirContext context, tl_tensor* tensor) {
  const MlirType type =
      TensorType(context, tl_tensor_dtype(tensor), tl_tensor_dims(tensor), tl_tensor_rank(tensor));
  return tl_tensor_variable(tensor) == nullptr ? type : VariableType(type);
}

Element ElementOf(MlirValue value) {
  const MlirType type = mlirShapedTypeGetElementType(mlirValueGetType(value));
  if (mlirTypeIsAFloat(type)) {
    return {mlirTypeIsABF16(type) ? Element::kBrainFloat : Element::kFloat,
            static_cast<uint8_t>(mlirFloatTypeGetWidth(type) / 8)};
  }
  const auto bytes = static_cast<uint8_t>(mlirIntegerTypeGetWidth(type) / 8);
  if (bytes == 0) return kBoolean;
  return {mlirIntegerTypeIsUnsigned(type) ? Element::kUnsigned : Element::kSigned, bytes};
}

Shape ShapeOf(MlirValue value) {
  const MlirType type = mlirValueGetType(value);
  Shape shape(mlirShapedTypeGetRank(type));
  for (intptr_t i = 0; i < std::ssize(shape); ++i) shape[i] = mlirShapedTypeGetDimSize(type, i);
  return shape;
}

}  // namespace tapeline::compiler
