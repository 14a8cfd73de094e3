// Keeps a graph's nodes in groups, and the groups in an order in which they can run, while groups
// are merged. It is Pearce and Kelly's incremental topological sort, with a bound on each search
// that keeps the whole linear in the size of the graph.
#pragma once

#include <optional>
#include <vector>

#include "backends/mlir/fusion/graph.h"

namespace tapeline::compiler {

// A group is known by one of its nodes. Each node starts alone.
class Ordering {
 public:
  Ordering(const Graph& graph, const std::vector<std::vector<int>>& users);

  int GroupOf(int node) const { return group_of_[node]; }
  const std::vector<int>& Members(int group) const { return members_[group]; }
  int Position(int group) const { return position_[group]; }

  // Gives the merged group, unless a third must run between the two. `early` comes before `late`.
  std::optional<int> Merge(int early, int late);

 private:
  // The groups between `from` and `to` that depend on `from`, or that it depends on if it is the
  // later one. Gives nothing if one of them leads on to `to`, or if there are too many.
  std::optional<std::vector<int>> Reach(int from, int to);

  const std::vector<std::vector<int>>& users_;
  std::vector<std::vector<int>> operands_;
  std::vector<int> group_of_;
  std::vector<std::vector<int>> members_;
  std::vector<int> position_;
  std::vector<int> visited_in_;
  int search_ = 0;
};

}  // namespace tapeline::compiler
