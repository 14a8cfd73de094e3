#include "files/reports.h"

#include <map>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "core/hash_map.h"

namespace tapeline {
namespace {

template <typename Visit>
void ForEachHeld(const Node& node, const Visit& visit) {
  for (size_t i = 0; i < node.attrs.size(); ++i) {
    const Attr& attr = node.attrs[i];
    if (attr.kind() != AttrKind::kFunction) continue;
    for (const Attr& item : attr.is_list() ? attr.items() : AttrSpan(&attr, 1)) {
      visit(node.def->attrs[i].name, item.as_function());
    }
  }
}

// A function and all that it holds, each once.
struct Family {
  explicit Family(const Function& root) : members{&root}, numbers{{&root, 0}} {
    // The list grows while it is walked.
    for (size_t i = 0; i != members.size(); ++i) {
      for (const Node& node : members[i]->nodes()) {
        ForEachHeld(node, [&](const std::string&, const Function& held) {
          if (numbers.try_emplace(&held, members.size()).second) members.push_back(&held);
        });
      }
    }
  }

  std::vector<const Function*> members;
  HashMap<const Function*, size_t> numbers;
};

// Users' names stay text: Graphviz would take backslashes as escapes, and "&" as an entity's start.
std::string Label(std::initializer_list<absl::string_view> lines) {
  std::string label;
  for (const absl::string_view line : lines) {
    if (line.empty()) continue;
    absl::StrAppend(&label, label.empty() ? "" : "\\n",
                    absl::StrReplaceAll(line, {{"\\", "\\\\"},
                                               {"\"", "\\\""},
                                               {"&", "&amp;"},
                                               {"\n", "\\n"},
                                               {absl::string_view("\0", 1), " "}}));
  }
  return absl::StrCat("label=\"", label, "\"");
}

void DrawOne(const Family& family, size_t number, std::string& nodes, std::string& edges) {
  const Function& function = *family.members[number];
  const auto id = [&](char kind, size_t index) {
    return absl::StrCat("f", number, absl::string_view(&kind, 1), index);
  };
  std::vector<std::string> sources(function.num_values());
  const auto connect = [&](const Tensor* value, const std::string& user) {
    absl::StrAppend(&edges, "  ", sources[ValueIndex(value)], " -> ", user, " [",
                    Label({ToString(value->type())}), "];\n");
  };
  for (size_t i = 0; i < function.inputs().size(); ++i) {
    const Tensor* input = function.inputs()[i];
    const bool is_parameter = i < function.num_parameters();
    const char* kind = input->is_variable() ? "variable" : is_parameter ? "" : "constant";
    sources[ValueIndex(input)] = id('i', i);
    absl::StrAppend(&nodes, "  ", id('i', i), " [shape=", is_parameter ? "ellipse, " : "plain, ",
                    Label({is_parameter ? function.input_name(i) : "", kind}), "];\n");
  }
  for (size_t i = 0; i < function.nodes().size(); ++i) {
    const Node& node = function.nodes()[i];
    absl::StrAppend(&nodes, "  ", id('n', i), " [",
                    Label({node.def->type, node.info.is_named ? node.info.name : ""}), "];\n");
    for (const Tensor* input : node.inputs) connect(input, id('n', i));
    for (const Tensor* output : node.outputs) sources[ValueIndex(output)] = id('n', i);
    ForEachHeld(node, [&](const std::string& role, const Function& held) {
      absl::StrAppend(&edges, "  f", family.numbers.at(&held), " -> ", id('n', i),
                      " [style=dashed, ", Label({role}), "];\n");
    });
  }
  for (size_t i = 0; i < function.outputs().size(); ++i) {
    absl::StrAppend(&nodes, "  ", id('o', i), " [shape=ellipse, label=\"output_", i, "\"];\n");
    connect(function.outputs()[i], id('o', i));
  }
}

}  // namespace

std::string Draw(const Function& function) {
  const Family family(function);
  std::string nodes = "digraph {\n  node [shape=box];\n  edge [fontsize=10];\n";
  std::string edges;
  DrawOne(family, 0, nodes, edges);
  for (size_t i = 1; i < family.members.size(); ++i) {
    absl::StrAppend(&nodes, "  subgraph cluster_", i, " {\n  f", i, " [shape=tab, ",
                    Label({family.members[i]->name()}), "];\n");
    DrawOne(family, i, nodes, edges);
    nodes += "  }\n";
  }
  return absl::StrCat(nodes, edges, "}\n");
}

std::string Summarize(const Function& function) {
  std::string text = "inputs:\n";
  for (size_t i = 0; i < function.num_parameters(); ++i) {
    const Tensor& input = *function.inputs()[i];
    absl::StrAppend(&text, "  ", absl::Utf8SafeCHexEscape(function.input_name(i)), ": ",
                    ToString(input.type()), input.is_variable() ? " (a variable)\n" : "\n");
  }
  text += "outputs:\n";
  for (size_t i = 0; i < function.outputs().size(); ++i) {
    absl::StrAppend(&text, "  output_", i, ": ", ToString(function.outputs()[i]->type()), "\n");
  }
  std::map<std::string, int64_t> counts;
  for (const Function* member : Family(function).members) {
    for (const Node& node : member->nodes()) ++counts[node.def->type];
  }
  text += "ops:\n";
  for (const auto& [type, count] : counts) absl::StrAppend(&text, "  ", type, ": ", count, "\n");
  return text;
}

}  // namespace tapeline
