#include "ops/shape_rules.h"

#include <algorithm>

namespace tapeline {

absl::Status CheckDType(const Tensor& tensor, DTypeSet allowed) {
  static constexpr const char* kSetNames[] = {"",
                                              "bool",
                                              "integer",
                                              "bool or integer",
                                              "floating-point",
                                              "bool or floating-point",
                                              "integer or floating-point"};
  const DType dtype = tensor.dtype();
  const DTypeSet set = IsFloat(dtype) ? kFloats : IsInteger(dtype) ? kIntegers : kBools;
  if ((allowed & set) != 0) return absl::OkStatus();
  return InvalidArgument("needs ", kSetNames[allowed], " dtypes, and was given ", Name(dtype));
}

absl::Status CheckSameDType(TensorSpan tensors, DTypeSet allowed) {
  if (tensors.empty()) return InvalidArgument("needs at least one tensor");
  for (const Tensor* tensor : tensors) {
    if (tensor->dtype() != tensors[0]->dtype()) {
      return InvalidArgument("dtypes ", Name(tensors[0]->dtype()), " and ", Name(tensor->dtype()),
                             " differ; cast one first");
    }
  }
  return CheckDType(*tensors[0], allowed);
}

absl::StatusOr<Shape> BroadcastAll(TensorSpan tensors) {
  Shape shape = tensors.empty() ? Shape() : tensors[0]->shape();
  for (size_t i = 1; i < tensors.size(); ++i) {
    TL_ASSIGN_OR_RETURN(shape, Broadcast(shape, tensors[i]->shape()));
  }
  return shape;
}

absl::Status Give(Types& out, DType dtype, Shape shape) {
  out.push_back({dtype, std::move(shape)});
  return absl::OkStatus();
}

bool HasShapeInput(const Op& op) {
  return op.def->Has(kShapeOperand) && op.inputs.size() == op.def->inputs.size();
}

absl::StatusOr<Shape> ShapeOperand(const Op& op) {
  Shape shape = op.attr(0).as_shape();
  if (shape.has_rank == HasShapeInput(op)) {
    return InvalidArgument("needs a shape, either as an attribute or as an input");
  }
  if (shape.has_rank) {
    const bool infers_one = op.def == kOp<"Reshape">;
    TL_RETURN_IF_ERROR(CheckDims(shape.dims, infers_one));
    return shape;
  }
  const Tensor& vector = *op.inputs.back();
  if (vector.dtype() != DType::kInt64 || (vector.has_rank() && vector.rank() != 1) ||
      vector.size() > kMaxRank) {
    return InvalidArgument("a shape must be an int64 vector of at most ", kMaxRank,
                           " elements, not ", ToString(vector));
  }
  return vector.is_static() ? Shape(Dims(vector.size(), kUnknownDim)) : Shape::Unknown();
}

absl::Status InferElementwise(const Op& op, DTypeSet allowed, Types& out) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, allowed));
  TL_ASSIGN_OR_RETURN(Shape shape, BroadcastAll(op.inputs));
  return Give(out, op.def->Has(kPredicate) ? DType::kBool : op.input(0).dtype(), std::move(shape));
}

SliceRange ResolveSlice(int64_t dim, int64_t begin, int64_t end, int64_t step) {
  const int64_t lowest = step > 0 ? 0 : -1;
  const auto clip = [&](int64_t bound) {
    return std::clamp(bound < 0 ? bound + dim : bound, lowest, dim + lowest);
  };
  const int64_t first = clip(begin);
  const int64_t distance = clip(end) - first;
  if (distance == 0 || (distance > 0) != (step > 0)) return {0, 0};
  return {first, (distance - (step > 0 ? 1 : -1)) / step + 1};
}

absl::StatusOr<Shape> SlicedShape(const Tensor& x, DimSpan begin, DimSpan end, DimSpan step) {
  if (begin.size() != end.size() || begin.size() != step.size()) {
    return InvalidArgument("begin ", ToString(begin), ", end ", ToString(end), " and step ",
                           ToString(step), " differ in length");
  }
  if (std::ranges::count(step, 0) > 0) return InvalidArgument("a step is 0");
  Shape shape = x.shape();
  if (!shape.has_rank) return shape;
  if (begin.size() > shape.dims.size()) {
    return InvalidArgument("cannot slice ", begin.size(), " axes of shape ", ToString(shape));
  }
  for (size_t i = 0; i < begin.size(); ++i) {
    int64_t& dim = shape.dims[i];
    if (dim != kUnknownDim) dim = ResolveSlice(dim, begin[i], end[i], step[i]).count;
  }
  return shape;
}

}  // namespace tapeline
