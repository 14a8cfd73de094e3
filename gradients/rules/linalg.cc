// The gradients of triangles, factorisations and solves. They are made of the same ops, so all
// orders exist.

#include "gradients/rule.h"
#include "ops/math.h"
#include "ops/matrices.h"

namespace tapeline {
namespace {

// The solution of Lᵀ x = b, for a lower triangular L.
Expr SolveTransposed(const Expr& l, const Expr& b) {
  return Call<"TriangularSolve">(MatrixTranspose(l), b, false);
}

// From dL = L Φ(L⁻¹ dA L⁻ᵀ), where Φ takes the lower triangle and halves the diagonal.
Expr CholeskyGradient(const Forward& f, const Expr& g) {
  const Expr l = Widen(f.output());
  const Expr product = MatMul(MatrixTranspose(l), Widen(g));
  // Half of this is the symmetric part of Φ(product).
  const Expr mirrored = Call<"Tril">(product) + MatrixTranspose(Call<"Tril">(product, -1));
  const Expr gradient = SolveTransposed(l, MatrixTranspose(SolveTransposed(l, mirrored * 0.5)));
  return Cast(gradient, g.dtype());
}

// For x = A⁻¹ b, the gradient of b is A⁻ᵀ g, and that of A is minus that times xᵀ.
template <bool kTriangular>
void SolveGradient(const Forward& f, const Exprs& output_grads, Exprs& input_grads) {
  const bool lower = kTriangular && f.attr(0).as_bool(), unit = kTriangular && f.attr(1).as_bool();
  Dims columns(f.output_dims().begin(), f.output_dims().end());
  Dims b_columns(f.input_dims(1).begin(), f.input_dims(1).end());
  if (b_columns.size() == 1) {
    columns.push_back(1);
    b_columns.push_back(1);
  }
  const Expr transposed = MatrixTranspose(f.input(0)), g = Reshape(output_grads[0], columns);
  const Expr db = kTriangular ? Call<"TriangularSolve">(transposed, g, !lower, unit)
                              : Call<"Solve">(transposed, g);
  if (f.needs(1)) input_grads[1] = Reshape(SumTo(db, b_columns), f.input_dims(1));
  if (!f.needs(0)) return;
  Expr da = SumTo(MatMul(-db, MatrixTranspose(Reshape(f.output(), columns))), f.input_dims(0));
  if (kTriangular) da = lower ? Call<"Tril">(da, unit ? -1 : 0) : Call<"Triu">(da, unit ? 1 : 0);
  input_grads[0] = da;
}

// The gradient of log |det A| is A⁻ᵀ, and the sign has none.
void SlogdetGradient(const Forward& f, const Exprs& output_grads, Exprs& input_grads) {
  if (!output_grads[1]) return;
  const Expr a = f.input(0);
  const Expr identity = Call<"Eye">(f.builder(), a.dim(-1), a.dim(-1), 0, a.dtype());
  const Expr g = Reshape(output_grads[1], Append(f.output_dims(1), {1, 1}).dims);
  input_grads[0] = Chain(Call<"Solve">(MatrixTranspose(a), identity), g);
}

template <OpName kTriangle>
Expr TriangleGradient(const Forward& f, const Expr& g) {
  return Call<kTriangle>(g, f.attr(0));
}

const DefineGradient kTril("Tril", {{kReadsNothing, TriangleGradient<"Tril">}}, kAnyShape);
const DefineGradient kTriu("Triu", {{kReadsNothing, TriangleGradient<"Triu">}}, kAnyShape);
const DefineGradient kCholesky("Cholesky", {{Out(), CholeskyGradient}});
const DefineJointGradient kTriangularSolve("TriangularSolve", {In(0) | Out(), SolveGradient<true>});
const DefineJointGradient kSolve("Solve", {In(0) | Out(), SolveGradient<false>});
const DefineJointGradient kSlogdet("Slogdet", {In(0), SlogdetGradient});

}  // namespace
}  // namespace tapeline
