#include "bindings/python/src/functions.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <optional>
#include <vector>

#include "bindings/python/src/scope.h"
#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

const char* Locate(void* file, int32_t* line) {
  auto& text = *static_cast<std::string*>(file);
  tl_status* const failure = Callback([&] { text = UserFile(*line); });
  tl_status_release(failure);
  return failure || text.empty() ? nullptr : text.c_str();
}

Scope NewTracer(const char* backend, const char* name) {
  auto tracer = Acquire<OwnedContext>(
      [&](auto out) { return tl_tracer_new(CurrentContext(), backend, name, out); });
  Check(tl_tracer_set_locator(tracer.get(), Locate, new std::string,
                              [](void* file) { delete static_cast<std::string*>(file); }));
  return Scope(std::move(tracer));
}

nb::object AddParameter(const Scope& tracer, const char* name, nb::handle dtype,
                        const std::optional<std::vector<int64_t>>& dims, bool is_variable) {
  const int64_t* data = dims ? dims->data() : nullptr;
  const int32_t rank = dims ? static_cast<int32_t>(dims->size()) : TL_UNKNOWN_RANK;
  const tl_dtype type = ToDType(dtype);
  if (!is_variable) {
    return MakeTensor([&](auto out) {
      return tl_tracer_add_parameter(tracer.context(), name, type, data, rank, out);
    });
  }
  const auto variable = Acquire<OwnedVariable>([&](auto out) {
    return tl_tracer_add_variable(tracer.context(), name, type, data, rank, out);
  });
  return ShareTensor(tl_variable_handle(variable.get()));
}

FunctionHandle Finalize(const Scope& tracer, nb::handle outputs) {
  const Handles handles(outputs);
  return {Acquire<OwnedFunction>([&](auto out) {
    return tl_tracer_finalize(tracer.context(), handles.data(), handles.size(), out);
  })};
}

nb::list Call(const FunctionHandle& function, nb::handle inputs) {
  const Handles handles(inputs);
  Buffer<tl_tensor*> results(tl_function_num_outputs(function.handle.get()));
  tl_context* const context = CurrentContext();
  if (Recording* recording = CurrentRecording()) recording->may_run_long = true;
  CheckUnlocked([&] {
    return tl_function_call(context, function.handle.get(), handles.data(), handles.size(),
                            results.data(), results.size());
  });
  return NewTensors(results.data(), results.size());
}

nb::str Print(const FunctionHandle& function, const char* stage, nb::handle inputs) {
  const Handles handles(inputs);
  tl_text* text = nullptr;
  CheckUnlocked([&] {
    return tl_function_print(function.handle.get(), stage,
                             handles.empty() ? nullptr : handles.data(), handles.size(), &text);
  });
  return TakeText(text);
}

// Lists what `kItem` gives for each index, up to the first null.
template <auto kItem>
nb::list List(const FunctionHandle& function) {
  nb::list items;
  while (auto* item = kItem(function.handle.get(), items.size())) {
    if constexpr (std::is_same_v<decltype(item), tl_tensor*>) {
      items.append(ShareTensor(item));
    } else {
      items.append(item);
    }
  }
  return items;
}

}  // namespace

void BindFunctions(nb::module_& module) {
  nb::class_<FunctionHandle>(module, "FunctionHandle")
      .def("call", Call)
      .def("print", Print)
      .def("name", [](const FunctionHandle& f) { return tl_function_name(f.handle.get()); })
      .def("backend", [](const FunctionHandle& f) { return tl_function_backend(f.handle.get()); })
      .def("op_types", List<tl_function_op_type>)
      .def("parameter_names", List<tl_function_parameter_name>)
      .def("parameters", List<tl_function_parameter>)
      .def("outputs", List<tl_function_output>);
  module.def("tracer_scope", NewTracer, nb::arg().none(), nb::arg());
  module.def("add_parameter", AddParameter, nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg().none(), nb::arg());
  module.def("finalize", Finalize);

  module.def("backends", [] {
    nb::list names;
    while (const char* name = tl_backend_name(names.size())) names.append(name);
    return names;
  });
  module.def("default_backend", [] {
    const char* name = nullptr;
    Check(tl_default_backend(&name));
    return name;
  });
  module.def("set_default_backend", [](const char* name) { Check(tl_set_default_backend(name)); });
}

}  // namespace tapeline::python
