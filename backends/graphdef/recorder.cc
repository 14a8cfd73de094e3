#include "backends/graphdef/recorder.h"

#include "backends/graphdef/guard.h"
#include "backends/graphdef/values.h"

namespace tapeline::graphdef {
namespace {

AttrValue& NewAttr(NodeDef& node, const char* name) {
  AttrEntry& entry = *node.add_attr();
  entry.set_key(name);
  return *entry.mutable_value();
}

void Describe(const std::string& name, tl_tensor* symbol, OpDef::ArgDef& argument) {
  argument.set_name(name);
  argument.set_type(WriteDType(tl_tensor_dtype(symbol)));
  WriteShapeOf(symbol, *argument.mutable_shape());
  argument.set_is_variable(tl_tensor_variable(symbol) != nullptr);
}

void Describe(const std::string& name, const char* op, tl_tensor* symbol, NodeDef& node) {
  node.set_name(name);
  node.set_op(op);
  NewAttr(node, "T").set_type(WriteDType(tl_tensor_dtype(symbol)));
  WriteShapeOf(symbol, *NewAttr(node, "shape").mutable_shape());
  if (tl_tensor_variable(symbol)) NewAttr(node, "is_variable").set_b(true);
}

}  // namespace

constinit const tl_trace_sink Recorder::kSink = {
    .struct_size = sizeof(tl_trace_sink),
    .add_input =
        [](void* trace, const char* name, tl_tensor* symbol) {
          return Guard([&] { return static_cast<Recorder*>(trace)->AddInput(name, symbol); });
        },
    .add_op =
        [](void* trace, const tl_op* op, tl_tensor* const* outputs, size_t count) {
          return Guard([&] { return static_cast<Recorder*>(trace)->AddOp(op, outputs, count); });
        },
    .finish =
        [](void* trace, tl_tensor* const* outputs, size_t count) {
          return Guard([&] { return static_cast<Recorder*>(trace)->Finish(outputs, count); });
        },
};

// The library's names differ from each other already.
std::string Recorder::Note(const std::string& name) {
  return name.starts_with("output_") ? names_.Take(name) : name;
}

tl_status* Recorder::AddInput(const char* name, tl_tensor* symbol) {
  references_[tl_tensor_id(symbol)] = DeclareInput(Note(name), symbol);
  return nullptr;
}

tl_status* Recorder::AddOp(const tl_op* op, tl_tensor* const* outputs, size_t num_outputs) {
  // A failure ends the trace, so it does no harm to leave half a node.
  NodeDef& node = *nodes().Add();
  node.set_op(tl_op_type(op));
  for (size_t i = 0; i < tl_op_num_inputs(op); ++i) {
    TL_TRY(Find(tl_op_input(op, i), *node.add_input()));
  }
  for (size_t i = 0; i < tl_op_num_attrs(op); ++i) {
    const tl_attr* attr = tl_op_attr(op, i);
    if (tl_attr_get_kind(attr) == TL_ATTR_NONE) continue;
    TL_TRY(WriteAttr(attr, referents_, NewAttr(node, tl_op_attr_name(op, i))));
  }
  int32_t line = 0;
  if (const char* file = tl_op_location(op, &line); *file != '\0') node.set_file(file);
  node.set_line(line);
  node.set_no_grad(tl_op_is_no_grad(op));
  node.set_name(Note(tl_op_name(op)));
  for (size_t i = 0; i < num_outputs; ++i) {
    references_[tl_tensor_id(outputs[i])] = ReferTo(node.name(), i);
  }
  return nullptr;
}

tl_status* Recorder::Finish(tl_tensor* const* outputs, size_t num_outputs) {
  for (size_t i = 0; i < num_outputs; ++i) {
    std::string reference;
    TL_TRY(Find(outputs[i], reference));
    const std::string name = "output_" + std::to_string(i);
    DeclareOutput(names_.empty() ? name : names_.Take(name), reference, outputs[i]);
  }
  references_.Reset();
  names_ = {};
  return nullptr;
}

tl_status* Recorder::Find(const tl_tensor* symbol, std::string& reference) const {
  const auto found = references_.find(tl_tensor_id(symbol));
  if (found == references_.end()) return Error(TL_INTERNAL, "a symbol is not part of the trace");
  reference = found->second;
  return nullptr;
}

std::string GraphRecorder::DeclareInput(const std::string& name, tl_tensor* symbol) {
  Describe(name, kInputOp, symbol, *nodes().Add());
  return Reference(name, 0);
}

void GraphRecorder::DeclareOutput(const std::string& name, const std::string& reference,
                                  tl_tensor* symbol) {
  NodeDef& node = *nodes().Add();
  Describe(name, kOutputOp, symbol, node);
  node.add_input(reference);
}

std::string GraphRecorder::ReferTo(const std::string& node, size_t output) const {
  return Reference(node, output);
}

std::string FunctionRecorder::DeclareInput(const std::string& name, tl_tensor* symbol) {
  Describe(name, symbol, *function_.mutable_signature()->add_input_arg());
  return name;
}

void FunctionRecorder::DeclareOutput(const std::string& name, const std::string& reference,
                                     tl_tensor* symbol) {
  Describe(name, symbol, *function_.mutable_signature()->add_output_arg());
  FunctionDef::RetEntry& entry = *function_.add_ret();
  entry.set_key(name);
  entry.set_value(reference);
}

std::string FunctionRecorder::ReferTo(const std::string& node, size_t output) const {
  return node + ":output:" + std::to_string(output);
}

}  // namespace tapeline::graphdef
