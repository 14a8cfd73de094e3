// Help for ops that work along axes, shared by their shape rules, decompositions, kernels and
// gradients.
#pragma once

#include <cstdint>
#include <limits>

#include "ops/expr.h"
#include "ops/shape_rules.h"

namespace tapeline {

// As the end of a slice: the end of the axis.
inline constexpr int64_t kToEnd = std::numeric_limits<int64_t>::max();

// An axis that a shape rule has accepted, counted from the front.
inline int FromFront(int64_t axis, int rank) {
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

// A bit for each of the accepted axes in an attribute: one, a list, or none for all of them.
inline uint32_t AxisMask(const Attr& axes, int rank) {
  if (axes.is_none()) return (1U << rank) - 1;
  if (!axes.is_list()) return 1U << FromFront(axes.as_int(), rank);
  uint32_t mask = 0;
  for (const int64_t axis : axes.as_ints()) mask |= 1U << FromFront(axis, rank);
  return mask;
}

inline bool HasAxis(uint32_t mask, int axis) { return (mask >> axis & 1) != 0; }

// Checks such an attribute, if the rank is known.
absl::Status CheckAxes(const Tensor& x, const Attr& axes);

// The number of elements that those axes span.
int64_t CountAlong(DimSpan dims, const Attr& axes);

// The size of an accepted axis, which may be unknown, and the shape with that size changed.
int64_t DimAlong(const Tensor& x, int64_t axis);
Shape WithDim(const Tensor& x, int64_t axis, int64_t dim);

// Refuses a negative count.
absl::Status CheckCount(const char* name, int64_t count);

// Checks that `x` could broadcast to `shape`.
absl::Status CheckBroadcastsTo(const char* name, const Tensor& x, const Shape& shape);

// The shape rule of an op with attributes (axes, keepdims), giving `dtype`.
absl::Status InferReduction(const Op& op, DTypeSet allowed, DType dtype, Types& out);
template <DTypeSet kAllowed>
absl::Status Reduction(const Op& op, Types& out) {
  return InferReduction(op, kAllowed, op.input(0).dtype(), out);
}

// The shape rule of an op that keeps its first input's type, and whose first attribute is axes.
template <DTypeSet kAllowed>
absl::Status AlongAxes(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckAxes(op.input(0), op.attr(0)));
  return LikeFirstInput<kAllowed>(op, out);
}

// The int64 vector 0, 1, ..., count - 1.
Expr Positions(Builder& builder, int64_t count);

// A vector, shaped so that it broadcasts along one axis of a tensor of that rank.
Expr LyingAlong(const Expr& vector, int axis, int rank);

// An index for every axis of a tensor: `indices` for one, and each line's own place for the others.
Exprs IndicesAlongAxis(DimSpan dims, const Expr& indices, int64_t along);

// For each of `indices`, a row of `size` bools that is true at that index.
Expr IndexMask(const Expr& indices, int64_t size);

}  // namespace tapeline
