// Reads a specialised trace into the graph that fusion works on, and remembers the way back.
#pragma once

#include <unordered_map>
#include <vector>

#include "backends/mlir/fusion/graph.h"
#include "backends/mlir/jit/processor.h"
#include "backends/mlir/plan/orientation.h"
#include "mlir-c/IR.h"

namespace tapeline::compiler {

// Either part is null where the trace has no counterpart of a node.
struct Origin {
  MlirValue value{};
  // An op that gives the node from the node's operands.
  MlirOperation op{};
  // How the node holds the value.
  AxisOrder order{};
  // Whether the node is a copy of the value, which the library makes if a kernel reads it.
  bool is_copy = false;
};

struct Imported {
  Graph graph;
  std::vector<Origin> origins;
  // Values that need no op, because they have the elements of another, perhaps in another shape.
  std::unordered_map<const void*, MlirValue> aliases;
};

enum class Results {
  kAny,
  kComputed,  // Each is a node of its own that a kernel stores, even if that takes a copy.
};

Imported Import(MlirBlock body, const Processor& processor, Results results);

bool IsReduction(std::string_view type);
// The type of the op that reduces with `op`, such as Sum for Add.
std::string_view ReductionName(const LaneOp& op);

}  // namespace tapeline::compiler
