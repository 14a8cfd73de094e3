// Reads elementwise ops, in their cheapest form that gives the same bits.
#include <cmath>

#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/dialect/types.h"
#include "backends/mlir/plan/importer.h"

namespace tapeline::compiler {
namespace {

// Whether a node is x less the maximum of its row, as in softmax.
bool IsLessItsMax(const Graph& graph, const Node& node) {
  if (!node.Is(Node::kMap, "Sub")) return false;
  const Node& max = graph.nodes[node.operands[1].node];
  return max.Is(Node::kReduce, "Maximum") && max.inner == 1 &&
         max.operands[0] == node.operands[0] &&
         node.operands[1].layout == Layout::Repeat(max.size, max.extent);
}

}  // namespace

bool Importer::ImportMap() {
  std::string name(TypeName(op_));
  const Element type = ElementOf(inputs_.back());
  const Shape shape = ShapeOf(outputs_[0]);
  std::vector<MlirValue> inputs = inputs_;
  const double last = Number(inputs.back());
  if (name == "MulNoNan" && !std::isnan(last) && last != 0) name = "Mul";
  if (name == "Mul" && Number(inputs[0]) == 1) std::swap(inputs[0], inputs[1]);
  if ((name == "Mul" || name == "Div" || name == "Pow") && Number(inputs[1]) == 1 &&
      ShapeOf(inputs[0]) == shape) {
    return Alias(inputs[0]);
  }
  if (name == "Pow" && last == 2) {
    name = "Mul";
    inputs[1] = inputs[0];
  } else if (name == "Pow" && 2 * last == std::round(2 * last) &&
             FindLaneOp(absl::StrCat("Pow(", last, ")"), type) != nullptr) {
    name = absl::StrCat("Pow(", last, ")");
    inputs.pop_back();
  }
  if (name == "Exp" && IsLessItsMax(graph(), graph().nodes[Read(inputs[0]).node]))
    name = "ExpOfNonPositive";
  const bool may_fail =
      type.is_integer() && (name == "FloorDiv" || name == "FloorMod") && !(last > 0);
  // This op alone cannot compute a 16-bit float in float32.
  if (may_fail || (name == "NextAfter" && type.is_half())) return false;

  Node node{.kind = Node::kMap, .op = FindLaneOp(name, type)};
  if (node.op == nullptr) return false;
  const AxisOrder order = OrderOf(outputs_[0]);
  for (const MlirValue input : inputs) {
    const Layout broadcast = Layout::Broadcast(ShapeOf(input), shape);
    node.operands.push_back(ReadThrough(input, *ToRowMajor(shape, order).Then(broadcast), order));
  }
  const bool is_split = name == "GeluGrad" && !type.is_half() && SplitGeluGrad(node);
  const Operand first = node.operands[0];
  const int id = Define(outputs_[0], std::move(node), is_split ? MlirOperation{} : op_, order);
  if (name == "Gelu") gelus_[first] = id;
  return true;
}

bool Importer::SplitGeluGrad(Node& node) {
  const auto gelu = gelus_.find(node.operands[0]);
  if (gelu == gelus_.end()) return false;
  Node slope = graph().nodes[gelu->second];
  slope.op = FindLaneOp("GeluSlope", slope.type);
  slope.twin = gelu->second;
  node.op = FindLaneOp("MulNoNan", slope.type);
  node.operands[0] = Add(std::move(slope));
  return true;
}

}  // namespace tapeline::compiler
