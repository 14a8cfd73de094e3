// Reading and replacing parts of a tensor. Indices may have any integer dtype. Negative ones count
// from the end, and one out of range is an error.

#include "ops/axes.h"
#include "ops/expansion.h"

namespace tapeline {
namespace {

// The shape of x[:, ..., i, j, ...], where the indices address the axes from `axis` on.
absl::StatusOr<Shape> IndexedShape(const Tensor& x, TensorSpan indices, int64_t axis) {
  if (indices.empty()) return InvalidArgument("there must be at least one tensor of indices");
  for (const Tensor* index : indices) TL_RETURN_IF_ERROR(CheckDType(*index, kIntegers));
  TL_ASSIGN_OR_RETURN(Shape shape, BroadcastAll(indices));
  if (!x.has_rank()) return Shape::Unknown();
  TL_ASSIGN_OR_RETURN(const size_t first, ResolveAxis(axis, x.rank()));
  const DimSpan dims = x.dims();
  if (first + indices.size() > dims.size()) {
    return InvalidArgument(indices.size(), " indices from axis ", axis, " are too many for shape ",
                           ToString(x.shape()));
  }
  if (!shape.has_rank) return shape;
  shape.dims.insert(shape.dims.begin(), dims.begin(), dims.begin() + first);
  shape.dims.insert(shape.dims.end(), dims.begin() + first + indices.size(), dims.end());
  TL_RETURN_IF_ERROR(CheckDims(shape.dims, true));
  return shape;
}

absl::Status InferIndex(const Op& op, Types& out) {
  TL_ASSIGN_OR_RETURN(Shape shape,
                      IndexedShape(op.input(0), op.inputs.subspan(1), op.attr(0).as_int()));
  return Give(out, op.input(0).dtype(), std::move(shape));
}

// For an op that puts its second input into a part of its first.
absl::Status InferUpdate(const Op& op, DTypeSet allowed, const absl::StatusOr<Shape>& part,
                         Types& out) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs.first(2), allowed));
  TL_RETURN_IF_ERROR(part.status());
  TL_RETURN_IF_ERROR(CheckBroadcastsTo(op.def->inputs[1].name.c_str(), op.input(1), *part));
  return LikeFirstInput(op, out);
}

template <DTypeSet kAllowed>
absl::Status InferScatter(const Op& op, Types& out) {
  return InferUpdate(op, kAllowed,
                     IndexedShape(op.input(0), op.inputs.subspan(2), op.attr(0).as_int()), out);
}

absl::Status InferSliceUpdate(const Op& op, Types& out) {
  return InferUpdate(
      op, kAnyDType,
      SlicedShape(op.input(0), op.attr(0).as_ints(), op.attr(1).as_ints(), op.attr(2).as_ints()),
      out);
}

absl::Status InferGatherNd(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  const Tensor& indices = op.input(1);
  TL_RETURN_IF_ERROR(CheckDType(indices, kIntegers));
  if (indices.rank() == 0) return InvalidArgument("the indices need an axis of coordinates");
  const int64_t depth = DimAlong(indices, -1);
  if (!x.has_rank() || depth == kUnknownDim) return Give(out, x.dtype(), Shape::Unknown());
  if (depth > x.rank()) {
    return InvalidArgument(depth, " coordinates are too many for shape ", ToString(x.shape()));
  }
  Dims dims(indices.dims().begin(), indices.dims().end() - 1);
  dims.insert(dims.end(), x.dims().begin() + depth, x.dims().end());
  return Give(out, x.dtype(), std::move(dims));
}

void ExpandGatherNd(Expansion& e) {
  if (e.input(1).dim(-1) == 0) return e.Return(BroadcastTo(e.input(0), e.output_type().shape.dims));
  e.Return(Call<"Index">(e.input(0), CallAll<"Unstack">(e.input(1), -1), 0));
}

