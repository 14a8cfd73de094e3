#include "backends/graphdef/execute.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "backends/graphdef/names.h"

namespace tapeline::graphdef {
namespace {

// The outputs of the nodes so far.
class Values {
 public:
  // The table never has to grow, which it could not do safely without memory.
  explicit Values(size_t nodes) : places_(2 * nodes) {}

  // Gives the slots for a node's outputs.
  std::span<Owned<tl_tensor>> Add(const NodeDef& node, size_t count) {
    places_[node.name()] = tensors_.size();
    tensors_.resize(tensors_.size() + count);
    return std::span(tensors_).last(count);
  }

  tl_status* FindInputs(const NodeDef& node, std::vector<tl_tensor*>& found) const {
    for (const std::string& reference : node.input()) {
      const size_t colon = reference.rfind(':');
      const auto place = places_.find(absl::string_view(reference).substr(0, colon));
      if (place == places_.end()) {
        return Error(TL_INVALID_ARGUMENT,
                     "'" + node.name() + "' uses '" + reference + "', which no earlier node gives");
      }
      const size_t output = colon == reference.npos ? 0 : std::stoul(reference.substr(colon + 1));
      found.push_back(tensors_.at(place->second + output).get());
    }
    return nullptr;
  }

 private:
  absl::flat_hash_map<absl::string_view, size_t> places_;  // of each node's first output
  std::vector<Owned<tl_tensor>> tensors_;
};

tl_status* ExecuteNode(const NodeDef& node, const Referents& referents, tl_context* ctx,
                       Values& values) {
  tl_op* op = nullptr;
  TL_TRY(tl_op_new(ctx, node.op().c_str(), &op));
  const Owned<tl_op> owned_op(op);
  TL_TRY(tl_op_set_name(op, node.name().c_str()));
  if (!node.file().empty()) TL_TRY(tl_op_set_location(op, node.file().c_str(), node.line()));
  std::vector<tl_tensor*> inputs;
  TL_TRY(values.FindInputs(node, inputs));
  TL_TRY(tl_op_add_inputs(op, inputs.data(), inputs.size()));
  for (const AttrEntry& attr : node.attr()) TL_TRY(SetAttr(op, attr, referents));

  size_t count = 0;
  TL_TRY(tl_op_num_outputs(op, &count));
  std::vector<tl_tensor*> outputs(count);
  const std::span<Owned<tl_tensor>> owned = values.Add(node, count);
  TL_TRY(tl_op_execute(op, outputs.data(), &count));
  for (size_t i = 0; i < count; ++i) owned[i].reset(outputs[i]);
  return nullptr;
}

}  // namespace

tl_status* Execute(const GraphDef& graph, const Referents& referents, tl_context* ctx,
                   std::span<tl_tensor* const> inputs, std::span<tl_tensor*> outputs) {
  Values values(graph.node_size());
  std::vector<tl_tensor*> results;
  size_t num_inputs = 0;
  for (const NodeDef& node : graph.node()) {
    if (node.op() == kInputOp) {
      if (num_inputs == inputs.size()) return Error(TL_INVALID_ARGUMENT, "too few inputs");
      Owned<tl_tensor>& value = values.Add(node, 1)[0];
      value.reset(tl_tensor_retain(inputs[num_inputs++]));
    } else if (node.op() == kOutputOp) {
      TL_TRY(values.FindInputs(node, results));
    } else {
      TL_TRY(ExecuteNode(node, referents, ctx, values));
    }
  }
  if (num_inputs != inputs.size() || results.size() != outputs.size()) {
    return Error(TL_INVALID_ARGUMENT, "the graph has another number of inputs or outputs");
  }
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = tl_tensor_retain(results[i]);
  return nullptr;
}

}  // namespace tapeline::graphdef
