// Turns groups into kernels. Here it is decided which values cross from one kernel to another
// through memory, and which are cheaper to compute again.
#pragma once

#include <optional>
#include <vector>

#include "backends/mlir/fusion/graph.h"
#include "backends/mlir/fusion/kernel.h"

namespace tapeline::compiler {

// A kernel with the nodes of its buffers, or else an eager node as the only output.
struct Step {
  std::optional<Kernel> kernel;
  std::vector<int> inputs;
  std::vector<int> outputs;
};

std::vector<Step> FormSteps(const Graph& graph);

}  // namespace tapeline::compiler
