// TensorFlow's nodes while they are being made: those of a graph, or of one of its functions.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "backends/graphdef/tensor.h"

namespace tapeline::graphdef::exporter {

// Besides the library's dtypes, these occur between TensorFlow's nodes.
inline constexpr tl_dtype kString = -1;
inline constexpr tl_dtype kTensorList = -2;

class Graph;

// One output of a node.
struct Term {
  Graph* graph = nullptr;
  int node = 0;
  int output = 0;
  tl_dtype dtype = 0;
};
using Terms = std::vector<Term>;

struct Type {
  tl_dtype dtype;
};
using Types = std::vector<Type>;
struct FunctionName {
  std::string name;
};
// A scalar constant of type string.
struct Text {
  std::string text;
};
using Attr =
    std::variant<bool, int64_t, std::string, Dims, Type, Types, Shape, Tensor, Text, FunctionName>;
using Attrs = std::map<std::string, Attr>;

struct Node {
  std::string type;
  Terms inputs;
  Attrs attrs;
  std::string name;  // only of a placeholder
};

class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // Sets the attributes that follow from the inputs' types, and gives the first output.
  Term Add(const std::string& type, Terms inputs, Attrs attrs = {});
  // The same for an op whose outputs have these types.
  Terms AddAll(const std::string& type, Terms inputs, Attrs attrs, const Types& outputs);
  // A placeholder of a graph, or an argument of a function.
  Term AddInput(const std::string& name, tl_dtype dtype, const Shape& shape = {});
  // Makes a node run even if no output depends on it.
  void Keep(const Term& effect) { effects_.push_back(effect.node); }

  Term Constant(const Tensor& value);
  Term Scalar(double value, tl_dtype dtype);
  Term Int(int64_t value, tl_dtype dtype = TL_INT64);
  Term Vector(const Dims& elements, tl_dtype dtype = TL_INT64);

  const std::vector<Node>& nodes() const { return nodes_; }
  const std::vector<int>& effects() const { return effects_; }

 private:
  std::vector<Node> nodes_;
  std::vector<int> effects_;
  std::map<std::pair<Dims, std::string>, Term> small_constants_;
};

Types TypesOf(const Terms& terms);

// What a function's body calls an output of an op, as in "z:0".
std::string OutputName(const std::string& type, int output);

}  // namespace tapeline::graphdef::exporter
