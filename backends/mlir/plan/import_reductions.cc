// Reads reductions along neighbouring axes.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "backends/mlir/dialect/attributes.h"
#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/dialect/types.h"
#include "backends/mlir/plan/importer.h"

namespace tapeline::compiler {
namespace {

struct Reduction {
  uint64_t Identity(Element type) const {
    if (type.is_real()) return type.BitsOf(identity);
    if (std::isinf(identity)) return identity < 0 ? type.lowest() : type.highest();
    return static_cast<uint64_t>(identity);
  }

  std::string_view name;
  std::string_view op;
  double identity;
};

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr Reduction kReductions[] = {
    {"Sum", "Add", 0},
    {"Prod", "Mul", 1},
    {"Max", "Maximum", -kInfinity},
    {"Min", "Minimum", kInfinity},
};

// Sets the node's extent and inner size, for a loop in `order`. Gives false unless the reduced axes
// are neighbours there, and the others give a row-major result.
bool SplitAxes(const Shape& shape, const std::vector<bool>& reduced, const AxisOrder& order,
               Node& node) {
  node.extent = node.inner = 1;
  int64_t last_kept = -1;
  for (int64_t i = 0; i < std::ssize(shape); ++i) {
    const int64_t axis = order.empty() ? i : order[i];
    if (shape[axis] == 1) continue;
    if (reduced[axis] ? node.inner > 1 : std::exchange(last_kept, axis) > axis) return false;
    if (reduced[axis]) node.extent *= shape[axis];
    if (!reduced[axis] && node.extent > 1) node.inner *= shape[axis];
  }
  return true;
}

}  // namespace

bool IsReduction(std::string_view type) {
  return std::ranges::count(kReductions, type, &Reduction::name) != 0;
}

std::string_view ReductionName(const LaneOp& op) {
  return std::ranges::find(kReductions, op.name, &Reduction::op)->name;
}

bool Importer::ImportReduction() {
  const auto* reduction = std::ranges::find(kReductions, TypeName(op_), &Reduction::name);
  if (reduction == std::end(kReductions)) return false;
  const Shape shape = ShapeOf(inputs_[0]);
  const std::optional<Shape> axes = ReadInts(op_, "axes");
  std::vector<bool> reduced(shape.size(), !axes);
  for (const int64_t axis : axes.value_or(Shape())) {
    reduced[FromEnd(axis, std::ssize(shape))] = true;
  }

  const Element stored = ElementOf(inputs_[0]);
  const Element type = stored.is_half() ? kFloat32 : stored;
  Node node{.kind = Node::kReduce,
            .type = type,
            .size = ElementCount(ShapeOf(outputs_[0])),
            .op = FindLaneOp(reduction->op, type),
            .bits = reduction->Identity(type)};
  AxisOrder order = OrderOf(inputs_[0]);
  if (!SplitAxes(shape, reduced, order, node)) {
    order.clear();
    if (!SplitAxes(shape, reduced, order, node)) return false;
  }
  if (node.extent == 1) return Alias(inputs_[0]);
  if (node.op == nullptr) return false;

  node.operands = {ReadThrough(inputs_[0], ToRowMajor(shape, order), order)};
  if (type == stored) {
    Define(outputs_[0], std::move(node), op_);
    return true;
  }
  Node cast{Node::kMap, type, node.domain(), node.operands, FindLaneOp("Cast", type)};
  node.operands = {Add(cast)};
  cast.operands = {Add(std::move(node))};
  Define(outputs_[0], std::move(cast));
  return true;
}

}  // namespace tapeline::compiler
