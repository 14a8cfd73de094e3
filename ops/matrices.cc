#include "ops/matrices.h"

#include <cmath>
#include <numeric>

namespace tapeline {

Shape BatchShape(const Tensor& matrices) {
  if (!matrices.has_rank()) return Shape::Unknown();
  return matrices.dims().first(std::max(matrices.rank() - 2, 0));
}

int64_t DimFromEnd(const Tensor& tensor, int axis) {
  return tensor.has_rank() ? tensor.dim(axis) : kUnknownDim;
}

Shape Append(Shape batch, DimSpan trailing) {
  if (batch.has_rank) batch.dims.insert(batch.dims.end(), trailing.begin(), trailing.end());
  return batch;
}

absl::Status CheckLeastRank(const Tensor& tensor, int least) {
  if (!tensor.has_rank() || tensor.rank() >= least) return absl::OkStatus();
  return InvalidArgument("expected a rank of at least ", least, ", got ", ToString(tensor));
}

absl::Status CheckGradientShape(const Tensor& gradient, const Shape& expected) {
  if (Compatible(gradient.shape(), expected)) return absl::OkStatus();
  return InvalidArgument("expected a gradient of shape ", ToString(expected), ", got ",
                         ToString(gradient));
}

double AttentionScale(const Attr& scale, int64_t features) {
  return scale.is_none() ? 1 / std::sqrt(static_cast<double>(features)) : scale.as_float();
}

Expr MatrixTranspose(const Expr& x) {
  Dims perm(std::max(x.rank(), 2));
  std::iota(perm.begin(), perm.end(), 0);
  std::swap(perm[perm.size() - 2], perm.back());
  return Transpose(x, perm);
}

}  // namespace tapeline
