#include "backends/mlir/fusion/ordering.h"

#include <algorithm>
#include <numeric>

namespace tapeline::compiler {
namespace {

constexpr int kMostEdgesSearched = 2000;

}  // namespace

Ordering::Ordering(const Graph& graph, const std::vector<std::vector<int>>& users)
    : users_(users), operands_(users.size()), group_of_(users.size()), visited_in_(users.size()) {
  std::iota(group_of_.begin(), group_of_.end(), 0);
  position_ = group_of_;
  for (const int node : group_of_) {
    members_.push_back({node});
    if (!graph.nodes[node].is_step()) continue;
    for (const int user : users[node]) operands_[user].push_back(node);
  }
}

std::optional<std::vector<int>> Ordering::Reach(int from, int to) {
  const bool forwards = position_[from] < position_[to];
  std::vector<int> found = {from};
  visited_in_[from] = ++search_;
  int budget = kMostEdgesSearched;
  for (size_t next = 0; next < found.size(); ++next) {
    for (const int member : members_[found[next]]) {
      for (const int node : forwards ? users_[member] : operands_[member]) {
        const int group = group_of_[node];
        if (--budget < 0 || (group == to && next > 0)) return std::nullopt;
        if (group == to || visited_in_[group] == search_) continue;
        if ((position_[group] < position_[to]) != forwards) continue;
        visited_in_[group] = search_;
        found.push_back(group);
      }
    }
  }
  found.erase(found.begin());
  std::ranges::sort(found, {}, [&](int group) { return position_[group]; });
  return found;
}

std::optional<int> Ordering::Merge(int early, int late) {
  const std::optional<std::vector<int>> after = Reach(early, late);
  if (!after) return std::nullopt;
  std::optional<std::vector<int>> before = std::vector<int>();
  if (!after->empty()) before = Reach(late, early);
  if (!before) return std::nullopt;

  // The groups that were found keep their places among them, in a new order. Those that must come
  // first only move earlier, and those that must come last only move later.
  std::vector<int> places = {position_[early], position_[late]};
  for (const int group : *before) places.push_back(position_[group]);
  for (const int group : *after) places.push_back(position_[group]);
  std::ranges::sort(places);
  for (size_t i = 0; i < before->size(); ++i) position_[(*before)[i]] = places[i];
  for (size_t i = 0; i < after->size(); ++i)
    position_[(*after)[i]] = places[before->size() + 2 + i];

  if (members_[early].size() > members_[late].size()) std::swap(early, late);
  position_[late] = places[before->size() + 1];
  for (const int member : members_[early]) {
    group_of_[member] = late;
    members_[late].push_back(member);
  }
  members_[early] = {};
  return late;
}

}  // namespace tapeline::compiler
