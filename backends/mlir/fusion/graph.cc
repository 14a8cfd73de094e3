#include "backends/mlir/fusion/graph.h"

#include <algorithm>

namespace tapeline::compiler {

std::vector<std::vector<int>> Graph::Users() const {
  const std::vector<bool> exposed = Exposed();
  std::vector<std::vector<int>> users(nodes.size());
  for (int id = static_cast<int>(nodes.size()) - 1; id >= 0; --id) {
    std::ranges::reverse(users[id]);
    if (nodes[id].kind != Node::kEager && !exposed[id] && users[id].empty()) continue;
    for (const Operand& operand : nodes[id].operands) users[operand.node].push_back(id);
  }
  return users;
}

std::vector<bool> Graph::Exposed() const {
  std::vector<bool> exposed(nodes.size());
  for (const int result : results) exposed[result] = true;
  for (const Node& node : nodes) {
    if (node.kind != Node::kEager) continue;
    for (const Operand& operand : node.operands) exposed[operand.node] = true;
  }
  return exposed;
}

void ContractProducts(Graph& graph) {
  const std::vector<std::vector<int>> users = graph.Users();
  const std::vector<bool> exposed = graph.Exposed();
  for (Node& sum : graph.nodes) {
    if (sum.type != kFloat32 && sum.type != kFloat64) continue;
    if (!sum.Is(Node::kMap, "Add") && !sum.Is(Node::kMap, "Sub")) continue;
    for (const int side : {1, 0}) {
      const int id = sum.operands[side].node;
      const Node& product = graph.nodes[id];
      if (!product.Is(Node::kMap, "Mul") || users[id].size() != 1 || exposed[id]) continue;
      if (!graph.IsIdentity(sum.operands[side])) continue;
      sum.op = FindLaneOp(sum.Is(Node::kMap, "Add") ? "MulAdd"
                          : side == 0               ? "MulSub"
                                                    : "NegMulAdd",
                          sum.type);
      sum.operands = {product.operands[0], product.operands[1], sum.operands[1 - side]};
      break;
    }
  }
}

}  // namespace tapeline::compiler
