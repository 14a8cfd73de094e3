#include "backends/graphdef/export/messages.h"

#include <google/protobuf/text_format.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "backends/graphdef/failure.h"
#include "backends/graphdef/names.h"
#include "backends/graphdef/values.h"

namespace tapeline::graphdef::exporter {
namespace {

// That of TensorFlow 2.19, the oldest that the files are tried in.
constexpr int kProducerVersion = 2129;

DataType TypeNumber(tl_dtype dtype) {
  return dtype == kString ? DT_STRING : dtype == kTensorList ? DT_VARIANT : WriteDType(dtype);
}

struct AttrWriter {
  void operator()(bool value) const { out.set_b(value); }
  void operator()(int64_t value) const { out.set_i(value); }
  void operator()(const std::string& value) const { out.set_s(value); }
  void operator()(const Dims& value) const {
    out.mutable_list()->mutable_i()->Add(value.begin(), value.end());
  }
  void operator()(Type value) const { out.set_type(TypeNumber(value.dtype)); }
  void operator()(const Types& value) const {
    AttrValue::ListValue& list = *out.mutable_list();
    for (const Type type : value) list.add_type(TypeNumber(type.dtype));
  }
  void operator()(const Shape& value) const {
    WriteShape(value.dims.data(), value.rank, *out.mutable_shape());
  }
  void operator()(const Tensor& value) const {
    Check(WriteTensor(value.get(), *out.mutable_tensor()));
  }
  void operator()(const Text& value) const {
    out.mutable_tensor()->set_dtype(DT_STRING);
    out.mutable_tensor()->add_string_val(value.text);
  }
  void operator()(const FunctionName& value) const { out.mutable_func()->set_name(value.name); }

  AttrValue& out;
};

// TensorFlow refuses any other name.
std::string Allowed(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return !absl::ascii_isalnum(c) && !absl::StrContains("._-/", c); }, '_');
  return absl::ascii_isalnum(name[0]) || name[0] == '.' ? name : "input" + name;
}

std::string OutputNodeName(size_t index) { return absl::StrCat("output_", index); }

// Writes the nodes of a graph, or of a function.
class NodeWriter {
 public:
  using Nodes = google::protobuf::RepeatedPtrField<NodeDef>;

  NodeWriter(const Graph& graph, bool is_function, Nodes& out)
      : graph_(graph), is_function_(is_function), out_(out), names_(graph.nodes().size()) {}

  void Write(const Terms& outputs) {
    Name(outputs);
    for (size_t i = 0; i < names_.size(); ++i) {
      const Node& node = graph_.nodes()[i];
      if (!names_[i].empty() && (!is_function_ || node.name.empty())) Add(names_[i], node);
    }
    // A control edge into each output keeps the checks alive, however the graph is run.
    for (size_t i = 0; i < outputs.size(); ++i) {
      AwaitEffects(
          Add(OutputNodeName(i), {"Identity", {outputs[i]}, {{"T", Type{outputs[i].dtype}}}, ""}));
    }
    if (outputs.empty()) AwaitEffects(Add(taken_.Take(kEffectsNode), {"NoOp", {}, {}, ""}));
  }

  const std::string& name(size_t node) const { return names_[node]; }

 private:
  // Only the nodes that are needed get a name.
  void Name(const Terms& outputs) {
    const std::vector<Node>& nodes = graph_.nodes();
    std::vector<bool> is_needed(nodes.size());
    for (const Term& output : outputs) is_needed[output.node] = true;
    for (const int effect : graph_.effects()) is_needed[effect] = true;
    for (size_t i = nodes.size(); i-- > 0;) {
      if (!is_needed[i]) continue;
      for (const Term& input : nodes[i].inputs) is_needed[input.node] = true;
    }
    for (size_t i = 0; i < outputs.size(); ++i) taken_.Take(OutputNodeName(i));
    for (size_t i = 0; i < nodes.size(); ++i) {
      if (!nodes[i].name.empty()) names_[i] = taken_.Take(Allowed(nodes[i].name));
    }
    for (size_t i = 0; i < nodes.size(); ++i) {
      if (is_needed[i] && names_[i].empty()) names_[i] = taken_.Take(nodes[i].type);
    }
  }