absl::Status InferTakeAlongAxis(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  const Tensor& indices = op.input(1);
  TL_RETURN_IF_ERROR(CheckDType(indices, kIntegers));
  TL_RETURN_IF_ERROR(CheckAxes(x, op.attr(0)));
  if (!x.has_rank() || !indices.has_rank()) return Give(out, x.dtype(), Shape::Unknown());
  absl::StatusOr<Shape> shape = Broadcast(WithDim(x, op.attr(0).as_int(), 1), indices.shape());
  if (x.rank() != indices.rank() || !shape.ok()) {
    return InvalidArgument("indices of shape ", ToString(indices.shape()), " do not line up with ",
                           ToString(x.shape()), " outside axis ", op.attr(0).as_int());
  }
  return Give(out, x.dtype(), *std::move(shape));
}

void ExpandTakeAlongAxis(Expansion& e) {
  const Expr x = e.input(0);
  e.Return(Call<"Index">(x, IndicesAlongAxis(x.dims(), e.input(1), e.attr(0).as_int()), 0));
}

absl::Status InferTakeAlongAxisGrad(const Op& op, Types& out) {
  const Tensor& g = op.input(0);
  TL_RETURN_IF_ERROR(CheckDType(g, kFloats));
  TL_RETURN_IF_ERROR(CheckDType(op.input(1), kIntegers));
  TL_RETURN_IF_ERROR(CheckAxes(g, op.attr(0)));
  TL_RETURN_IF_ERROR(CheckCount("size", op.attr(1).as_int()));
  if (!Compatible(g.shape(), op.input(1).shape())) {
    return InvalidArgument("g and indices must have one shape, not ", ToString(g.shape()), " and ",
                           ToString(op.input(1).shape()));
  }
  return Give(out, g.dtype(), WithDim(g, op.attr(0).as_int(), op.attr(1).as_int()));
}

void ExpandTakeAlongAxisGrad(Expansion& e) {
  const Expr g = e.input(0);
  const Dims& dims = e.output_type().shape.dims;
  e.Return(Call<"ScatterAdd">(e.Full(dims, 0, g.dtype()), g,
                              IndicesAlongAxis(dims, e.input(1), e.attr(0).as_int()), 0));
}

// The shape of `size` consecutive positions along an axis of x.
absl::StatusOr<Shape> WindowShape(const Tensor& x, const Tensor& start, int64_t size,
                                  int64_t axis) {
  TL_RETURN_IF_ERROR(CheckDType(start, kIntegers));
  if (start.rank() > 0) return InvalidArgument("start must be a scalar, not ", ToString(start));
  TL_RETURN_IF_ERROR(CheckAxes(x, axis));
  if (const int64_t dim = DimAlong(x, axis); dim != kUnknownDim && size > dim) {
    return InvalidArgument(size, " elements do not fit along axis ", axis, " of shape ",
                           ToString(x.shape()));
  }
  return WithDim(x, axis, size);
}

// Those positions. Once the start is counted from the front, a window cannot wrap around.
Expr Window(const Expr& x, const Expr& start, int64_t size, int64_t axis) {
  Expr positions = Positions(x.builder(), size);
  if (size == 0) return positions;
  return Call<"ResolveIndex">(start, x.dim(static_cast<int>(axis))) + positions;
}

absl::Status InferDynamicSlice(const Op& op, Types& out) {
  const int64_t size = op.attr(0).as_int();
  TL_RETURN_IF_ERROR(CheckCount("size", size));
  TL_ASSIGN_OR_RETURN(Shape shape,
                      WindowShape(op.input(0), op.input(1), size, op.attr(1).as_int()));
  return Give(out, op.input(0).dtype(), std::move(shape));
}

absl::Status InferDynamicSliceUpdate(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  const Tensor& update = op.input(1);
  const int64_t axis = op.attr(0).as_int();
  if (!Compatible(x.rank(), update.rank())) {
    return InvalidArgument(ToString(x), " and ", ToString(update), " must have one rank");
  }
  TL_RETURN_IF_ERROR(CheckAxes(update, axis));
  return InferUpdate(op, kAnyDType, WindowShape(x, op.input(2), DimAlong(update, axis), axis), out);
}

absl::Status InferResolveIndex(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckDType(op.input(0), kIntegers));
  TL_RETURN_IF_ERROR(CheckCount(op.def->attrs[0].name.c_str(), op.attr(0).as_int()));
  return Give(out, DType::kInt64, op.input(0).shape());
}

absl::Status InferOneHot(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(InferResolveIndex(op, out));
  out[0].dtype = op.attr(1).as_dtype();
  if (out[0].shape.has_rank) out[0].shape.dims.push_back(op.attr(0).as_int());
  return absl::OkStatus();
}

