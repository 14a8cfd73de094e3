// How nodes are named, and how one refers to another's output.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_set>

namespace tapeline::graphdef {

// The op types of the nodes that stand for a graph's inputs and outputs, in their order.
inline constexpr char kInputOp[] = "_Arg";
inline constexpr char kOutputOp[] = "_Retval";

// In a graph for TensorFlow: the node that stands in for outputs when there are none, and the
// attribute of the first node which says that a whole file ends with the graph's versions.
inline constexpr char kEffectsNode[] = "effects";
inline constexpr char kEndsWithVersions[] = "_ends_with_versions";

// "node" or "node:k". A name with a colon of its own always gets the suffix, so that no two outputs
// are referred to alike.
inline std::string Reference(const std::string& node, size_t output) {
  const bool is_plain = output == 0 && node.find(':') == std::string::npos;
  return is_plain ? node : node + ":" + std::to_string(output);
}

class UniqueNames {
 public:
  // Gives `wanted`, with a suffix if it was taken before.
  std::string Take(const std::string& wanted) {
    std::string name = wanted;
    for (size_t n = taken_.size(); !taken_.insert(name).second; ++n) {
      name = wanted + "_" + std::to_string(n);
    }
    return name;
  }

  bool empty() const { return taken_.empty(); }

 private:
  std::unordered_set<std::string> taken_;
};

}  // namespace tapeline::graphdef
