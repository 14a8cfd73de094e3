// What the ops on stacks of matrices share. The last two axes hold a matrix, and the axes before
// them, the batch, broadcast.
#pragma once

#include "core/op.h"
#include "ops/expr.h"

namespace tapeline {

// The shape of all but the last two axes.
Shape BatchShape(const Tensor& matrices);

// The size of an axis that counts from the end, or kUnknownDim if the rank is unknown.
int64_t DimFromEnd(const Tensor& tensor, int axis);

// Of two compatible dimensions, the one that is known if either is.
inline int64_t MoreKnown(int64_t a, int64_t b) { return a == kUnknownDim ? b : a; }

// `batch` followed by `trailing`.
Shape Append(Shape batch, DimSpan trailing);

// Refuses a rank below `least`.
absl::Status CheckLeastRank(const Tensor& tensor, int least);

// Checks that `gradient` could have the shape `expected`.
absl::Status CheckGradientShape(const Tensor& gradient, const Shape& expected);

// The factor of attention's scores, given its optional attribute.
double AttentionScale(const Attr& scale, int64_t features);

// Exchanges the last two axes.
Expr MatrixTranspose(const Expr& x);

inline Expr MatMul(const Expr& a, const Expr& b) { return Call<"MatMul">(a, b); }

}  // namespace tapeline
