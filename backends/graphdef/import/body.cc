#include "backends/graphdef/import/body.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "backends/graphdef/import/messages.h"
#include "backends/graphdef/import/node.h"

namespace tapeline::graphdef::importer {

Body::Body(const GraphDef& graph, const Library& library) : library_(library) {
  for (const NodeDef& node : graph.node()) Add(node);
}

Body::Body(const FunctionDef& function, const Library& library)
    : library_(library), function_(&function), name_(function.signature().name()) {
  for (const OpDef::ArgDef& argument : function.signature().input_arg()) {
    if (!arguments_.emplace(argument.name(), num_arguments()).second) {
      Reject("two arguments are named '", Shown(argument.name()), "'");
    }
  }
  for (const NodeDef& node : function.node_def()) Add(node);
}

void Body::Add(const NodeDef& node) {
  if (node.name().empty() || node.op().empty()) {
    Reject("a node has no name or no op; the file is damaged, or is not a GraphDef");
  }
  if (!indices_.emplace(node.name(), size()).second) {
    Reject("two nodes are named '", Shown(node.name()), "'");
  }
  nodes_.push_back(&node);
}

const std::string& Body::TypeOf(Port port) const {
  return port.is_argument() ? NodeDef::default_instance().op() : node(port.node).op();
}

std::optional<int> Body::FindNode(const std::string& name) const {
  const auto found = indices_.find(name);
  return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

// An op with one named output, which may be a list, needs no table.
int Body::Offset(int index, const std::string& output_name) const {
  std::vector<std::string> names;
  if (const Rule* rule = FindRule(node(index).op())) {
    if (rule->outputs) names = absl::StrSplit(rule->outputs, ' ');
  } else if (const FunctionDef* callee = library_.Definition(node(index).op())) {
    for (const auto& output : callee->signature().output_arg()) names.push_back(output.name());
  }
  return static_cast<int>(std::ranges::find(names, output_name) - names.begin());
}

Port Body::Find(const std::string& reference) const {
  const bool is_control = reference.starts_with('^');
  const std::vector<std::string> parts =
      absl::StrSplit(reference.substr(is_control ? 1 : 0), absl::MaxSplits(':', 2));
  if (const auto found = arguments_.find(parts[0]); found != arguments_.end() && parts.size() < 3) {
    return {Port::kArgument, found->second};
  }
  const std::optional<int> index = FindNode(parts[0]);
  if (!index) Fail(TL_NOT_FOUND, "there is no node '", Shown(parts[0]), "'");
  if (is_control) return {*index, Port::kControl};
  const bool has_name = function_ && parts.size() > 1;
  const size_t number_at = has_name ? 2 : 1;
  int output = 0;
  if (parts.size() > number_at + 1 ||
      (parts.size() > number_at &&
       (!absl::SimpleAtoi(parts[number_at], &output) || output < 0 || output > INT32_MAX / 2))) {
    Reject("'", Shown(reference), "' is not the name of a tensor");
  }
  return {*index, has_name ? Offset(*index, parts[1]) + output : output};
}

Ports Body::InputsOf(int index) const {
  const NodeDef& user = node(index);
  const Rule* rule = FindRule(user.op());
  Ports data;
  Ports control;
  try {
    for (const std::string& reference : user.input()) {
      const Port port = Find(reference);
      if (!reference.starts_with('^')) {
        if (!rule || data.size() < rule->num_needed) data.push_back(port);
      } else if (!port.is_argument()) {
        control.push_back(port);
      }
    }
  } catch (const Failure& failure) {
    Reject("node '", Shown(user.name()),
           "' has a bad input, as if the file were cut off: ", failure.message);
  }
  data.insert(data.end(), control.begin(), control.end());
  return data;
}

Port Body::Origin(Port port) const {
  // Real chains are a few nodes long, and a file may have a cycle.
  constexpr int kMaxChain = 16;
  for (int i = 0; i < kMaxChain && TypeOf(port) == "Identity"; ++i) {
    const Ports inputs = InputsOf(port.node);
    if (inputs.empty() || inputs.front().is_control()) break;
    port = inputs.front();
  }
  return port;
}

Ports Body::Results() const {
  std::unordered_map<std::string, std::string> references;
  for (const auto& entry : function_->ret()) references[entry.key()] = entry.value();
  Ports results;
  for (const OpDef::ArgDef& output : function_->signature().output_arg()) {
    const auto found = references.find(output.name());
    if (found == references.end() || found->second.starts_with('^')) {
      Reject("function '", Shown(name_), "' does not give its output '", Shown(output.name()), "'");
    }
    results.push_back(Find(found->second));
  }
  return results;
}

Ports Body::Effects() const {
  Ports effects;
  for (const auto& entry : function_->control_ret()) {
    if (const Port port = Find("^" + entry.value()); !port.is_argument()) effects.push_back(port);
  }
  return effects;
}

// Depth first, with a stack of its own, since a chain may be a million nodes long.
Body::Needs Body::Walk(const Ports& roots, const std::set<Port>& fed) const {
  enum State : uint8_t { kNew, kOpen, kDone };
  struct Visit {
    int node;
    Ports inputs;
    size_t next = 0;
  };
  Needs needs;
  std::unordered_map<int, State> states;
  std::vector<Visit> path{{-1, roots}};
  while (path.size() > 1 || path[0].next < roots.size()) {
    Visit& visit = path.back();
    if (visit.next == visit.inputs.size()) {
      states[visit.node] = kDone;
      needs.nodes.push_back(visit.node);
      path.pop_back();
      continue;
    }
    const Port port = visit.inputs[visit.next++];
    if (port.is_argument()) {
      needs.arguments.insert(port.output);
    } else if (!fed.contains({port.node, std::max(port.output, 0)})) {
      State& state = states[port.node];
      if (state == kOpen) needs.in_cycle = port.node;
      if (state != kNew) continue;
      state = kOpen;
      path.push_back({port.node, InputsOf(port.node)});
    }
  }
  return needs;
}

Library::Library(const GraphDef& graph) {
  for (const FunctionDef& function : graph.library().function()) {
    if (!definitions_.emplace(function.signature().name(), &function).second) {
      Reject("two functions are named '", Shown(function.signature().name()), "'");
    }
  }
}

const FunctionDef* Library::Definition(const std::string& name) const {
  const auto found = definitions_.find(name);
  return found == definitions_.end() ? nullptr : found->second;
}

const Body& Library::Function(const std::string& name) {
  const FunctionDef* definition = Definition(name);
  if (!definition) Reject("there is no function '", Shown(name), "', as if the file were cut off");
  return bodies_.try_emplace(name, *definition, *this).first->second;
}

Tensor Library::Constant(const TensorProto& tensor, Allowance& allowance) {
  Tensor& constant = constants_[&tensor];
  if (!constant) constant = ReadConstant(tensor, allowance);
  return constant;
}

}  // namespace tapeline::graphdef::importer
