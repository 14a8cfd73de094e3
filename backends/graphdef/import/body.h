// The nodes of a graph, or of a function in its library, and the edges between them.
#pragma once

#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "backends/graphdef/import/builder.h"

namespace tapeline::graphdef {
class FunctionDef;
class GraphDef;
class NodeDef;
class TensorProto;
}  // namespace tapeline::graphdef

namespace tapeline::graphdef::importer {

// Each level of functions inside functions is a level of recursion.
inline constexpr int kMaxDepth = 32;

// Where an edge starts.
struct Port {
  static constexpr int kArgument = -1;  // as the node: `output` is then a function's argument
  static constexpr int kControl = -1;   // as the output: the node only has to run

  int node;
  int output;

  bool is_argument() const { return node == kArgument; }
  bool is_control() const { return output == kControl; }
  auto operator<=>(const Port&) const = default;
};

using Ports = std::vector<Port>;

class Library;

class Body {
 public:
  Body(const GraphDef& graph, const Library& library);
  Body(const FunctionDef& function, const Library& library);

  const std::string& name() const { return name_; }
  int size() const { return static_cast<int>(nodes_.size()); }
  const NodeDef& node(int index) const { return *nodes_[index]; }
  // "" for an argument.
  const std::string& TypeOf(Port port) const;

  // Reads "node", "node:k" or "^node"; in a function, "argument" or "node:output_name:k".
  Port Find(const std::string& reference) const;
  std::optional<int> FindNode(const std::string& name) const;
  // The edges into a node that its rule needs, data before control.
  Ports InputsOf(int index) const;
  // Looks back through Identity nodes.
  Port Origin(Port port) const;

  // Only for a function.
  int num_arguments() const { return static_cast<int>(arguments_.size()); }
  Ports Results() const;
  Ports Effects() const;

  // What `roots` depend on, without looking behind the ports in `fed`.
  struct Needs {
    std::vector<int> nodes;  // each after its inputs, unless there is a cycle
    std::set<int> arguments;
    std::optional<int> in_cycle;
  };
  Needs Walk(const Ports& roots, const std::set<Port>& fed = {}) const;

 private:
  void Add(const NodeDef& node);
  int Offset(int index, const std::string& output_name) const;

  const Library& library_;
  const FunctionDef* function_ = nullptr;
  std::string name_;
  std::vector<const NodeDef*> nodes_;
  std::unordered_map<std::string, int> indices_;
  std::unordered_map<std::string, int> arguments_;
};

// What all the bodies of a graph share.
class Library {
 public:
  explicit Library(const GraphDef& graph);

  // Null if there is no such function.
  const FunctionDef* Definition(const std::string& name) const;
  const Body& Function(const std::string& name);
  // A function that is called twice has its constants only once.
  Tensor Constant(const TensorProto& tensor, Allowance& allowance);

 private:
  std::unordered_map<std::string, const FunctionDef*> definitions_;
  std::map<std::string, Body> bodies_;
  std::unordered_map<const TensorProto*, Tensor> constants_;
};

using Feeds = std::map<Port, Value>;

// Sends to `into` the nodes that `roots` need, and gives the values of those that are not control
// edges. `depth` counts the functions that the body is inside.
Values Translate(const Body& body, const Feeds& feeds, const Ports& roots, const Builder& into,
                 Library& library, int depth);

Feeds AsArguments(const Body& function, const Values& values);

}  // namespace tapeline::graphdef::importer
