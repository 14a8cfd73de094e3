// Reads the ops that place tensors inside a larger one: padding, a slice's gradient, and joining.
#include <algorithm>

#include "backends/mlir/dialect/attributes.h"
#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/dialect/types.h"
#include "backends/mlir/plan/importer.h"
#include "backends/mlir/plan/view_layout.h"

namespace tapeline::compiler {
namespace {

constexpr Element kCoordinate{Element::kUnsigned, 4};
constexpr size_t kMostPieces = 8;

// A map over `shape` that is 0 at `origin`.
Layout Strided(const Shape& shape, const Shape& strides, const Shape& origin) {
  std::vector<Layout::Dim> dims;
  int64_t offset = 0;
  for (size_t i = 0; i < shape.size(); ++i) {
    dims.push_back({shape[i], strides[i]});
    offset -= origin[i] * strides[i];
  }
  return Layout(dims, offset);
}

}  // namespace

Operand Importer::Inside(const Shape& shape, const Window& window) {
  const int64_t size = ElementCount(shape);
  std::optional<Operand> inside;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (window.sizes[axis] == shape[axis]) continue;
    Shape unit(shape.size());
    unit[axis] = 1;
    // Coordinates before the window wrap around, so one comparison tests both ends.
    const Operand coordinate = {Add({Node::kIota, kCoordinate, shape[axis]}).node,
                                Strided(shape, unit, window.begin)};
    const Node limit{.kind = Node::kConstant,
                     .type = kCoordinate,
                     .bits = static_cast<uint64_t>(window.sizes[axis])};
    const Operand within = Add({Node::kMap,
                                kBoolean,
                                size,
                                {coordinate, {Add(limit).node, Layout::Repeat(1, size)}},
                                FindLaneOp("Less", kCoordinate)});
    inside = !inside ? within
                     : Add({Node::kMap,
                            kBoolean,
                            size,
                            {*inside, within},
                            FindLaneOp("LogicalAnd", kBoolean)});
  }
  return *inside;
}

// Each position either loads from the update or keeps x, so the result need not be in memory.
bool Importer::ImportSliceUpdate() {
  // Without masked loads, each lane would take a branch.
  if (TypeName(op_) != "SliceUpdate" || processor_.vector_bytes < 32) return false;
  const Shape shape = ShapeOf(outputs_[0]);
  const Element type = ElementOf(outputs_[0]);
  const int64_t size = ElementCount(shape);
  const Window window = WindowOf(op_, shape);
  const Node& around = graph().nodes[Read(inputs_[0]).node];
  const bool around_zeros = around.kind == Node::kConstant && around.bits == 0;
  // The library changes a small part of a tensor in place.
  if (around.kind != Node::kConstant && 4 * ElementCount(window.sizes) < size) return false;
  if (window.sizes != ShapeOf(inputs_[1]) || window.sizes == shape || size > INT32_MAX ||
      type.bytes < 4 || std::ranges::count(window.steps, 1) != std::ssize(shape)) {
    return false;
  }
  const Layout layout = Strided(shape, RowMajorStrides(window.sizes), window.begin);
  if (layout.inner().stride != 1 || layout.inner().size < 8) return false;

  const Operand inside = Inside(shape, window);

  const LaneOp* select = FindLaneOp("Select", type);
  Operand update = Read(inputs_[1]);
  if (!graph().IsIdentity(update) || graph().nodes[update.node].kind == Node::kConstant)
    update = Flatten(inputs_[1]);
  Node node{Node::kWindow, type, size, {inside, {update.node, layout}}, select};
  if (!around_zeros) {
    const Operand x = ReadThrough(inputs_[0], Layout::Identity(size));
    node = {Node::kMap, type, size, {inside, Add(node), x}, select};
  }
  Define(outputs_[0], std::move(node));
  return true;
}

// One loop can compute pieces of one size, and store each in its place.
bool Importer::ImportConcat() {
  if (TypeName(op_) != "Concat" || inputs_.size() < 2 || inputs_.size() > kMostPieces) return false;
  const Shape shape = ShapeOf(inputs_[0]);
  const auto is_computed = [&](MlirValue x) { return graph().nodes[Read(x).node].is_generated(); };
  if (!std::ranges::any_of(inputs_, is_computed) ||
      !std::ranges::all_of(inputs_, [&](MlirValue x) { return ShapeOf(x) == shape; })) {
    return false;
  }
  const int64_t axis = FromEnd(ReadInt(op_, "axis"), std::ssize(shape));
  Node node{.kind = Node::kJoin,
            .op = FindLaneOp("Copy", ElementOf(inputs_[0])),
            .inner = ElementCount(std::span(shape).subspan(axis))};
  if (node.inner > 1 && node.inner < 8) return false;
  for (const MlirValue input : inputs_) {
    node.operands.push_back(ReadThrough(input, Layout::Identity(ElementCount(shape))));
  }
  Define(outputs_[0], std::move(node));
  return true;
}

}  // namespace tapeline::compiler