  std::string ReferenceTo(const Term& term) const {
    const Node& node = graph_.nodes()[term.node];
    if (!is_function_ || !node.name.empty()) return Reference(names_[term.node], term.output);
    return absl::StrCat(names_[term.node], ":", OutputName(node.type, term.output));
  }

  NodeDef& Add(const std::string& name, const Node& node) {
    NodeDef& def = *out_.Add();
    def.set_name(name);
    def.set_op(node.type);
    for (const Term& input : node.inputs) def.add_input(ReferenceTo(input));
    for (const auto& [key, value] : node.attrs) {
      AttrEntry& entry = *def.add_attr();
      entry.set_key(key);
      std::visit(AttrWriter{*entry.mutable_value()}, value);
    }
    return def;
  }

  void AwaitEffects(NodeDef& def) const {
    for (const int effect : graph_.effects()) def.add_input("^" + names_[effect]);
  }

  const Graph& graph_;
  bool is_function_;
  Nodes& out_;
  std::vector<std::string> names_;
  UniqueNames taken_;
};

// FNV-1a, which unlike std::hash is the same everywhere.
uint64_t Fingerprint(const std::string& bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

void CheckSize(const google::protobuf::Message& message) {
  if (const size_t size = message.ByteSizeLong(); size >= INT32_MAX) {
    Fail(TL_RESOURCE_EXHAUSTED, "a GraphDef must be smaller than 2 GiB, and this takes ", size,
         " bytes");
  }
}

}  // namespace

File::File() : message_(std::make_unique<GraphDef>()) {}
File::~File() = default;

FunctionName File::AddFunction(const char* role, const Graph& body, const Terms& results) {
  FunctionDef function;
  graphdef::OpDef& signature = *function.mutable_signature();
  NodeWriter writer(body, /*is_function=*/true, *function.mutable_node_def());
  writer.Write(results);
  const auto declare = [](graphdef::OpDef::ArgDef& argument, const std::string& name,
                          tl_dtype dtype) {
    argument.set_name(name);
    argument.set_type(TypeNumber(dtype));
  };
  const auto map = [](FunctionDef::RetEntry& entry, const std::string& key,
                      const std::string& value) {
    entry.set_key(key);
    entry.set_value(value);
  };
  for (size_t i = 0; i < body.nodes().size(); ++i) {
    const Node& node = body.nodes()[i];
    if (node.name.empty()) continue;
    declare(*signature.add_input_arg(), writer.name(i),
            std::get<Type>(node.attrs.at("dtype")).dtype);
  }
  for (size_t i = 0; i < results.size(); ++i) {
    const std::string name = absl::StrCat("result_", i);
    declare(*signature.add_output_arg(), name, results[i].dtype);
    map(*function.add_ret(), name, OutputNodeName(i) + ":output:0");
  }
  for (const int effect : body.effects()) {
    signature.add_control_output(writer.name(effect));
    map(*function.add_control_ret(), writer.name(effect), writer.name(effect));
  }
  signature.set_is_stateful(true);
  // Two graphs in one TensorFlow process share any function that they name alike.
  CheckSize(function);
  const std::string name =
      absl::StrCat("tapeline_", role, "_",
                   absl::Hex(Fingerprint(function.SerializeAsString()), absl::kZeroPad16));
  signature.set_name(name);
  FunctionDefLibrary& library = *message_->mutable_library();
  const auto is_it = [&](const FunctionDef& other) { return other.signature().name() == name; };
  if (std::none_of(library.function().begin(), library.function().end(), is_it)) {
    library.add_function()->Swap(&function);
  }
  return {name};
}

std::string File::Finish(const Graph& graph, const Terms& outputs, bool as_text) {
  NodeWriter(graph, /*is_function=*/false, *message_->mutable_node()).Write(outputs);
  AttrEntry& mark = *message_->mutable_node(0)->add_attr();
  mark.set_key(kEndsWithVersions);
  mark.mutable_value()->set_b(true);
  message_->mutable_versions()->set_producer(kProducerVersion);
  CheckSize(*message_);
  if (!as_text) return message_->SerializeAsString();
  std::string text;
  if (!google::protobuf::TextFormat::PrintToString(*message_, &text)) {
    Fail(TL_RESOURCE_EXHAUSTED, "the graph is too large to print");
  }
  return text;
}

}  // namespace tapeline::graphdef::exporter
