#include "backends/mlir/fusion/steps.h"

#include <algorithm>
#include <map>
#include <set>

#include "backends/mlir/fusion/grouping.h"

namespace tapeline::compiler {
namespace {

// Past this many bytes a tensor no longer stays in a core's own cache.
constexpr int64_t kCachedBytes = 256 << 10;
// How many ops deep a value is computed again, and how many such ops a kernel takes on.
constexpr int kMostDepth = 5;
constexpr int kMostRecomputed = 96;

// Builds a group's kernel, and marks what it loads as needed in memory.
class StepBuilder {
 public:
  StepBuilder(const Graph& graph, const Group& group, std::vector<bool>& needed)
      : graph_(graph), group_(group), needed_(needed) {
    kernel_.domain = group.domain;
  }

  Step Build() {
    for (const int id : group_.nodes) {
      if (needed_[id]) step_.outputs.push_back(id);
      if (graph_.nodes[id].kind == Node::kProduct || graph_.nodes[id].kind == Node::kWindow)
        continue;
      for (Operand& operand : OperandsOfMember(id)) at_hand_.insert(std::move(operand));
    }
    for (const int id : step_.outputs) kernel_.outputs.push_back(OutputOf(id));
    kernel_.inputs = static_cast<int>(step_.inputs.size());
    step_.kernel = std::move(kernel_);
    return std::move(step_);
  }

 private:
  bool IsMember(int id) const { return std::ranges::binary_search(group_.nodes, id); }

  // The operands of a node, as seen from the kernel's positions.
  std::optional<std::vector<Operand>> OperandsOf(const Operand& seen) const {
    std::vector<Operand> operands;
    for (const Operand& operand : graph_.nodes[seen.node].operands) {
      std::optional<Layout> layout = seen.layout.Then(operand.layout);
      if (!layout) return std::nullopt;
      operands.push_back({operand.node, *std::move(layout)});
    }
    return operands;
  }

  std::vector<Operand> OperandsOfMember(int id) const {
    const int64_t domain = graph_.nodes[id].domain();
    return *OperandsOf({id, Layout::Repeat(domain, group_.domain.size / domain)});
  }

  Output OutputOf(int id) {
    const Node& node = graph_.nodes[id];
    if (node.kind == Node::kReduce) return {Output::kPartials, {ValueOf({id, {}})}};
    if (node.kind != Node::kJoin) {
      return {node.size == group_.domain.size ? Output::kElements : Output::kRows,
              {ValueOf({id, {}})}};
    }
    Output output{Output::kElements, {}, node.inner};
    for (const Operand& piece : node.operands) output.values.push_back(ValueOf(piece));
    return output;
  }

  int ValueOf(Operand operand) {
    const Node& node = graph_.nodes[operand.node];
    // Grouping lets a member be read in one way only.
    if (node.kind == Node::kConstant || IsMember(operand.node)) operand.layout = {};
    if (const auto known = values_.find(operand); known != values_.end()) return known->second;

    Instruction instruction{.type = node.type, .bits = node.bits};
    if (IsMember(operand.node) && node.kind == Node::kProduct) {
      Multiply(node, instruction);
    } else if (IsMember(operand.node) && node.kind == Node::kWindow) {
      instruction = Load(Instruction::kLoad, node.operands[1], InputOf(node.operands[1].node));
      instruction.arguments = {ValueOf(node.operands[0])};
    } else if (node.kind == Node::kIota) {
      instruction = Load(Instruction::kLoad, operand, Instruction::kPositions);
    } else if (IsMember(operand.node)) {
      Compute(node, OperandsOfMember(operand.node), instruction);
    } else if (ShouldRecompute(operand)) {
      ++recomputed_;
      Compute(node, *OperandsOf(operand), instruction);
    } else if (node.kind != Node::kConstant) {
      instruction = Load(Instruction::kLoad, operand, InputOf(operand.node));
    }
    at_hand_.insert(operand);
    return values_[operand] = kernel_.Add(std::move(instruction));
  }

