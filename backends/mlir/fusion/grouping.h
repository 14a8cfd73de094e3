// Decides which nodes share a loop. A loop sees its positions as rows of equal length. It computes
// values for each position and for each row, and may reduce along rows, columns or everything.
#pragma once

#include <cstdint>
#include <vector>

#include "backends/mlir/fusion/graph.h"

namespace tapeline::compiler {

struct Domain {
  auto operator<=>(const Domain&) const = default;

  int64_t size = 1;
  // Both are 0 while nothing in the loop fixes them. Columns are reduced over `batch_rows` rows.
  int64_t row_length = 0;
  int64_t batch_rows = 0;
};

// Whether one task takes whole rows, so that the loop can use a row's reduction. Otherwise there
// are too few rows to keep the threads busy.
constexpr bool TasksOwnRows(int64_t size, int64_t row_length) {
  return row_length <= 8192 || size / row_length >= 16;
}

// One eager node, or nodes that share a loop.
struct Group {
  std::vector<int> nodes;
  Domain domain;
};

// The groups, in an order in which they can run.
std::vector<Group> FormGroups(const Graph& graph);

}  // namespace tapeline::compiler
