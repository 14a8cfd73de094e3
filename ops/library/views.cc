// Ops that rearrange elements without copying them, and SumTo, which undoes broadcasting.
#include <algorithm>

#include "ops/expansion.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

absl::Status InferReshape(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  TL_ASSIGN_OR_RETURN(Shape shape, ShapeOperand(op));
  if (HasShapeInput(op)) return Give(out, x.dtype(), std::move(shape));
  const auto inferred = std::ranges::find(shape.dims, kUnknownDim);
  int64_t known = 1;
  for (const int64_t dim : shape.dims) known *= dim == kUnknownDim ? 1 : dim;
  const bool fits = inferred == shape.dims.end()
                        ? Compatible(x.size(), known)
                        : std::ranges::count(shape.dims, kUnknownDim) == 1 && known > 0 &&
                              (!x.is_static() || x.size() % known == 0);
  if (!fits) {
    return InvalidArgument("cannot reshape ", ToString(x.shape()), " to ", ToString(shape.dims));
  }
  if (inferred != shape.dims.end() && x.is_static()) *inferred = x.size() / known;
  return Give(out, x.dtype(), std::move(shape));
}

bool BroadcastsTo(const Shape& from, const Shape& to) {
  if (!from.has_rank || !to.has_rank) return true;
  return from.rank() <= to.rank() &&
         std::equal(from.dims.rbegin(), from.dims.rend(), to.dims.rbegin(),
                    [](int64_t a, int64_t b) { return a == 1 || Compatible(a, b); });
}

absl::Status InferBroadcastTo(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  TL_ASSIGN_OR_RETURN(Shape shape, ShapeOperand(op));
  if (!BroadcastsTo(x.shape(), shape)) {
    return InvalidArgument("cannot broadcast ", ToString(x.shape()), " to ", ToString(shape));
  }
  return Give(out, x.dtype(), std::move(shape));
}

absl::Status InferSumTo(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  TL_RETURN_IF_ERROR(CheckDType(x, kNumbers));
  TL_ASSIGN_OR_RETURN(Shape shape, ShapeOperand(op));
  if (!BroadcastsTo(shape, x.shape())) {
    return InvalidArgument("cannot sum ", ToString(x.shape()), " to ", ToString(shape));
  }
  return Give(out, x.dtype(), std::move(shape));
}

void DecomposeSumTo(Expansion& e) {
  const Expr x = e.input(0);
  const Dims& dims = e.output_type().shape.dims;
  const int extra = x.rank() - static_cast<int>(dims.size());
  Dims axes;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (axis < extra || x.dim(axis) != dims[axis - extra]) axes.push_back(axis);
  }
  const bool keepdims = extra == 0;
  e.Return(axes.empty() ? x : Reshape(Call<"Sum">(x, axes, keepdims), dims));
}

absl::Status InferTranspose(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  const DimSpan perm = op.attr(0).as_ints();
  const int rank = static_cast<int>(perm.size());
  if (x.has_rank() && x.rank() != rank) {
    return InvalidArgument("perm ", ToString(perm), " does not fit shape ", ToString(x.shape()));
  }
  TL_RETURN_IF_ERROR(ResolveAxes(perm, rank).status());
  Dims dims;
  for (const int64_t axis : perm) dims.push_back(x.has_rank() ? x.dim(axis) : kUnknownDim);
  return Give(out, x.dtype(), std::move(dims));
}

absl::Status InferExpandDims(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  if (!x.has_rank()) return Give(out, x.dtype(), Shape::Unknown());
  const DimSpan axes = op.attr(0).as_ints();
  const int rank = x.rank() + static_cast<int>(axes.size());
  TL_ASSIGN_OR_RETURN(const uint32_t added, ResolveAxes(axes, rank));
  Dims dims;
  for (int axis = 0, next = 0; axis < rank; ++axis) {
    dims.push_back((added >> axis & 1) != 0 ? 1 : x.dim(next++));
  }
  return Give(out, x.dtype(), std::move(dims));
}

absl::Status InferSlice(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  TL_ASSIGN_OR_RETURN(Shape shape, SlicedShape(x, op.attr(0).as_ints(), op.attr(1).as_ints(),
                                               op.attr(2).as_ints()));
  return Give(out, x.dtype(), std::move(shape));
}

const DefineOps kViewsOps{
    {.signature = "Reshape(x, dims?, shape: shape)",
     .doc = "The same elements, in row-major order, in another shape. One dimension may be -1.",
     .traits = kLinear | kShapeOperand | kFree,
     .infer = InferReshape},
    {.signature = "BroadcastTo(x, dims?, shape: shape)",
     .doc = "Repeats `x` to fill a shape, by NumPy's broadcasting rule.",
     .traits = kLinear | kShapeOperand | kFree,
     .infer = InferBroadcastTo},
    {.signature = "SumTo(x, dims?, shape: shape)",
     .doc = "Sums over the axes along which the shape would be broadcast to that of `x`.",
     .traits = kLinear | kShapeOperand,
     .infer = InferSumTo,
     .decompose = DecomposeSumTo},
    {.signature = "Transpose(x, perm: int[])",
     .doc = "Permutes the axes: axis i of the result is axis perm[i] of `x`.",
     .traits = kLinear | kFree,
     .infer = InferTranspose},
    {.signature = "ExpandDims(x, axes: int[])",
     .doc = "Inserts dimensions of size 1, which become the given axes of the result.",
     .traits = kLinear | kFree,
     .infer = InferExpandDims,
     .decompose = [](Expansion& e) { e.Return(Reshape(e.input(0), e.output_type().shape.dims)); }},
    {.signature = "Slice(x, begin: int[], end: int[], step: int[])",
     .doc = "x[begin:end:step] along the leading axes. As in Python, bounds may count from the "
            "end, and are clipped.",
     .traits = kLinear | kFree,
     .infer = InferSlice},
};

}  // namespace
}  // namespace tapeline
