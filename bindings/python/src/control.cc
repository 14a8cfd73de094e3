// Branches, loops and checkpoints, whose bodies Python has traced; and calls back into Python.
#include <nanobind/stl/vector.h>

#include <vector>

#include "bindings/python/src/functions.h"
#include "bindings/python/src/scope.h"
#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

nb::list Cond(nb::handle predicate, const FunctionHandle& if_true, const FunctionHandle& if_false,
              nb::handle inputs) {
  const Handles in(inputs);
  tl_tensor* const which = RequireTensor(predicate);
  return RunLong(if_true.num_outputs(), [&](tl_context* context, tl_tensor** out, size_t room) {
    return tl_cond_functions(context, which, if_true.get(), if_false.get(), in.data(), in.size(),
                             out, room);
  });
}

nb::list While(const FunctionHandle& condition, const FunctionHandle& body, nb::handle carries) {
  const Handles in(carries);
  return RunLong(in.size(), [&](tl_context* context, tl_tensor** out, size_t) {
    return tl_while_loop_functions(context, condition.get(), body.get(), in.data(), in.size(), out);
  });
}

nb::list Scan(const FunctionHandle& body, nb::handle carries, nb::handle xs, int64_t length,
              bool reverse) {
  const Handles in(carries), sliced(xs);
  return RunLong(body.num_outputs(), [&](tl_context* context, tl_tensor** out, size_t room) {
    return tl_scan_function(context, body.get(), in.data(), in.size(), sliced.data(), sliced.size(),
                            length, reverse, out, room);
  });
}

nb::list Checkpoint(const FunctionHandle& body, nb::handle inputs) {
  const Handles in(inputs);
  return RunLong(body.num_outputs(), [&](tl_context* context, tl_tensor** out, size_t room) {
    return tl_checkpoint_function(context, body.get(), in.data(), in.size(), out, room);
  });
}

tl_status* RunOnHost(void* callback, tl_context* pool, tl_tensor* const* inputs, size_t num_inputs,
                     tl_tensor** outputs, size_t num_outputs) {
  return Callback([&] {
    const Entered entered(tl_context_parent(pool));
    entered.scope().Detach();
    const nb::handle function(static_cast<PyObject*>(callback));
    GiveToPool(function.attr("run")(ShareTensors(inputs, num_inputs)), pool, outputs, num_outputs);
  });
}

// `callback` is a tapeline._host._Callback, and `specs` are the TensorSpecs of its results.
nb::list HostCall(nb::object callback, bool has_rule, nb::handle inputs, const nb::list& specs) {
  const Handles in(inputs);
  std::vector<tl_dtype> dtypes;
  std::vector<int32_t> ranks;
  std::vector<int64_t> dims;
  for (const nb::handle spec : specs) {
    const auto shape = nb::cast<std::vector<int64_t>>(spec.attr("shape"));
    dtypes.push_back(ToDType(spec.attr("dtype")));
    ranks.push_back(static_cast<int32_t>(shape.size()));
    dims.insert(dims.end(), shape.begin(), shape.end());
  }
  if (Recording* recording = CurrentRecording()) recording->has_python_rule |= has_rule;
  return RunLong(specs.size(), [&](tl_context* context, tl_tensor** out, size_t room) {
    const tl_host_callback given{sizeof(given), RunOnHost, has_rule ? ApplyRule : nullptr,
                                 callback.release().ptr(), ReleaseObject};
    return tl_host_call(context, &given, in.data(), in.size(), dtypes.data(), ranks.data(),
                        dims.data(), out, room);
  });
}

}  // namespace

void BindControl(nb::module_& module) {
  module.def("cond", Cond);
  module.def("while_loop", While);
  module.def("scan", Scan);
  module.def("checkpoint", Checkpoint);
  module.def("host_call", HostCall);
}

}  // namespace tapeline::python
