#include "backends/graphdef/execute.h"

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "backends/graphdef/names.h"

namespace tapeline::graphdef {
namespace {

using Values = std::unordered_map<std::string, Owned<tl_tensor>>;  // by reference

tl_status* FindInputs(const NodeDef& node, const Values& values, std::vector<tl_tensor*>& found) {
  for (const std::string& reference : node.input()) {
    const auto value = values.find(reference);
    if (value == values.end()) {
      return Error(TL_INVALID_ARGUMENT,
                   "'" + node.name() + "' uses '" + reference + "', which no earlier node gives");
    }
    found.push_back(value->second.get());
  }
  return nullptr;
}

tl_status* ExecuteNode(const NodeDef& node, const Referents& referents, tl_context* ctx,
                       Values& values) {
  tl_op* op = nullptr;
  TL_TRY(tl_op_new(ctx, node.op().c_str(), &op));
  const Owned<tl_op> owned_op(op);
  TL_TRY(tl_op_set_name(op, node.name().c_str()));
  if (!node.file().empty()) TL_TRY(tl_op_set_location(op, node.file().c_str(), node.line()));
  std::vector<tl_tensor*> inputs;
  TL_TRY(FindInputs(node, values, inputs));
  TL_TRY(tl_op_add_inputs(op, inputs.data(), inputs.size()));
  for (const AttrEntry& attr : node.attr()) TL_TRY(SetAttr(op, attr, referents));

  size_t count = 0;
  TL_TRY(tl_op_num_outputs(op, &count));
  std::vector<tl_tensor*> outputs(count);
  std::vector<Owned<tl_tensor>> owned(count);
  TL_TRY(tl_op_execute(op, outputs.data(), &count));
  for (size_t i = 0; i < count; ++i) owned[i].reset(outputs[i]);
  for (size_t i = 0; i < count; ++i) values[Reference(node.name(), i)] = std::move(owned[i]);
  return nullptr;
}

}  // namespace

tl_status* Execute(const GraphDef& graph, const Referents& referents, tl_context* ctx,
                   std::span<tl_tensor* const> inputs, std::span<tl_tensor*> outputs) {
  Values values;
  std::vector<tl_tensor*> results;
  size_t num_inputs = 0;
  for (const NodeDef& node : graph.node()) {
    if (node.op() == kInputOp) {
      if (num_inputs == inputs.size()) return Error(TL_INVALID_ARGUMENT, "too few inputs");
      Owned<tl_tensor>& value = values[Reference(node.name(), 0)];
      value.reset(tl_tensor_retain(inputs[num_inputs++]));
    } else if (node.op() == kOutputOp) {
      TL_TRY(FindInputs(node, values, results));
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
