// Matrix multiplication, the primitive under every other contraction.

#include "ops/expansion.h"
#include "ops/matrices.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

absl::Status InferMatMul(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kNumbers));
  const Tensor &a = op.input(0), &b = op.input(1);
  const auto refuse = [&](const char* reason) {
    return InvalidArgument("cannot multiply ", ToString(a), " by ", ToString(b), ": ", reason);
  };
  if (a.rank() == 0 || b.rank() == 0) return refuse("an operand is a scalar");
  if (!a.has_rank() || !b.has_rank()) return Give(out, a.dtype(), Shape::Unknown());
  if (!Compatible(a.dim(-1), b.dim(b.rank() == 1 ? -1 : -2))) {
    return refuse("the inner dimensions differ");
  }
  Shape shape = BatchShape(a);
  if (b.rank() > 2) {
    absl::StatusOr<Shape> batch = Broadcast(shape, BatchShape(b));
    if (!batch.ok()) return refuse("the batch dimensions do not broadcast");
    shape = *std::move(batch);
  }
  if (a.rank() > 1) shape.dims.push_back(a.dim(-2));
  if (b.rank() > 1) shape.dims.push_back(b.dim(-1));
  return Give(out, a.dtype(), std::move(shape));
}

absl::Status InferMatrixTranspose(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  TL_RETURN_IF_ERROR(CheckLeastRank(x, 2));
  return Give(out, x.dtype(), Append(BatchShape(x), {DimFromEnd(x, -1), DimFromEnd(x, -2)}));
}

const DefineOps kMatmulOps{
    {.signature = "MatMul(a, b)",
     .doc = "The matrix product over the last two axes. The other axes broadcast. A vector acts as "
            "a row on the left and as a column on the right, and the result lacks that axis.",
     .alias = "matmul",
     .traits = kBilinear,
     .infer = InferMatMul},
    {.signature = "MatrixTranspose(x)",
     .doc = "Exchanges the last two axes, without copying.",
     .traits = kLinear,
     .infer = InferMatrixTranspose,
     .decompose = [](Expansion& e) { e.Return(MatrixTranspose(e.input(0))); }},
};

}  // namespace
}  // namespace tapeline