  void Compute(const Node& node, const std::vector<Operand>& operands, Instruction& instruction) {
    instruction.kind = node.kind == Node::kMap ? Instruction::kMap : Instruction::kReduce;
    instruction.op = node.op;
    for (const Operand& operand : operands) instruction.arguments.push_back(ValueOf(operand));
    if (node.kind == Node::kReduce && node.inner > 1) {
      instruction.along = Along::kColumn;
    } else if (node.kind == Node::kReduce && node.extent != group_.domain.row_length) {
      instruction.along = Along::kAll;
    }
  }

  void Multiply(const Node& node, Instruction& instruction) {
    instruction = {
        .kind = Instruction::kProduct, .type = node.type, .op = node.op, .depth = node.depth};
    for (const Operand& factor : node.operands) {
      instruction.arguments.push_back(
          kernel_.Add(Load(Instruction::kFactor, factor, InputOf(factor.node))));
    }
  }

  Instruction Load(Instruction::Kind kind, const Operand& operand, int input) const {
    return {.kind = kind,
            .type = graph_.nodes[operand.node].type,
            .input = input,
            .layout = operand.layout};
  }

  int InputOf(int id) {
    needed_[id] = true;
    const auto known = std::ranges::find(step_.inputs, id);
    if (known != step_.inputs.end()) return static_cast<int>(known - step_.inputs.begin());
    step_.inputs.push_back(id);
    return static_cast<int>(step_.inputs.size()) - 1;
  }

  // Costs are for one vector of the kernel, in the unit of LaneOp::cost. A store is counted if
  // nothing else has asked for it.
  double MemoryCost(const Operand& operand) const {
    const Node& node = graph_.nodes[operand.node];
    const int64_t count = operand.layout.footprint();
    const bool is_far = node.size * node.type.bytes > kCachedBytes;
    const double share = static_cast<double>(count) / static_cast<double>(operand.layout.size());
    const double load = 1 + (is_far ? 2.5 * node.type.bytes * share : 0);
    if (needed_[operand.node] || !node.is_generated()) return load;
    // A lone scalar would need a kernel of its own.
    return load + (node.size == 1 ? 16 : 2 * load * share);
  }

  std::optional<double> ComputeCost(const Operand& operand, int depth) const {
    const Node& node = graph_.nodes[operand.node];
    if (node.kind != Node::kMap || depth == kMostDepth) return std::nullopt;
    const std::optional<std::vector<Operand>> operands = OperandsOf(operand);
    if (!operands) return std::nullopt;
    double cost = node.op->cost;
    for (auto source = operands->begin(); source != operands->end(); ++source) {
      if (graph_.nodes[source->node].kind == Node::kConstant || at_hand_.contains(*source) ||
          std::find(operands->begin(), source, *source) != source) {
        continue;
      }
      // A broadcast that the node's own loop would do well could cut ours into short pieces.
      const int64_t run = source->layout.inner().size;
      if (run < std::min<int64_t>(16, operand.layout.inner().size) &&
          run != group_.domain.row_length) {
        return std::nullopt;
      }
      const double memory = MemoryCost(*source);
      cost += std::min(memory, ComputeCost(*source, depth + 1).value_or(memory));
    }
    return cost;
  }

  bool ShouldRecompute(const Operand& operand) const {
    if (recomputed_ >= kMostRecomputed) return false;
    const std::optional<double> cost = ComputeCost(operand, 0);
    return cost && *cost < MemoryCost(operand);
  }

  const Graph& graph_;
  const Group& group_;
  std::vector<bool>& needed_;
  Step step_;
  Kernel kernel_;
  // What the kernel has, or will have, whatever else is decided.
  std::set<Operand> at_hand_;
  std::map<Operand, int> values_;
  int recomputed_ = 0;
};

}  // namespace

std::vector<Step> FormSteps(const Graph& graph) {
  const std::vector<Group> groups = FormGroups(graph);
  std::vector<bool> needed = graph.Exposed();
  std::vector<Step> steps;
  // From the last, so that a kernel stores only what later ones chose to load.
  for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
    if (graph.nodes[group->nodes[0]].kind == Node::kEager) {
      steps.push_back({std::nullopt, {}, group->nodes});
    } else if (std::ranges::any_of(group->nodes, [&](int id) { return needed[id]; })) {
      steps.push_back(StepBuilder(graph, *group, needed).Build());
    }
  }
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace tapeline::compiler
