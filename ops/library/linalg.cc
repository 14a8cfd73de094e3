// Factorisations of square matrices, and the linear systems that they solve. None fails on its
// values: a matrix without an answer gives NaN or infinities, and the rest of its batch is right.

#include "ops/matrices.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

// The number of rows of the first input's square matrices.
absl::StatusOr<int64_t> CheckSquare(const Op& op) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kFloats));
  const Tensor& a = op.input(0);
  TL_RETURN_IF_ERROR(CheckLeastRank(a, 2));
  const int64_t rows = DimFromEnd(a, -2), columns = DimFromEnd(a, -1);
  if (Compatible(rows, columns)) return MoreKnown(rows, columns);
  return InvalidArgument("expected square matrices, got ", ToString(a));
}

absl::Status InferCholesky(const Op& op, Types& out) {
  TL_ASSIGN_OR_RETURN(const int64_t n, CheckSquare(op));
  return Give(out, op.input(0).dtype(), Append(BatchShape(op.input(0)), {n, n}));
}

absl::Status InferSolve(const Op& op, Types& out) {
  TL_ASSIGN_OR_RETURN(const int64_t n, CheckSquare(op));
  const Tensor &a = op.input(0), &b = op.input(1);
  TL_RETURN_IF_ERROR(CheckLeastRank(b, 1));
  const bool is_vector = b.rank() == 1;
  const int64_t rows = DimFromEnd(b, is_vector ? -1 : -2);
  const absl::StatusOr<Shape> batch = Broadcast(BatchShape(a), BatchShape(b));
  if (!Compatible(n, rows) || !batch.ok()) {
    return InvalidArgument("the right-hand side ", ToString(b), " does not fit ", ToString(a));
  }
  const Shape vectors = Append(*batch, {MoreKnown(n, rows)});
  return Give(out, a.dtype(), is_vector ? vectors : Append(vectors, {DimFromEnd(b, -1)}));
}

absl::Status InferSlogdet(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckSquare(op).status());
  out.assign(2, {op.input(0).dtype(), BatchShape(op.input(0))});
  return absl::OkStatus();
}

const DefineOps kLinalgOps{
    {.signature = "Cholesky(a)",
     .doc = "The lower triangular L for which L Lᵀ is the symmetric part of each matrix. One that "
            "is not positive definite gives NaN throughout.",
     .infer = InferCholesky},
    {.signature = "TriangularSolve(a, b, lower: bool = true, unit_diagonal: bool = false)",
     .doc = "Solves a x = b, reading only one triangle of `a`, and its diagonal unless that is "
            "taken to be ones. `b` is as for Solve.",
     .infer = InferSolve},
    {.signature = "Solve(a, b)",
     .doc = "Solves a x = b by LU factorisation with partial pivoting. `b` is one vector, or "
            "matrices whose batch broadcasts with that of `a`. A singular matrix gives infinities "
            "or NaN.",
     .infer = InferSolve},
    {.signature = "Slogdet(a) -> sign, logabsdet",
     .doc = "The sign of each determinant, and the logarithm of its magnitude. A singular matrix "
            "gives 0 and -Inf.",
     .infer = InferSlogdet},
};

}  // namespace
}  // namespace tapeline
