#include "backends/graphdef/import/signature.h"

#include <algorithm>

#include "backends/graphdef/import/messages.h"
#include "backends/graphdef/names.h"
#include "backends/graphdef/values.h"

namespace tapeline::graphdef::importer {
namespace {

// Up to this version, a placeholder's empty shape meant an unknown one.
constexpr int kLastWithoutScalarPlaceholders = 21;
constexpr int kFirstOfTensorFlow2 = 119;

bool IsPlaceholder(const NodeDef& node) {
  return node.op() == "Placeholder" || node.op() == "PlaceholderV2";
}

// Those of `names` that are `stem` or `stem_N`, in the order of their numbers.
std::vector<std::string> Numbered(std::vector<std::string> names, const std::string& stem) {
  std::erase_if(names, [&](const std::string& name) {
    return name != stem && (!name.starts_with(stem + "_") ||
                            name.find_first_not_of("0123456789", stem.size() + 1) != name.npos);
  });
  std::ranges::sort(names, {},
                    [](const std::string& name) { return std::pair(name.size(), name); });
  return names;
}

std::vector<std::string> InferOutputs(const Body& body, int producer) {
  std::set<std::string> read;
  std::set<std::string> awaited;
  for (int i = 0; i < body.size(); ++i) {
    for (const std::string& input : body.node(i).input()) {
      if (input.starts_with('^')) {
        awaited.insert(input.substr(1));
      } else {
        read.insert(input.substr(0, input.find(':')));
      }
    }
  }
  static const std::set<std::string> kNeverOutputs = {
      "Assert", "Const", "NoOp", "Placeholder", "PlaceholderV2", "PlaceholderWithDefault"};
  std::vector<std::string> unused;
  for (int i = 0; i < body.size(); ++i) {
    const std::string& name = body.node(i).name();
    if (read.contains(name) || awaited.contains(name)) continue;
    if (!kNeverOutputs.contains(body.node(i).op())) unused.push_back(name);
  }
  // We and TensorFlow 2 number the outputs. A file need not keep their order, and TensorFlow leaves
  // other nodes unused.
  if (auto ours = Numbered(unused, "output"); !ours.empty() && ours.size() == unused.size())
    return ours;
  if (auto theirs = Numbered(unused, "Identity");
      !theirs.empty() && producer >= kFirstOfTensorFlow2) {
    return theirs;
  }
  if (unused.empty() && !body.FindNode(kEffectsNode)) {
    Reject(
        "no node looks like an output: the graph has a cycle, or is cut off, or its outputs "
        "must be named");
  }
  return unused;
}

Port FindTensor(const Body& body, const std::string& name) {
  const Port port = body.Find(name);
  if (port.is_control()) Reject("'", Shown(name), "' is not the name of a tensor");
  return port;
}

// Besides placeholders, any tensor can be fed if its node tells its dtype.
int TypeOfOutput(const NodeDef& node, int output) {
  if (const AttrValue* list = FindAttr(node, "Tout"); list && output < list->list().type_size()) {
    return list->list().type(output);
  }
  for (const char* name : {"dtype", "DstT", "out_type", "output_type", "Tparams", "T"}) {
    if (const AttrValue* type = FindAttr(node, name); type && type->has_type()) return type->type();
  }
  return DT_INVALID;
}

Signature::Input InputAt(const GraphDef& graph, const Body& body, Port port) {
  const NodeDef& node = body.node(port.node);
  Shape shape;
  if (const AttrValue* declared = FindAttr(node, "shape"); declared && declared->has_shape()) {
    shape = ReadShape(declared->shape());
    const bool is_old = graph.versions().producer() <= kLastWithoutScalarPlaceholders;
    if (is_old && shape.rank == 0 && node.op() == "Placeholder") shape = {};
  } else if (const AttrValue* shapes = FindAttr(node, "_output_shapes")) {
    if (port.output < shapes->list().shape_size()) {
      shape = ReadShape(shapes->list().shape(port.output));
    }
  }
  const std::string name =
      port.output == 0 ? node.name() : absl::StrCat(node.name(), ":", port.output);
  return {name, port, TypeOfOutput(node, port.output), shape};
}

}  // namespace

std::set<Port> Signature::fed() const {
  std::set<Port> ports;
  for (const Input& input : inputs) ports.insert(input.port);
  return ports;
}

Signature ChooseSignature(const GraphDef& graph, const Body& body, const tl_load_options& options) {
  Signature signature;
  signature.output_names =
      options.outputs
          ? std::vector<std::string>(options.outputs, options.outputs + options.num_outputs)
          : InferOutputs(body, graph.versions().producer());
  for (const std::string& name : signature.output_names) {
    signature.outputs.push_back(FindTensor(body, name));
  }
  if (!options.outputs && signature.outputs.empty()) {
    signature.outputs.push_back({*body.FindNode(kEffectsNode), Port::kControl});
  }
  for (size_t i = 0; i < options.num_inputs; ++i) {
    signature.inputs.push_back(InputAt(graph, body, FindTensor(body, options.inputs[i])));
  }
  if (signature.fed().size() < signature.inputs.size()) Reject("an input is named twice");
  if (options.inputs) return signature;

  const std::vector<int> nodes = body.Walk(signature.outputs).nodes;
  const std::set<int> needed(nodes.begin(), nodes.end());
  for (int i = 0; i < body.size(); ++i) {
    if (!IsPlaceholder(body.node(i))) continue;
    Signature::Input input = InputAt(graph, body, {i, 0});
    // A parameter that a saved function ignores is still one of its parameters.
    const bool is_ignored_parameter = !options.outputs && DTypeOrZero(input.type) != 0;
    if (needed.contains(i) || is_ignored_parameter) signature.inputs.push_back(std::move(input));
  }
  return signature;
}

}  // namespace tapeline::graphdef::importer
