// Plugins, C functions as ops, and functions as C functions.
#include "bindings/python/src/functions.h"
#include "bindings/python/src/scope.h"
#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

struct ClosureHandle {
  std::unique_ptr<tl_closure, Releaser<tl_closure_release>> handle;
};

nb::object LoadPlugin(const nb::bytes& path) {
  const char *file = path.c_str(), *backend = nullptr;
  CheckUnlocked([&] { return tl_plugin_load(file, &backend); });
  return backend ? nb::object(nb::str(backend)) : nb::none();
}

tl_status* ApplyPartial(void* partial, tl_context* pool, const tl_op* op, tl_tensor* /*output*/,
                        size_t index, tl_tensor** derivative) {
  return Callback([&] {
    const Entered entered(tl_context_parent(pool));
    nb::list inputs;
    while (tl_tensor* input = tl_op_input(op, inputs.size())) inputs.append(ShareTensor(input));
    const nb::object result = nb::handle(static_cast<PyObject*>(partial))(index, inputs);
    if (result.is_none()) return;
    *derivative = Snapshot(RequireTensor(result)).release();
    Check(tl_pool_adopt(pool, *derivative));
  });
}

void RegisterCFunction(const char* type, uintptr_t address, const char* signature, bool parallel,
                       nb::object partial) {
  const tl_c_function_op definition{.struct_size = sizeof(definition),
                                    .type = type,
                                    .function = reinterpret_cast<tl_c_function>(address),
                                    .signature = signature,
                                    .parallel = parallel,
                                    .partial_function = partial.is_none() ? nullptr : ApplyPartial,
                                    .user_data = partial.release().ptr(),
                                    .destructor = ReleaseObject};
  Check(tl_op_register_c_function(&definition));
}

ClosureHandle NewClosure(const FunctionHandle& function, const char* signature,
                         nb::handle examples) {
  const Handles handles(examples);
  tl_context* const context = CurrentContext();
  tl_prepared* prepared = nullptr;
  CheckUnlocked([&] {
    return tl_prepared_new(context, function.handle.get(),
                           handles.empty() ? nullptr : handles.data(), handles.size(), &prepared);
  });
  const std::unique_ptr<tl_prepared, Releaser<tl_prepared_release>> owned(prepared);
  return {Acquire<decltype(ClosureHandle::handle)>(
      [&](auto out) { return tl_closure_new(prepared, signature, out); })};
}

}  // namespace

void BindPlugins(nb::module_& module) {
  module.def("load_plugin", LoadPlugin);
  module.def("op_table", [] {
    tl_text* text = nullptr;
    Check(tl_op_table_json(&text));
    return TakeText(text);
  });
  module.def("register_c_function", RegisterCFunction, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
  module.def("closure", NewClosure);
  nb::class_<ClosureHandle>(module, "ClosureHandle")
      .def("address",
           [](const ClosureHandle& closure) {
             return reinterpret_cast<uintptr_t>(tl_closure_function(closure.handle.get()));
           })
      .def("check", [](const ClosureHandle& closure) {
        CheckUnlocked([&] { return tl_closure_take_error(closure.handle.get()); });
      });
}

}  // namespace tapeline::python
