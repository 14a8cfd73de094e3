// Reads reductions along neighbouring axes.
#include <algorithm>
#include <cmath>
#include <limits>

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

}  // namespace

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
  for (size_t i = 0; i < shape.size(); ++i) {
    if (reduced[i] && shape[i] > 1 && node.inner > 1) return false;
    if (reduced[i]) node.extent *= shape[i];
    if (!reduced[i] && node.extent > 1) node.inner *= shape[i];
  }
  if (node.extent == 1) return Alias(inputs_[0]);
  if (node.op == nullptr) return false;

  node.operands = {ReadThrough(inputs_[0], Layout::Identity(node.domain()))};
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
