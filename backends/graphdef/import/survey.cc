#include "backends/graphdef/import/survey.h"

#include <algorithm>

#include "backends/graphdef/import/messages.h"
#include "backends/graphdef/import/node.h"

namespace tapeline::graphdef::importer {
namespace {

constexpr struct {
  const char* types[4];
  const char* advice;
} kAdvice[] = {
    {{"Enter", "Merge", "NextIteration", "Switch"},
     "The graph has the control flow of TensorFlow 1. Freeze it with lower_control_flow=False, "
     "which keeps If and While."},
    {{"ReadVariableOp", "VarHandleOp", "Variable", "VariableV2"},
     "The graph has variables. Freeze it, with convert_variables_to_constants_v2."},
};

void Count(std::map<std::string, Survey::Uses>& uses, const std::string& what,
           const NodeDef& node) {
  Survey::Uses& found = uses[Shown(what)];
  if (found.count++ == 0) found.first = Shown(node.name());
}

}  // namespace

Survey::Survey(const Body& graph, const Signature& signature, Library& library)
    : library_(library) {
  for (const Signature::Input& input : signature.inputs) {
    if (DTypeOrZero(input.type) != 0) continue;
    Count(unsupported_, "an input of " + DTypeName(input.type), graph.node(input.port.node));
  }
  Visit(graph, signature.outputs, signature.fed());
}

void Survey::Visit(const Body& body, const Ports& roots, const std::set<Port>& fed) {
  for (const int index : body.Walk(roots, fed).nodes) {
    const NodeDef& node = body.node(index);
    Count(ops_, node.op(), node);
    const AttrValue* value = node.op() == "Const" ? FindAttr(node, "value") : nullptr;
    if (value && DTypeOrZero(value->tensor().dtype()) == 0) {
      Count(unsupported_, "Const of " + DTypeName(value->tensor().dtype()), node);
    } else if (FindRule(node.op())) {
      for (const AttrEntry& attr : node.attr()) {
        if (!attr.key().starts_with('_') && attr.value().has_func()) {
          VisitFunction(attr.value().func().name());
        }
      }
    } else if (library_.Definition(node.op())) {
      VisitFunction(node.op());
    } else {
      Count(unsupported_, node.op(), node);
    }
  }
}

void Survey::VisitFunction(const std::string& name) {
  if (open_.contains(name)) Reject("function '", Shown(name), "' calls itself, in a cycle");
  if (!seen_.insert(name).second) return;
  if (std::ssize(open_) == kMaxDepth) Reject("functions are nested more than ", kMaxDepth, " deep");
  open_.insert(name);
  const Body& function = library_.Function(name);
  Ports roots = function.Results();
  std::ranges::copy(function.Effects(), std::back_inserter(roots));
  Visit(function, roots, {});
  open_.erase(name);
}

std::string Survey::Unsupported() const {
  std::string text;
  for (const auto& [what, uses] : unsupported_) {
    absl::StrAppend(&text, "  ", what, ": ", uses.count, ", such as '", uses.first, "'\n");
  }
  for (const auto& [types, advice] : kAdvice) {
    if (std::ranges::any_of(types, [&](const char* type) { return unsupported_.contains(type); })) {
      absl::StrAppend(&text, advice, "\n");
    }
  }
  return text;
}

}  // namespace tapeline::graphdef::importer
