// The gradient of matrix multiplication.

#include "gradients/rule.h"
#include "ops/matrices.h"

namespace tapeline {
namespace {

// The dimensions of the operands and of the product, with vectors made into matrices.
struct MatrixDims {
  explicit MatrixDims(const Forward& f)
      : a(f.input_dims(0).begin(), f.input_dims(0).end()),
        b(f.input_dims(1).begin(), f.input_dims(1).end()),
        product(f.output_dims().begin(), f.output_dims().end()) {
    if (b.size() == 1) {
      b.push_back(1);
      product.push_back(1);
    }
    if (a.size() == 1) {
      a.insert(a.begin(), 1);
      product.insert(product.end() - 1, 1);
    }
  }

  Dims a, b, product;
};

// All the matrices, one below another.
Expr StackRows(const Expr& x) {
  if (x.rank() <= 2) return x;
  return Reshape(x, Dims{NumElements(x.dims().first(x.rank() - 1)), x.dim(-1)});
}

// The sum of xᵀy over the batch, down to `dims`. If that is one matrix, the sum is part of one
// deeper product, and the batch of separate products is never stored.
Expr SumOfTransposedProducts(const Expr& x, const Expr& y, const Dims& dims) {
  if (NumElements(DimSpan(dims).first(dims.size() - 2)) == 1) {
    return MatMul(MatrixTranspose(StackRows(x)), StackRows(y));
  }
  return SumTo(MatMul(MatrixTranspose(x), y), dims);
}

Expr LeftGradient(const Forward& f, const Expr& g) {
  const MatrixDims dims(f);
  const Expr each = MatMul(Reshape(g, dims.product), MatrixTranspose(Reshape(f.input(1), dims.b)));
  return Reshape(SumTo(each, dims.a), f.input_dims(0));
}

Expr RightGradient(const Forward& f, const Expr& g) {
  const MatrixDims dims(f);
  return Reshape(
      SumOfTransposedProducts(Reshape(f.input(0), dims.a), Reshape(g, dims.product), dims.b),
      f.input_dims(1));
}

const DefineGradient kMatMul("MatMul", {{In(1), LeftGradient}, {In(0), RightGradient}});

}  // namespace
}  // namespace tapeline
