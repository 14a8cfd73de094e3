// Applying the rules to a body's nodes.
#include <algorithm>

#include "backends/graphdef/import/body.h"
#include "backends/graphdef/import/messages.h"
#include "backends/graphdef/import/node.h"

namespace tapeline::graphdef::importer {
namespace {

Values TranslateNode(const NodeDef& def, Values inputs, const Builder& into, Library& library,
                     int depth) {
  try {
    // A constant is read once, however often its function is called.
    const size_t bytes = def.op() == "Const" ? def.name().size() : def.ByteSizeLong();
    into.allowance().CountOps(1 + def.input_size() + bytes / 256);
    Node node(def, std::move(inputs), into, library, depth);
    const Rule* rule = FindRule(def.op());
    Values outputs = (rule ? rule : FindRule("_Call"))->translate(node).values;
    node.RefuseUnread();
    return outputs;
  } catch (Failure& failure) {
    // Of a failure deep in functions, only the node that failed and the outermost one are named.
    if (depth > 0 && failure.message.starts_with("node '")) throw;
    Fail(failure.code, "node '", Shown(def.name()), "' (", Shown(def.op()), "): ", failure.message);
  }
}

}  // namespace

Values Translate(const Body& body, const Feeds& feeds, const Ports& roots, const Builder& into,
                 Library& library, int depth) {
  if (depth > kMaxDepth) Reject("functions are nested more than ", kMaxDepth, " deep");
  into.allowance().CountOps(feeds.size() + roots.size());
  std::set<Port> fed;
  for (const auto& [port, value] : feeds) fed.insert(port);
  const Body::Needs needs = body.Walk(roots, fed);
  if (needs.in_cycle) {
    Reject("the graph has a cycle, through '", Shown(body.node(*needs.in_cycle).name()), "'");
  }
  std::unordered_map<int, Values> outputs;
  const auto values_at = [&](const Ports& ports) {
    Values values;
    for (const Port port : ports) {
      if (port.is_control()) continue;
      if (const auto found = feeds.find(port); found != feeds.end()) {
        values.push_back(found->second);
      } else if (port.output < std::ssize(outputs[port.node])) {
        values.push_back(outputs[port.node][port.output]);
      } else {
        Refuse("output ", port.output, " of '",
               Shown(port.is_argument() ? body.name() : body.node(port.node).name()),
               "' does not exist, or is not supported");
      }
    }
    return values;
  };
  for (const int index : needs.nodes) {
    Values inputs = values_at(body.InputsOf(index));
    outputs[index] = TranslateNode(body.node(index), std::move(inputs), into, library, depth);
  }
  return values_at(roots);
}

Feeds AsArguments(const Body& function, const Values& values) {
  if (std::ssize(values) != function.num_arguments()) {
    Reject("function '", Shown(function.name()), "' takes ", function.num_arguments(),
           " arguments, and is given ", values.size());
  }
  Feeds feeds;
  for (int i = 0; i < function.num_arguments(); ++i) feeds[{Port::kArgument, i}] = values[i];
  return feeds;
}

}  // namespace tapeline::graphdef::importer
