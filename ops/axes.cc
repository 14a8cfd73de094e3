#include "ops/axes.h"

namespace tapeline {

absl::Status CheckAxes(const Tensor& x, const Attr& axes) {
  if (!x.has_rank() || axes.is_none()) return absl::OkStatus();
  if (axes.is_list()) return ResolveAxes(axes.as_ints(), x.rank()).status();
  return ResolveAxis(axes.as_int(), x.rank()).status();
}

int64_t CountAlong(DimSpan dims, const Attr& axes) {
  const int rank = static_cast<int>(dims.size());
  const uint32_t mask = AxisMask(axes, rank);
  int64_t count = 1;
  for (int axis = 0; axis < rank; ++axis) {
    if (HasAxis(mask, axis)) count *= dims[axis];
  }
  return count;
}

int64_t DimAlong(const Tensor& x, int64_t axis) {
  return x.has_rank() ? x.dim(static_cast<int>(axis)) : kUnknownDim;
}

Shape WithDim(const Tensor& x, int64_t axis, int64_t dim) {
  Shape shape = x.shape();
  if (shape.has_rank) shape.dims[FromFront(axis, x.rank())] = dim;
  return shape;
}

absl::Status CheckCount(const char* name, int64_t count) {
  if (count < 0) return InvalidArgument(name, " must not be negative, but is ", count);
  return absl::OkStatus();
}

absl::Status CheckBroadcastsTo(const char* name, const Tensor& x, const Shape& shape) {
  if (!x.has_rank() || !shape.has_rank) return absl::OkStatus();
  const int extra = shape.rank() - x.rank();
  bool fits = extra >= 0;
  for (int axis = 0; fits && axis < x.rank(); ++axis) {
    fits = x.dim(axis) == 1 || Compatible(x.dim(axis), shape.dims[extra + axis]);
  }
  if (fits) return absl::OkStatus();
  return InvalidArgument("cannot broadcast ", name, " from ", ToString(x.shape()), " to ",
                         ToString(shape));
}

absl::Status InferReduction(const Op& op, DTypeSet allowed, DType dtype, Types& out) {
  const Tensor& x = op.input(0);
  const Attr& axes = op.attr(0);
  const bool keepdims = op.attr(1).as_bool();
  TL_RETURN_IF_ERROR(CheckDType(x, allowed));
  TL_RETURN_IF_ERROR(CheckAxes(x, axes));
  if (!x.has_rank()) {
    return Give(out, dtype, axes.is_none() && !keepdims ? Shape() : Shape::Unknown());
  }
  const uint32_t mask = AxisMask(axes, x.rank());
  Dims dims;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (!HasAxis(mask, axis)) {
      dims.push_back(x.dim(axis));
    } else if (keepdims) {
      dims.push_back(1);
    }
  }
  return Give(out, dtype, std::move(dims));
}

Expr Positions(Builder& builder, int64_t count) {
  return Call<"Iota">(builder, count, DType::kInt64);
}

Expr LyingAlong(const Expr& vector, int axis, int rank) {
  Dims dims(rank - axis, 1);
  dims[0] = vector.size();
  return Reshape(vector, dims);
}

Exprs IndicesAlongAxis(DimSpan dims, const Expr& indices, int64_t along) {
  const int rank = static_cast<int>(dims.size());
  Exprs all(rank, indices);
  for (int axis = 0; axis < rank; ++axis) {
    if (axis == FromFront(along, rank)) continue;
    all[axis] = LyingAlong(Positions(indices.builder(), dims[axis]), axis, rank);
  }
  return all;
}

Expr IndexMask(const Expr& indices, int64_t size) {
  const Expr resolved = Call<"ResolveIndex">(indices, size);
  return Equal(Call<"ExpandDims">(resolved, Dims{-1}), Positions(indices.builder(), size));
}

}  // namespace tapeline
