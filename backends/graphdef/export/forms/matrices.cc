// Products and factorisations of matrices.
#include <cmath>

#include "backends/graphdef/export/form.h"
#include "backends/graphdef/export/writer.h"

namespace tapeline::graphdef::exporter {
namespace {

// A tensor of any rank, a vector too, times one matrix.
Term RowsTimesMatrix(const Site& s) {
  const Term leading = Slice(s.ShapeOf(0), 0, 0, -1);
  const Term rows = Concat({Reduce("Prod", leading, Dims{0}, true), Slice(s.ShapeOf(1), 0, 0, 1)});
  return Reshape(Op("MatMul", {Reshape(s[0], rows), s[1]}),
                 Concat({leading, Slice(s.ShapeOf(1), 0, 1, 2)}));
}

Results Product(const Site& s) {
  if (!s.symbol(0).has_rank() && s.symbol(1).rank() == 2) return RowsTimesMatrix(s);
  const int64_t left = s.symbol(0).rank();
  const int64_t right = s.symbol(1).rank();
  if (left == 2 && right == 2) return Op("MatMul", s.terms);
  Term product =
      MatMul(left == 1 ? ExpandDims(s[0], 0) : s[0], right == 1 ? ExpandDims(s[1], 1) : s[1]);
  if (left == 1) product = Squeeze(product, {-2});
  return right == 1 ? Squeeze(product, {-1}) : product;
}

Term Transposed(const Site& s) {
  const int64_t rank = s.symbol(0).rank();
  return SwapAxes(s[0], rank, rank - 2, rank - 1);
}

Term Identity(const Site& s) {
  const Term positions = Iota(s.Dim(0, -1));
  return Equal(ExpandDims(positions, 1), positions);
}

// Where TensorFlow fails to factorise, it fills only the lower triangle with NaN.
Results Cholesky(const Site& s) {
  const Term factor = Op("Cholesky", {(s[0] + Transposed(s)) * Like(s[0], 0.5)});
  const Term has_failed = Reduce("Any", Op("IsNan", {factor}), Dims{-2, -1}, true);
  return Select(has_failed, Like(factor, NAN), factor);
}

Results Solve(const Site& s) {
  const bool is_vector = s.symbol(1).rank() == 1;
  Term a = s[0];
  Term b = is_vector ? ExpandDims(s[1], 1) : s[1];
  Term x;
  if (s.step.type == "TriangularSolve") {
    if (s.step.Bool("unit_diagonal")) a = Select(Identity(s), Like(a, 1), a);
    x = Op("MatrixTriangularSolve", {a, b}, {{"lower", s.step.Bool("lower")}});
  } else {
    // MatrixSolve does not broadcast. Sums of nothing are zeros with the shape of each batch.
    const auto batch_of = [](const Term& matrices) {
      return Reduce("Sum", Slice(matrices, -1, 0, 0), Dims{-2, -1}, true);
    };
    x = Op("MatrixSolve", {a + batch_of(b), b + batch_of(a)});
  }
  return is_vector ? Squeeze(x, {-1}) : x;
}

Results Einsum(const Site& s) {
  const std::string equation = s.step.String("equation");
  if (s.terms.size() > 2 || equation.find("->") == equation.npos) {
    return s.writer.WriteForAnySize(s.step, s.terms, s.graph);
  }
  std::string compact = equation;
  std::erase(compact, ' ');
  return Op("Einsum", s.terms, {{"equation", compact}});
}

const DefineForms kMatrixForms{
    {"MatMul", kBits, Product},
    {"Einsum", kBits, Einsum, true},
    {"Cholesky", kHalves, Cholesky},
    {"Solve TriangularSolve", kHalves, Solve},
    {"Slogdet", kHalves,
     [](const Site& s) -> Results {
       return s.graph.AddAll("LogMatrixDeterminant", s.terms, {}, Types(2, {s[0].dtype}));
     }},
};

}  // namespace
}  // namespace tapeline::graphdef::exporter
