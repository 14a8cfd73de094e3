#include "bindings/python/src/functions.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <optional>
#include <vector>

namespace tapeline::python {

bool has_run_functions = false;

namespace {

const char* Locate(void* file, int32_t* line) {
  auto& text = *static_cast<std::string*>(file);
  tl_status* const failure = Callback([&] { text = UserFile(*line); });
  tl_status_release(failure);
  return failure || text.empty() ? nullptr : text.c_str();
}

Scope WithLocations(Scope tracer) {
  Check(tl_tracer_set_locator(tracer.context(), Locate, new std::string,
                              [](void* file) { delete static_cast<std::string*>(file); }));
  return tracer;
}

nb::object AddParameter(const Scope& tracer, const std::optional<std::string>& name,
                        nb::handle dtype, const std::optional<std::vector<int64_t>>& dims,
                        bool is_variable) {
  const int64_t* data = dims ? dims->data() : nullptr;
  const int32_t rank = dims ? static_cast<int32_t>(dims->size()) : TL_UNKNOWN_RANK;
  const tl_dtype type = ToDType(dtype);
  if (!is_variable) {
    return MakeTensor([&](auto out) {
      return tl_tracer_add_parameter(tracer.context(), OrNull(name), type, data, rank, out);
    });
  }
  const auto variable = Acquire<OwnedVariable>([&](auto out) {
    return tl_tracer_add_variable(tracer.context(), OrNull(name), type, data, rank, out);
  });
  return ShareTensor(tl_variable_handle(variable.get()));
}

FunctionHandle Finalize(const Scope& tracer, nb::handle outputs) {
  const Handles handles(outputs);
  return {Acquire<OwnedFunction>([&](auto out) {
    return tl_tracer_finalize(tracer.context(), handles.data(), handles.size(), out);
  })};
}

template <auto kCall>
nb::list Call(const FunctionHandle& function, nb::handle inputs) {
  const Handles in(inputs);
  return RunLong(function.num_outputs(), [&](tl_context* context, tl_tensor** out, size_t room) {
    return kCall(context, function.get(), in.data(), in.size(), out, room);
  });
}

template <size_t kPoint>
tl_status* RunPoint(void* points, tl_function* function, tl_function** out) {
  return Rewrite(PyTuple_GET_ITEM(static_cast<PyObject*>(points), kPoint), function, out);
}

FunctionHandle WithHook(const FunctionHandle& function, nb::handle before_backward,
                        nb::handle after_backward, nb::handle after_infer) {
  const tl_program_hook hook{
      sizeof(hook),
      RunPoint<0>,
      RunPoint<1>,
      RunPoint<2>,
      nb::make_tuple(before_backward, after_backward, after_infer).release().ptr(),
      ReleaseObject};
  return {Acquire<OwnedFunction>(
      [&](auto out) { return tl_function_with_hook(function.get(), &hook, out); })};
}

FunctionHandle Decompose(const FunctionHandle& function, const std::vector<std::string>& keep) {
  Buffer<const char*> names;
  for (const std::string& name : keep) names.push_back(name.c_str());
  return {Acquire<OwnedFunction>([&](auto out) {
    return tl_function_decompose(function.get(), names.data(), names.size(), out);
  })};
}

nb::tuple Program(const FunctionHandle& function) {
  tl_function *forward = nullptr, *backward = nullptr, *inference = nullptr;
  CheckUnlocked(
      [&] { return tl_function_program(function.get(), &forward, &backward, &inference); });
  return nb::make_tuple(FunctionHandle{OwnedFunction(forward)},
                        FunctionHandle{OwnedFunction(backward)},
                        FunctionHandle{OwnedFunction(inference)});
}

nb::str Print(const FunctionHandle& function, const char* stage, nb::handle inputs) {
  const Handles handles(inputs);
  tl_text* text = nullptr;
  CheckUnlocked([&] {
    return tl_function_print(function.get(), stage, handles.empty() ? nullptr : handles.data(),
                             handles.size(), &text);
  });
  return TakeText(text);
}

// Lists what `kItem` gives for each index, up to the first null.
template <auto kItem>
nb::list List(const FunctionHandle& function) {
  nb::list items;
  while (auto* item = kItem(function.get(), items.size())) {
    if constexpr (std::is_same_v<decltype(item), tl_tensor*>) {
      items.append(ShareTensor(item));
    } else {
      items.append(item);
    }
  }
  return items;
}

}  // namespace

tl_status* Rewrite(void* callable, tl_function* function, tl_function** out) {
  return Callback([&] {
    // The rewriting is no part of whatever trace or tape happened to need it.
    const Entered entered(eager_context);
    entered.scope().Detach();
    const nb::object rewritten = nb::handle(static_cast<PyObject*>(callable))(
        FunctionHandle{OwnedFunction(tl_function_retain(function))});
    *out = tl_function_retain(nb::cast<const FunctionHandle&>(rewritten).get());
  });
}

void BindFunctions(nb::module_& module) {
  nb::class_<FunctionHandle>(module, "FunctionHandle")
      .def("call", Call<tl_function_call>)
      .def("replay", Call<tl_function_replay>)
      .def("with_hook", WithHook)
      .def("decompose", Decompose)
      .def("program", Program)
      .def("print", Print)
      .def("name", [](const FunctionHandle& f) { return tl_function_name(f.get()); })
      .def("backend", [](const FunctionHandle& f) { return tl_function_backend(f.get()); })
      .def("op_types", List<tl_function_op_type>)
      .def("parameter_names", List<tl_function_parameter_name>)
      .def("parameters", List<tl_function_parameter>)
      .def("outputs", List<tl_function_output>);
  module.def(
      "tracer_scope",
      [](const std::optional<std::string>& backend, const char* name) {
        return WithLocations(Scope::Over(tl_tracer_new, OrNull(backend), name));
      },
      nb::arg().none(), nb::arg());
  module.def("body_tracer_scope",
             [](const char* name) { return WithLocations(Scope::Over(tl_body_tracer_new, name)); });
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
