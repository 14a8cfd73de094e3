// Ops that drop, move, reverse or rotate axes.

#include <limits>

#include "ops/axes.h"
#include "ops/expansion.h"

namespace tapeline {
namespace {

absl::Status InferSqueeze(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  const Attr& axes = op.attr(0);
  TL_RETURN_IF_ERROR(CheckAxes(x, axes));
  if (axes.is_none() ? !x.is_static() : !x.has_rank()) {
    return Give(out, x.dtype(), Shape::Unknown());
  }
  const uint32_t mask = AxisMask(axes, x.rank());
  Dims dims;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (HasAxis(mask, axis) && Compatible(x.dim(axis), 1)) continue;
    if (HasAxis(mask, axis) && !axes.is_none()) {
      return InvalidArgument("axis ", axis, " of shape ", ToString(x.shape()), " is not of size 1");
    }
    dims.push_back(x.dim(axis));
  }
  return Give(out, x.dtype(), std::move(dims));
}

absl::Status CheckSameLength(const Op& op) {
  if (op.attr(0).count() == op.attr(1).count()) return absl::OkStatus();
  return InvalidArgument(op.def->attrs[0].name, " ", ToString(op.attr(0).as_ints()), " and ",
                         op.def->attrs[1].name, " ", ToString(op.attr(1).as_ints()),
                         " must have one length");
}

Dims MoveAxisPermutation(const Op& op) {
  const int rank = op.input(0).rank();
  const DimSpan source = op.attr(0).as_ints();
  const DimSpan destination = op.attr(1).as_ints();
  Dims perm(rank, -1);
  for (size_t i = 0; i < source.size(); ++i) {
    perm[FromFront(destination[i], rank)] = FromFront(source[i], rank);
  }
  const uint32_t moved = AxisMask(op.attr(0), rank);
  int next = 0;
  for (int64_t& axis : perm) {
    if (axis >= 0) continue;
    while (HasAxis(moved, next)) ++next;
    axis = next++;
  }
  return perm;
}

absl::Status InferMoveAxis(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  TL_RETURN_IF_ERROR(CheckSameLength(op));
  TL_RETURN_IF_ERROR(CheckAxes(x, op.attr(0)));
  TL_RETURN_IF_ERROR(CheckAxes(x, op.attr(1)));
  if (!x.has_rank()) return LikeFirstInput(op, out);
  Dims dims = MoveAxisPermutation(op);
  for (int64_t& dim : dims) dim = x.dims()[dim];
  return Give(out, x.dtype(), std::move(dims));
}

void ExpandFlip(Expansion& e) {
  const int rank = e.input(0).rank();
  const uint32_t mask = AxisMask(e.attr(0), rank);
  Dims begin(rank, 0);
  Dims end(rank, kToEnd);
  Dims step(rank, 1);
  for (int axis = 0; axis < rank; ++axis) {
    if (!HasAxis(mask, axis)) continue;
    begin[axis] = -1;
    end[axis] = std::numeric_limits<int64_t>::min();
    step[axis] = -1;
  }
  e.Return(Call<"Slice">(e.input(0), begin, end, step));
}

absl::Status InferRoll(const Op& op, Types& out) {
  if (op.attr(0).count() != 1) {
    if (op.attr(1).is_none()) return InvalidArgument("without axes there must be one shift");
    TL_RETURN_IF_ERROR(CheckSameLength(op));
  }
  for (const int64_t axis : op.attr(1).as_ints()) TL_RETURN_IF_ERROR(CheckAxes(op.input(0), axis));
  return LikeFirstInput(op, out);
}

Expr RollAxis(const Expr& x, int64_t shift, int axis) {
  const int64_t dim = x.dim(axis);
  if (dim == 0 || shift % dim == 0) return x;
  const int64_t cut = -(shift % dim);
  return Call<"Concat">(SliceAxis(x, axis, cut, dim), SliceAxis(x, axis, 0, cut), axis);
}

void ExpandRoll(Expansion& e) {
  const Expr x = e.input(0);
  const DimSpan shifts = e.attr(0).as_ints();
  const DimSpan axes = e.attr(1).as_ints();
  Expr y = e.attr(1).is_none() ? RollAxis(Reshape(x, Dims{x.size()}), shifts[0], 0) : x;
  for (size_t i = 0; i < axes.size(); ++i) {
    y = RollAxis(y, shifts[shifts.size() == 1 ? 0 : i], FromFront(axes[i], x.rank()));
  }
  e.Return(Reshape(y, x.dims()));
}

const DefineOps kRearrangingOps{
    {.signature = "Squeeze(x, axes: int[]?)",
     .doc = "x without those axes of size 1, by default all that it has.",
     .traits = kLinear,
     .infer = InferSqueeze,
     .decompose = [](Expansion& e) { e.Return(Reshape(e.input(0), e.output_type().shape.dims)); }},
    {.signature = "MoveAxis(x, source: int[], destination: int[])",
     .doc = "Moves axes to new places, and leaves the others in order.",
     .alias = "moveaxis",
     .traits = kLinear,
     .infer = InferMoveAxis,
     .decompose =
         [](Expansion& e) { e.Return(Transpose(e.input(0), MoveAxisPermutation(e.op()))); }},
    {.signature = "Flip(x, axes: int[]?)",
     .doc = "Reverses the order along the axes, by default all of them.",
     .traits = kLinear,
     .infer = AlongAxes<kAnyDType>,
     .decompose = ExpandFlip},
    {.signature = "Roll(x, shifts: int[], axes: int[]?)",
     .doc = "Shifts elements along the axes, or else the flattened tensor, and wraps them around. "
            "A single shift serves every axis.",
     .traits = kLinear,
     .infer = InferRoll,
     .decompose = ExpandRoll},
};

}  // namespace
}  // namespace tapeline
