// Reads the matrix products that gain from sharing a loop with their neighbours: those with a side
// that is a vector, and those whose right side stays in the first-level cache.
#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/dialect/types.h"
#include "backends/mlir/plan/importer.h"

namespace tapeline::compiler {
namespace {

constexpr int64_t kMostCachedBytes = 32 << 10;
constexpr int64_t kMostProductDepth = 512;
constexpr int64_t kMostShallowDepth = 24;
// Up to this many multiplications, a call to the library's kernel costs more than a poor tile.
constexpr int64_t kTinyProduct = 1 << 16;

// The strides of a matrix: a map for its rows, which holds the offset, and one stride along them.
struct Matrix {
  Layout rows;
  int64_t stride;
};

std::optional<Matrix> AsMatrix(const Layout& layout, int64_t rows, int64_t columns) {
  const std::optional<Layout> down = Layout({{rows, columns}}).Then(layout);
  const std::optional<Layout> across = Layout::Identity(columns).Then(layout);
  if (!down || !across) return std::nullopt;
  const int64_t stride = across->inner().stride;
  if (down->Extended({columns, stride}) != layout) return std::nullopt;
  return Matrix{*down, stride};
}

}  // namespace

bool Importer::ImportProduct() {
  if (TypeName(op_) != "MatMul") return false;
  const Element type = ElementOf(outputs_[0]);
  const Shape right = ShapeOf(inputs_[1]);
  const int64_t depth = ShapeOf(inputs_[0]).back();
  const int64_t columns = right.size() == 1 ? 1 : right.back();
  const int64_t rows = ElementCount(ShapeOf(inputs_[0])) / depth;
  if (!type.is_real() || type.is_half() || ElementCount(right) != depth * columns) return false;

  if (depth == 1) {
    // A sum starts from +0, which turns a product of -0 into +0.
    const Operand zero = {Add({Node::kConstant, type}).node, Layout::Repeat(1, rows * columns)};
    Node node{.kind = Node::kMap, .op = FindLaneOp("MulAdd", type)};
    node.operands = {ReadThrough(inputs_[0], Layout::Repeat(rows, columns)),
                     ReadThrough(inputs_[1], Layout({{rows, 0}, {columns, 1}})), zero};
    Define(outputs_[0], std::move(node));
    return true;
  }
  if (columns == 1) return ImportThinProduct(inputs_[0], inputs_[1], rows, depth, true);
  if (rows == 1) return ImportThinProduct(inputs_[1], inputs_[0], columns, depth, false);

  // A row of the result fits one tile, and tiles of several rows divide the result.
  const int64_t vectors = CeilDiv(columns * type.bytes, processor_.vector_bytes);
  if (vectors > kProductParts || depth > kMostProductDepth ||
      depth * columns * type.bytes > kMostCachedBytes) {
    return false;
  }
  const bool tiles_well =
      rows % (kProductParts / vectors) == 0 && 2 * columns * type.bytes > processor_.vector_bytes;
  // A deep product is bound by arithmetic, at which the library's kernel is as good.
  if ((!tiles_well || depth > kMostShallowDepth) && rows * depth * columns > kTinyProduct)
    return false;

  Operand left = Read(inputs_[0]);
  if (!AsMatrix(left.layout, rows, depth) || graph().nodes[left.node].kind == Node::kConstant)
    left = Flatten(inputs_[0]);
  const std::optional<Matrix> a = AsMatrix(left.layout, rows, depth);
  Operand across = Read(inputs_[1]);
  std::optional<Matrix> b = AsMatrix(across.layout, depth, columns);
  if (!b || b->stride != 1 || b->rows.dims().size() != 1) {
    across = Flatten(inputs_[1]);
    b = AsMatrix(across.layout, depth, columns);
  }
  Define(outputs_[0],
         {.kind = Node::kProduct,
          .operands = {{left.node, a->rows.Extended({columns, 0})},
                       {across.node, Layout({{rows, 0}, {columns, 1}}, b->rows.offset())}},
          .op = FindLaneOp("MulAdd", type),
          .inner = columns,
          .depth = {depth, a->stride, b->rows.inner().stride}},
         op_);
  return true;
}

bool Importer::ImportThinProduct(MlirValue matrix, MlirValue vector, int64_t count, int64_t depth,
                                 bool depth_is_inner) {
  // The loop follows the matrix as it lies in memory.
  Layout order = Layout::Identity(count * depth);
  const int64_t length = depth_is_inner ? depth : count;
  const Layout swapped({{length, 1}, {count * depth / length, length}});
  const std::optional<Layout> transposed = swapped.Then(Read(matrix).layout);
  if (Read(matrix).layout.inner().stride != 1 && transposed && transposed->inner().stride == 1) {
    order = swapped;
    depth_is_inner = !depth_is_inner;
  }
  const Element type = ElementOf(matrix);
  Node terms{
      .kind = Node::kMap, .type = type, .size = count * depth, .op = FindLaneOp("Mul", type)};
  terms.operands = {ReadThrough(matrix, order),
                    ReadThrough(vector, depth_is_inner ? Layout({{count, 0}, {depth, 1}})
                                                       : Layout::Repeat(depth, count))};
  Define(outputs_[0], {.kind = Node::kReduce,
                       .operands = {Add(std::move(terms))},
                       .op = FindLaneOp("Add", type),
                       .extent = depth,
                       .inner = depth_is_inner ? 1 : count});
  return true;
}

}  // namespace tapeline::compiler
