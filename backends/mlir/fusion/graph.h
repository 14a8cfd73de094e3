// A specialised trace as fusion sees it. Views are gone: each operand says how it reads its node.
#pragma once

#include <cstdint>
#include <vector>

#include "backends/mlir/emit/lane_op.h"
#include "backends/mlir/fusion/layout.h"

namespace tapeline::compiler {

// Up to this stride, a load takes a few shuffles. Beyond it, elements are loaded one by one.
inline constexpr int64_t kLongestCheapStride = 8;

// A tile of a matrix product has this many vectors, to keep two multipliers of latency 4 busy.
inline constexpr int kProductParts = 8;

// The axis that a matrix product sums over, and its stride in each factor.
struct Depth {
  auto operator<=>(const Depth&) const = default;

  int64_t size = 0;
  int64_t left_stride = 0;
  int64_t right_stride = 0;
};

struct Operand {
  auto operator<=>(const Operand&) const = default;

  int node;
  // From a position in the user's domain to one in the node.
  Layout layout;
};

struct Node {
  enum Kind {
    kGiven,     // In memory from the start.
    kConstant,  // The same bits everywhere.
    kIota,      // Each element is its own position.
    kEager,     // Computed by the library, from operands whose layouts do not matter.
    kMap,
    kReduce,   // Of an operand seen as [outer, extent, inner], along the middle.
    kProduct,  // Of matrices, with rows of length `inner`. The operands are read at depth 0.
    kWindow,   // The second operand where the first is true, and 0 where it may be out of bounds.
    kJoin,     // The operands by turns, `inner` elements at a time.
  };

  bool Is(Kind wanted, std::string_view name) const { return kind == wanted && op->name == name; }
  bool is_generated() const { return kind > kEager; }
  bool is_step() const { return is_generated() || kind == kEager; }
  // Whether the node reads an operand in its own way, and so needs it in memory.
  bool Addresses(const Operand& operand) const {
    return kind == kProduct || (kind == kWindow && &operand == &operands[1]);
  }
  // The number of positions that the node loops over.
  int64_t domain() const { return kind == kJoin ? size / std::ssize(operands) : size * extent; }

  Kind kind = kGiven;
  Element type{};
  int64_t size = 1;
  std::vector<Operand> operands{};
  const LaneOp* op = nullptr;
  // A constant's value, or a reduction's identity.
  uint64_t bits = 0;
  int64_t extent = 1;
  int64_t inner = 1;
  Depth depth{};
  // An earlier map whose formula has most of this one's steps, so that they are best in one loop.
  int twin = -1;
};

// Every node comes after its operands.
struct Graph {
  int Add(Node node) {
    nodes.push_back(std::move(node));
    return static_cast<int>(nodes.size()) - 1;
  }

  bool IsIdentity(const Operand& operand) const {
    return operand.layout == Layout::Identity(nodes[operand.node].size);
  }

  // For each node, those that read it, once for each operand. Nodes that lead to no result and no
  // eager step are dead, and read nothing.
  std::vector<std::vector<int>> Users() const;
  // The nodes that results and eager steps need in memory.
  std::vector<bool> Exposed() const;

  std::vector<Node> nodes;
  std::vector<int> results;
};

// Joins each product that has one use into the sum that uses it. Doing this once, before any node
// is computed twice, gives a value the same bits in every kernel, as `x == max(x)` needs.
void ContractProducts(Graph& graph);

}  // namespace tapeline::compiler
