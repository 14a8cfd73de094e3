#include "backends/mlir/fusion/grouping.h"

#include <algorithm>
#include <optional>

#include "backends/mlir/fusion/ordering.h"

namespace tapeline::compiler {
namespace {

// LLVM's time for one function grows faster than its size.
constexpr int kMostCostInLoop = 700;
constexpr int kMostCostBesideProduct = 160;
constexpr int kProductCost = 8;
// A node tries the loops of only so many of its users.
constexpr size_t kMostAttempts = 8;

bool Agree(int64_t& slot, int64_t value) {
  if (slot == 0) slot = value;
  return value == 0 || slot == value;
}

struct Loop {
  Domain domain;
  // Whether the loop could not become the values for the rows of another.
  bool is_fixed = false;
  int cost = 0;
  int most_cost = kMostCostInLoop;
};

Loop LoopOf(const Node& node) {
  Loop loop{{node.domain()}, node.kind != Node::kMap, node.op->cost + 1};
  const bool reduces = node.kind == Node::kReduce;
  if (node.kind == Node::kProduct) {
    loop = {{node.size, node.inner}, true, kProductCost, kMostCostBesideProduct};
  } else if (reduces && node.inner > 1) {
    loop.domain.row_length = node.inner;
    loop.domain.batch_rows = node.extent;
  } else if (reduces && node.size > 1) {
    loop.domain.row_length = node.extent;
  }
  return loop;
}

// The smaller loop, if there is one, becomes the values for each row of the larger.
std::optional<Loop> Join(Loop a, Loop b) {
  if (a.domain.size < b.domain.size) std::swap(a, b);
  if (a.domain.size != b.domain.size) {
    if (b.is_fixed || b.domain.row_length != 0 || a.domain.size % b.domain.size != 0) {
      return std::nullopt;
    }
    b.domain.row_length = a.domain.size / b.domain.size;
  }
  a.is_fixed |= b.is_fixed;
  a.cost += b.cost;
  a.most_cost = std::min(a.most_cost, b.most_cost);
  if (a.cost > a.most_cost || !Agree(a.domain.row_length, b.domain.row_length) ||
      !Agree(a.domain.batch_rows, b.domain.batch_rows)) {
    return std::nullopt;
  }
  return a;
}

class Grouper {
 public:
  explicit Grouper(const Graph& graph)
      : graph_(graph),
        users_(graph.Users()),
        ordering_(graph, users_),
        loops_(users_.size()),
        row_length_(users_.size()) {
    for (int id = 0; id < std::ssize(users_); ++id) {
      const Node& node = graph.nodes[id];
      if (!node.is_generated()) continue;
      loops_[id] = LoopOf(node);
      row_length_[id] = RowLengthBehind(node);
    }
  }

  std::vector<Group> Run() {
    for (int id = 0; id < std::ssize(users_); ++id) {
      const int twin = graph_.nodes[id].twin;
      if (twin >= 0) TryMerge(twin, id);
    }
    // Users come first, so that a value is computed where it is needed, not saved until then.
    for (int id = static_cast<int>(users_.size()) - 1; id >= 0; --id) {
      if (graph_.nodes[id].is_generated()) JoinUsers(id);
    }
    for (int id = 0; id < std::ssize(users_); ++id) {
      if (graph_.nodes[id].kind != Node::kConstant && graph_.nodes[id].kind != Node::kIota)
        JoinReaders(id);
    }
    return Collect();
  }

 private:
  // The length of the rows whose reductions `node` is computed from, or 0.
  int64_t RowLengthBehind(const Node& node) const {
    if (node.kind == Node::kReduce) {
      return node.inner == 1 && TasksOwnRows(node.domain(), node.extent) ? node.extent : 0;
    }
    if (node.kind != Node::kMap) return 0;
    for (const Operand& operand : node.operands) {
      if (row_length_[operand.node] != 0 && graph_.IsIdentity(operand)) {
        return row_length_[operand.node];
      }
    }
    return 0;
  }

  void JoinUsers(int id) {
    std::vector<int> users;
    for (const int user : users_[id]) {
      if (graph_.nodes[user].is_generated()) users.push_back(user);
    }
    // A row's value gains most from the loop over its row. Otherwise the earliest user goes first,
    // as the later ones may depend on it.
    std::ranges::sort(users, {}, [&](int user) {
      const int group = ordering_.GroupOf(user);
      const bool over_rows = loops_[group].domain.size == graph_.nodes[id].size * row_length_[id];
      return std::pair(!over_rows, ordering_.Position(group));
    });
    size_t failures = 0;
    for (const int user : users) {
      if (!TryMerge(id, user) && ++failures == kMostAttempts) break;
    }
  }

  // Loops that read all of one tensor can read it once.
  void JoinReaders(int id) {
    std::vector<int> readers;
    for (const int user : users_[id]) {
      const Node& node = graph_.nodes[user];
      const auto reads_all = [&](const Operand& x) { return x.node == id && graph_.IsIdentity(x); };
      if (!node.is_generated() || !std::ranges::any_of(node.operands, reads_all)) continue;
      if (std::ranges::any_of(readers, [&](int reader) { return TryMerge(reader, user); }))
        continue;
      if (readers.size() == kMostAttempts) readers.pop_back();
      readers.insert(readers.begin(), user);
    }
  }

  // Whether `user` can have `operand` in registers, given rows of a length that this may fix.
  bool CanPass(const Operand& operand, const Node& user, Domain& domain) const {
    const Node& source = graph_.nodes[operand.node];
    const int64_t length = row_length_[operand.node];
    if (user.Addresses(operand) || source.kind == Node::kJoin) return false;
    if (graph_.IsIdentity(operand)) {
      return source.kind != Node::kReduce || (length != 0 && Agree(domain.row_length, length));
    }
    return length != 0 && operand.layout == Layout::Repeat(source.size, length) &&
           user.domain() == domain.size && Agree(domain.row_length, length);
  }

  // Whether the two nodes share a loop afterwards.
  bool TryMerge(int a, int b) {
    int early = ordering_.GroupOf(a);
    int late = ordering_.GroupOf(b);
    if (early == late) return true;
    if (ordering_.Position(early) > ordering_.Position(late)) std::swap(early, late);
    std::optional<Loop> loop = Join(loops_[early], loops_[late]);
    if (!loop) return false;
    for (const int member : ordering_.Members(late)) {
      const Node& user = graph_.nodes[member];
      for (const Operand& operand : user.operands) {
        if (ordering_.GroupOf(operand.node) == early && !CanPass(operand, user, loop->domain)) {
          return false;
        }
      }
    }
    const std::optional<int> merged = ordering_.Merge(early, late);
    if (merged) loops_[*merged] = *loop;
    return merged.has_value();
  }

  std::vector<Group> Collect() const {
    std::vector<Group> by_position(users_.size());
    for (int id = 0; id < std::ssize(users_); ++id) {
      if (!graph_.nodes[id].is_step()) continue;
      const int group = ordering_.GroupOf(id);
      by_position[ordering_.Position(group)].nodes.push_back(id);
      by_position[ordering_.Position(group)].domain = loops_[group].domain;
    }
    std::erase_if(by_position, [](const Group& group) { return group.nodes.empty(); });
    return by_position;
  }

  const Graph& graph_;
  const std::vector<std::vector<int>> users_;
  Ordering ordering_;
  std::vector<Loop> loops_;
  std::vector<int64_t> row_length_;
};

}  // namespace

std::vector<Group> FormGroups(const Graph& graph) { return Grouper(graph).Run(); }

}  // namespace tapeline::compiler
