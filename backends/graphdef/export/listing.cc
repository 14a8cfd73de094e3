#include "backends/graphdef/export/listing.h"

#include <algorithm>

#include "backends/graphdef/guard.h"

namespace tapeline::graphdef::exporter {
namespace {

const tl_attr* Fixed(const Step& step, const char* name) {
  if (step.varying.contains(name) || step.bodies.contains(name)) RefuseUnknownShapes();
  return step.attrs.at(name).get();
}

template <typename T>
T Read(tl_status* (*read)(const tl_attr*, size_t, T*), const Step& step, const char* name,
       size_t index = 0) {
  T value{};
  Check(read(Fixed(step, name), index, &value));
  return value;
}

std::vector<Tensor> Shared(tl_tensor* const* lent, size_t count) {
  std::vector<Tensor> tensors(count);
  std::transform(lent, lent + count, tensors.begin(), Tensor::Share);
  return tensors;
}

Step StepOf(const tl_op* op, tl_tensor* const* outputs, size_t count) {
  Step step{.type = tl_op_type(op), .outputs = Shared(outputs, count)};
  int32_t line = 0;
  if (const char* file = tl_op_location(op, &line); *file != '\0') {
    step.place = absl::StrCat(" (at ", file, ":", line, ")");
  }
  for (size_t i = 0; i < tl_op_num_inputs(op); ++i) {
    step.inputs.push_back(Tensor::Share(tl_op_input(op, i)));
  }
  for (size_t i = 0; i < tl_op_num_attrs(op); ++i) {
    if (tl_attr_get_kind(tl_op_attr(op, i)) == TL_ATTR_NONE) continue;
    step.attrs[tl_op_attr_name(op, i)] = Make<tl_attr>(tl_attr_copy, tl_op_attr(op, i));
  }
  return step;
}

template <typename Edit>
tl_status* Append(void* listing, const Edit& edit) {
  return Guard([&]() -> tl_status* {
    edit(*static_cast<Listing*>(listing));
    return nullptr;
  });
}

constexpr tl_trace_sink kListingSink = {
    .struct_size = sizeof(tl_trace_sink),
    .add_input =
        [](void* trace, const char* name, tl_tensor* symbol) {
          return Append(trace, [&](Listing& listing) {
            listing.input_names.emplace_back(name);
            listing.inputs.push_back(Tensor::Share(symbol));
          });
        },
    .add_op =
        [](void* trace, const tl_op* op, tl_tensor* const* outputs, size_t count) {
          return Append(trace, [&](Listing& listing) {
            listing.steps.push_back(StepOf(op, outputs, count));
          });
        },
    .finish =
        [](void* trace, tl_tensor* const* outputs, size_t count) {
          return Append(trace, [&](Listing& listing) { listing.outputs = Shared(outputs, count); });
        },
};

}  // namespace

bool Step::Bool(const char* name) const { return Read(tl_attr_bool, *this, name); }
int64_t Step::Int(const char* name) const { return Read(tl_attr_int, *this, name); }
double Step::Float(const char* name) const { return Read(tl_attr_float, *this, name); }
tl_function* Step::Function(const char* name) const { return Read(tl_attr_function, *this, name); }

Tensor Step::Constant(const char* name) const {
  return Tensor::Share(Read(tl_attr_tensor, *this, name));
}

std::string Step::String(const char* name) const {
  const char* text = nullptr;
  size_t size = 0;
  Check(tl_attr_string(attrs.at(name).get(), 0, &text, &size));
  return {text, size};
}

Dims Step::Ints(const char* name) const {
  const tl_attr* attr = Fixed(*this, name);
  if (tl_attr_get_kind(attr) == TL_ATTR_SHAPE) {
    const int64_t* dims = nullptr;
    int32_t rank = 0;
    Check(tl_attr_shape(attr, 0, &dims, &rank));
    return {dims, dims + std::max(rank, 0)};
  }
  Dims values(tl_attr_count(attr));
  for (size_t i = 0; i < values.size(); ++i) values[i] = Read(tl_attr_int, *this, name, i);
  return values;
}

Listing::Listing(const tl_backend_host& host, const tl_function* function) {
  Check(host.send_function(function, &kListingSink, this));
}

std::vector<Tensor> ParametersLike(tl_context* tracer, const std::vector<Tensor>& examples,
                                   const std::vector<Shape>& shapes) {
  std::vector<Tensor> parameters;
  parameters.reserve(shapes.size());
  for (size_t i = 0; i < shapes.size(); ++i) {
    parameters.emplace_back(Make<tl_tensor>(tl_tracer_add_parameter, tracer, nullptr,
                                            examples[i].dtype(), shapes[i].dims.data(),
                                            shapes[i].rank));
  }
  return parameters;
}

void RefuseUnknownShapes() {
  Refuse("it can be written only if its operands' shapes are known; trace it with known shapes");
}

std::optional<Listing> Expand(const tl_backend_host& host, const Step& step,
                              const std::vector<const char*>& keep, std::vector<Shape> shapes) {
  if (!step.varying.empty() || !step.bodies.empty()) return std::nullopt;
  // An elementwise op is defined alike for every shape, so scalars stand in for unknown ones.
  const bool is_elementwise = host.find_loop(step.type.c_str(), TL_FLOAT32) != nullptr;
  for (size_t i = shapes.size(); i < step.inputs.size(); ++i) {
    shapes.push_back(is_elementwise ? Shape::Of({}) : step.inputs[i].shape());
  }
  // A loop's gradient waits for the number of trips only so that it can be compiled.
  const std::string type = step.type == "LoopVjp" ? "Vjp" : step.type;
  const Owned<tl_context> trace = Make<tl_context>(tl_body_tracer_new, Calculator(), type.c_str());
  const Owned<tl_context> expander =
      Make<tl_context>(tl_decompose_new, trace.get(), keep.data(), keep.size());
  const Owned<tl_op> op = Make<tl_op>(tl_op_new, expander.get(), type.c_str());
  for (const Tensor& parameter : ParametersLike(trace.get(), step.inputs, shapes)) {
    Check(tl_op_add_input(op.get(), parameter.get()));
  }
  for (const auto& [name, attr] : step.attrs)
    Check(tl_op_set_attr(op.get(), name.c_str(), attr.get()));
  const std::vector<Tensor> outputs = RunOp(op.get());
  const Owned<tl_function> function =
      Make<tl_function>(tl_tracer_finalize, trace.get(), HandlesOf(outputs).data(), outputs.size());
  Listing listing(host, function.get());
  const bool is_whole = listing.steps.size() == 1 && listing.steps[0].type == type;
  if (is_whole || listing.inputs.size() != step.inputs.size()) return std::nullopt;
  return listing;
}

}  // namespace tapeline::graphdef::exporter
