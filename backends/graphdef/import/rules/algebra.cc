// Reductions, scans along an axis, and products and factorisations of matrices.
#include "backends/graphdef/import/node.h"

namespace tapeline::graphdef::importer {
namespace {

Results Reduce(Node& n) {
  const Attrs attrs{{"axes", n.ConstantInts(1)}, {"keepdims", n.Bool("keep_dims")}};
  const Value& x = n.input(0);
  if (n.type() != "Mean" || IsFloat(x.dtype())) return n.Op(n.type().c_str(), {x}, attrs);
  return n.Cast(n.Op("Mean", {n.Cast(x, TL_FLOAT64)}, attrs), x.dtype());
}

Results FindExtreme(Node& n) {
  return n.Cast(n.Op(n.type().c_str(), {n.input(0)}, {{"axis", n.ConstantInt(1)}}),
                n.Type("output_type", TL_INT64));
}

Results Accumulate(Node& n) {
  const int64_t axis = n.ConstantInt(1);
  const bool is_exclusive = n.Bool("exclusive");
  const bool reverse = n.Bool("reverse");
  const Value all = n.Op(n.type() == "Cumsum" ? "CumSum" : "CumProd", {n.input(0)},
                         {{"axis", axis}, {"include_initial", is_exclusive}, {"reverse", reverse}});
  if (!is_exclusive) return all;
  return reverse ? n.Slice(all, axis, 1, INT64_MAX) : n.Slice(all, axis, 0, -1);
}

Results TopK(Node& n) {
  n.Pass({"sorted"});  // sorted results serve either way
  Values top = n.OpAll("TopK", {n.input(0)}, {{"k", n.ConstantInt(1)}});
  top[1] = n.Cast(top[1], n.Type("index_type", TL_INT32));
  return top;
}

Value Matrices(Node& n, size_t index, const char* transposed) {
  return n.Bool(transposed) ? n.Op("MatrixTranspose", {n.input(index)}) : n.input(index);
}

Results MatMul(Node& n) {
  n.Pass({"grad_a", "grad_b"});
  return n.Op("MatMul", {Matrices(n, 0, "transpose_a"), Matrices(n, 1, "transpose_b")});
}

Results BatchMatMul(Node& n) {
  n.Pass({"grad_x", "grad_y"});
  const tl_dtype dtype = n.Type("Tout", n.input(0).dtype());
  return n.Op("MatMul",
              {n.Cast(Matrices(n, 0, "adj_x"), dtype), n.Cast(Matrices(n, 1, "adj_y"), dtype)});
}

// TensorFlow reads only the lower triangle.
Results Cholesky(Node& n) {
  const Value below = n.Op("Tril", n.inputs(), {{"k", -1}});
  const Value whole = n.Op("Add", {n.Op("Tril", n.inputs()), n.Op("MatrixTranspose", {below})});
  return n.Op("Cholesky", {whole});
}

Results TriangularSolve(Node& n) {
  return n.Op("TriangularSolve", {Matrices(n, 0, "adjoint"), n.input(1)},
              {{"lower", n.Bool("lower", true) != n.Bool("adjoint")}});
}

const DefineRules kAlgebraRules{
    {"All Any Max Mean Min Prod Sum", Reduce},
    {"ArgMax ArgMin", FindExtreme},
    {"Cumsum Cumprod", Accumulate},
    {"TopKV2", TopK, "values indices"},
    {"MatMul", MatMul},
    {"BatchMatMul BatchMatMulV2 BatchMatMulV3", BatchMatMul},
    {"Einsum",
     [](Node& n) -> Results {
       return n.Op("Einsum", n.inputs(), {{"equation", n.String("equation")}});
     }},
    {"Cholesky", Cholesky},
    {"MatrixSolve",
     [](Node& n) -> Results { return n.Op("Solve", {Matrices(n, 0, "adjoint"), n.input(1)}); }},
    {"MatrixTriangularSolve", TriangularSolve},
    {"LogMatrixDeterminant", [](Node& n) -> Results { return n.OpAll("Slogdet", n.inputs()); },
     "sign log_abs_determinant"},
};

}  // namespace
}  // namespace tapeline::graphdef::importer
