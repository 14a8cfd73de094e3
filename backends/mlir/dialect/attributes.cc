#include "backends/mlir/dialect/attributes.h"

#include <vector>

#include "backends/mlir/dialect/handles.h"
#include "backends/mlir/dialect/library.h"
#include "backends/mlir/dialect/types.h"
#include "mlir-c/BuiltinAttributes.h"
#include "mlir-c/BuiltinTypes.h"

namespace tapeline::compiler {
namespace {

// A larger tensor is shown by its type. The op's copy of its attributes still has the elements.
constexpr int64_t kMostElementsShown = 4096;

absl::StatusOr<MlirAttribute> TensorToMlir(MlirContext context, tl_tensor* tensor) {
  const MlirType type = TypeOf(context, tensor);
  const int64_t count = tl_tensor_size(tensor);
  if (!tl_tensor_is_concrete(tensor) || count > kMostElementsShown) return mlirTypeAttrGet(type);
  std::vector<uint8_t> bytes(count * tl_dtype_size(tl_tensor_dtype(tensor)));
  if (count > 0) TL_RETURN_IF_ERROR(Check(tl_tensor_read(tensor, bytes.data(), bytes.size())));
  if (tl_tensor_dtype(tensor) != TL_BOOL) {
    return mlirDenseElementsAttrRawBufferGet(type, bytes.size(), bytes.data());
  }
  const std::vector<int> flags(bytes.begin(), bytes.end());
  return mlirDenseElementsAttrBoolGet(type, count, flags.data());
}

template <typename T>
absl::StatusOr<T> Read(tl_status* (*read)(const tl_attr*, size_t, T*), const tl_attr* attr,
                       size_t index) {
  T value{};
  TL_RETURN_IF_ERROR(Check(read(attr, index, &value)));
  return value;
}

absl::StatusOr<MlirAttribute> ItemToMlir(MlirContext context, const tl_attr* attr, size_t index,
                                         const FunctionNamer& namer) {
  switch (tl_attr_get_kind(attr)) {
    case TL_ATTR_STRING: {
      MlirStringRef text{};
      TL_RETURN_IF_ERROR(Check(tl_attr_string(attr, index, &text.data, &text.length)));
      return mlirStringAttrGet(context, text);
    }
    case TL_ATTR_INT: {
      TL_ASSIGN_OR_RETURN(const int64_t value, Read(tl_attr_int, attr, index));
      return IntAttribute(context, value);
    }
    case TL_ATTR_FLOAT: {
      TL_ASSIGN_OR_RETURN(const double value, Read(tl_attr_float, attr, index));
      return mlirFloatAttrDoubleGet(context, mlirF64TypeGet(context), value);
    }
    case TL_ATTR_BOOL: {
      TL_ASSIGN_OR_RETURN(const bool value, Read(tl_attr_bool, attr, index));
      return mlirBoolAttrGet(context, value ? 1 : 0);
    }
    case TL_ATTR_DTYPE: {
      TL_ASSIGN_OR_RETURN(const tl_dtype value, Read(tl_attr_dtype, attr, index));
      return mlirTypeAttrGet(ElementType(context, value));
    }
    case TL_ATTR_SHAPE: {
      const int64_t* dims = nullptr;
      int32_t rank = 0;
      TL_RETURN_IF_ERROR(Check(tl_attr_shape(attr, index, &dims, &rank)));
      if (rank == TL_UNKNOWN_RANK) return mlirUnitAttrGet(context);
      return mlirDenseI64ArrayGet(context, rank, dims);
    }
    case TL_ATTR_TENSOR: {
      TL_ASSIGN_OR_RETURN(tl_tensor* const value, Read(tl_attr_tensor, attr, index));
      return TensorToMlir(context, value);
    }
    case TL_ATTR_FUNCTION: {
      TL_ASSIGN_OR_RETURN(tl_function* const value, Read(tl_attr_function, attr, index));
      TL_ASSIGN_OR_RETURN(const std::string symbol, namer(value));
      return mlirFlatSymbolRefAttrGet(context, Ref(symbol));
    }
    default:
      return mlirUnitAttrGet(context);
  }
}

MlirAttribute List(MlirContext context, const std::vector<MlirAttribute>& items) {
  return mlirArrayAttrGet(context, std::ssize(items), items.data());
}

}  // namespace

absl::StatusOr<MlirAttribute> ToMlir(MlirContext context, const tl_attr* attr,
                                     const FunctionNamer& namer) {
  if (!tl_attr_is_list(attr)) return ItemToMlir(context, attr, 0, namer);
  std::vector<MlirAttribute> items(tl_attr_count(attr));
  for (size_t i = 0; i < items.size(); ++i) {
    TL_ASSIGN_OR_RETURN(items[i], ItemToMlir(context, attr, i, namer));
  }
  return List(context, items);
}

MlirNamedAttribute Named(std::string_view name, MlirAttribute attribute) {
  return {mlirIdentifierGet(mlirAttributeGetContext(attribute), Ref(name)), attribute};
}

MlirAttribute IntAttribute(MlirContext context, int64_t value) {
  return mlirIntegerAttrGet(mlirIntegerTypeGet(context, 64), value);
}

MlirAttribute IntsAttribute(MlirContext context, const Shape& values) {
  std::vector<MlirAttribute> items;
  for (const int64_t value : values) items.push_back(IntAttribute(context, value));
  return List(context, items);
}

int64_t ReadInt(MlirOperation op, std::string_view name) {
  return mlirIntegerAttrGetValueInt(mlirOperationGetAttributeByName(op, Ref(name)));
}

std::optional<Shape> ReadInts(MlirOperation op, std::string_view name) {
  const MlirAttribute list = mlirOperationGetAttributeByName(op, Ref(name));
  if (mlirAttributeIsNull(list) || !mlirAttributeIsAArray(list)) return std::nullopt;
  Shape values(mlirArrayAttrGetNumElements(list));
  for (intptr_t i = 0; i < std::ssize(values); ++i) {
    values[i] = mlirIntegerAttrGetValueInt(mlirArrayAttrGetElement(list, i));
  }
  return values;
}

}  // namespace tapeline::compiler