const DefineOps kIndexingOps{
    {.signature = "Index(x, indices[], axis: int = 0)",
     .doc = "NumPy's x[:, ..., i, j]: the indices broadcast together, and address consecutive axes "
            "from `axis` on.",
     .traits = kLinear | kCanFail,
     .infer = InferIndex},
    {.signature = "ScatterAdd(x, updates, indices[], axis: int = 0)",
     .doc = "x, with `updates` added to the elements that Index would read. Repeats add up.",
     .traits = kLinear | kCanFail,
     .infer = InferScatter<kNumbers>},
    {.signature = "ScatterUpdate(x, updates, indices[], axis: int = 0)",
     .doc = "x, with `updates` in place of the elements that Index would read. The last of repeats "
            "wins.",
     .traits = kLinear | kCanFail,
     .infer = InferScatter<kAnyDType>},
    {.signature = "SliceUpdate(x, update, begin: int[], end: int[], step: int[])",
     .doc = "x, with `update` broadcast over the elements that Slice would read.",
     .traits = kLinear,
     .infer = InferSliceUpdate},
    {.signature = "Gather(x, indices, axis: int = 0)",
     .doc = "The slices at the indices along an axis, which the indices' shape replaces.",
     .traits = kLinear | kCanFail,
     .infer = InferIndex,
     .decompose = [](Expansion& e) { e.Return(Call<"Index">(e.inputs(), e.attr(0))); }},
    {.signature = "GatherNd(x, indices)",
     .doc = "The slices of x whose leading coordinates lie along the last axis of `indices`.",
     .traits = kLinear | kCanFail,
     .infer = InferGatherNd,
     .decompose = ExpandGatherNd},
    {.signature = "TakeAlongAxis(x, indices, axis: int = -1)",
     .doc = "From each line along the axis, the elements at that line's own indices.",
     .traits = kLinear | kCanFail,
     .infer = InferTakeAlongAxis,
     .decompose = ExpandTakeAlongAxis},
    {.signature = "TakeAlongAxisGrad(g, indices, axis: int, size: int)",
     .doc = "The gradient of TakeAlongAxis, for an axis of that size and no broadcasting.",
     .traits = kLinear | kCanFail | kInternal,
     .infer = InferTakeAlongAxisGrad,
     .decompose = ExpandTakeAlongAxisGrad},
    {.signature = "DynamicSlice(x, start, size: int, axis: int = 0)",
     .doc = "`size` consecutive slices along the axis, from a position that is an integer scalar.",
     .traits = kLinear | kCanFail,
     .infer = InferDynamicSlice,
     .decompose =
         [](Expansion& e) {
           const Expr window =
               Window(e.input(0), e.input(1), e.attr(0).as_int(), e.attr(1).as_int());
           e.Return(Call<"Index">(e.input(0), window, e.attr(1)));
         }},
    {.signature = "DynamicSliceUpdate(x, update, start, axis: int = 0)",
     .doc = "x, with `update` written along the axis from a position that is an integer scalar.",
     .traits = kLinear | kCanFail,
     .infer = InferDynamicSliceUpdate,
     .decompose =
         [](Expansion& e) {
           const int axis = static_cast<int>(e.attr(0).as_int());
           const Expr window = Window(e.input(0), e.input(2), e.input(1).dim(axis), axis);
           e.Return(Call<"ScatterUpdate">(e.input(0), e.input(1), window, axis));
         }},
    {.signature = "OneHot(indices, depth: int, dtype: dtype)",
     .doc = "Adds a last axis of `depth` elements, which are 1 at each index and 0 elsewhere.",
     .traits = kCanFail,
     .infer = InferOneHot,
     .decompose =
         [](Expansion& e) {
           e.Return(Cast(IndexMask(e.input(0), e.attr(0).as_int()), e.attr(1).as_dtype()));
         }},
    {.signature = "ResolveIndex(indices, size: int)",
     .doc = "Indices into an axis of that size, checked and counted from the front, as int64.",
     .traits = kInternal | kCanFail,
     .infer = InferResolveIndex},
};

}  // namespace
}  // namespace tapeline
