// Tapes and custom gradients.
#include "bindings/python/src/functions.h"
#include "bindings/python/src/tree.h"

namespace tapeline::python {
namespace {

bool IsFloatTensor(PyObject* leaf) {
  return IsTensor(leaf) && IsFloat(tl_tensor_dtype(HandleOf(leaf)));
}

Scope NewTape(bool persistent, bool watch_variables) {
  tl_tape_options options{};
  options.struct_size = sizeof(options);
  options.persistent = persistent;
  options.watch_variables = watch_variables;
  Scope tape = Scope::Over(tl_tape_new, &options);
  tape.set_taped();
  return tape;
}

void Watch(const Scope& tape, nb::handle tensor) {
  Check(tl_tape_watch(tape.context(), RequireTensor(tensor)));
}

// Watches the floats of a tree, and gives two copies of the tree to compute with, since the
// function may change its own. Each tensor gets a new handle, so that a use of the old one, or of
// the same one elsewhere in the tree, is not taken for it.
nb::tuple Track(const Scope& tape, nb::handle tree) {
  tl_context* const context = CurrentContext();
  PyObject* last_leaf = nullptr;
  bool has_floats = false;
  const nb::object tracked = MapLeaves(tree, [&](PyObject* leaf) {
    last_leaf = leaf;
    nb::object source = nb::borrow(leaf);
    if (!IsTensor(leaf) &&
        (PyFloat_Check(leaf) || PyObject_HasAttrString(leaf, "__array_interface__"))) {
      source = Imported("_conversion", "asarray")(source);
    }
    if (!IsFloatTensor(source.ptr())) return nb::borrow(leaf);
    if (!IsVariable(leaf)) {
      source =
          MakeTensor([&](auto out) { return tl_identity(context, HandleOf(source.ptr()), out); });
    }
    Watch(tape, source);
    has_floats = true;
    return source;
  });
  if (last_leaf && !has_floats) {
    const std::string given = IsTensor(last_leaf)
                                  ? tl_dtype_name(tl_tensor_dtype(HandleOf(last_leaf)))
                                  : Py_TYPE(last_leaf)->tp_name;
    Raise("InvalidTypeError", "a gradient is taken with respect to floats, not " + given);
  }
  return nb::make_tuple(tracked,
                        MapLeaves(tracked, [](PyObject* leaf) { return nb::borrow(leaf); }));
}

// A tree like `sources`, with zeros where no gradient flows, and None for a leaf that is no float.
nb::object Gradient(const Scope& tape, nb::handle targets, nb::handle weights, nb::handle sources) {
  const Handles target_handles(targets), weight_handles(weights);
  if (!weight_handles.empty() && weight_handles.size() != target_handles.size()) {
    Raise("InvalidArgumentError", "there must be one output gradient for each target");
  }
  const nb::list leaves = Leaves(sources);
  Buffer<tl_tensor*, 16> handles;
  for (const nb::handle leaf : leaves) {
    if (IsFloatTensor(leaf.ptr())) handles.push_back(HandleOf(leaf.ptr()));
  }
  Buffer<tl_tensor*, 16> results(handles.size());
  const auto compute = [&] {
    return tl_tape_gradient(tape.context(), target_handles.data(),
                            weight_handles.empty() ? nullptr : weight_handles.data(),
                            target_handles.size(), handles.data(), handles.size(), results.data());
  };
  // Watching for Ctrl-C takes system calls, which would show in the time of a small gradient.
  has_run_functions ? CheckInterruptibly(compute) : CheckUnlocked(compute);
  const nb::list gradients = NewTensors(results.data(), results.size());
  size_t next = 0;
  return MapLeaves(sources, [&](PyObject* leaf) -> nb::object {
    if (!IsFloatTensor(leaf)) return nb::none();
    nb::object gradient = gradients[next++];
    if (!gradient.is_none()) return gradient;
    return MakeTensor(
        [&](auto out) { return tl_zeros_like(CurrentContext(), HandleOf(leaf), out); });
  });
}

nb::list CustomGradient(nb::handle inputs, nb::handle values, nb::object rule) {
  const Handles input_handles(inputs), value_handles(values);
  Buffer<tl_tensor*> results(value_handles.size());
  tl_context* const context = CurrentContext();
  if (Recording* recording = CurrentRecording()) recording->has_python_rule = true;
  Check(tl_custom_gradient(context, input_handles.data(), input_handles.size(),
                           value_handles.data(), value_handles.size(), ApplyRule,
                           rule.release().ptr(), ReleaseObject, results.data()));
  return NewTensors(results.data(), results.size());
}

}  // namespace

void GiveToPool(nb::handle tensors, tl_context* pool, tl_tensor** outputs, size_t num_outputs) {
  const Handles handles(tensors);
  for (size_t i = 0; i < std::min(handles.size(), num_outputs); ++i) {
    if (!handles[i]) continue;
    outputs[i] = Snapshot(handles[i]).release();
    Check(tl_pool_adopt(pool, outputs[i]));
  }
}

tl_status* ApplyRule(void* rule, tl_context* pool, const tl_op* forward, tl_tensor* const* outputs,
                     tl_tensor* const* output_grads, size_t num_outputs, tl_tensor** input_grads) {
  return Callback([&] {
    const Entered entered(tl_context_parent(pool));
    nb::list inputs;
    while (tl_tensor* input = tl_op_input(forward, inputs.size()))
      inputs.append(ShareTensor(input));
    const nb::object gradients = nb::handle(static_cast<PyObject*>(rule))(
        inputs, ShareTensors(outputs, num_outputs), ShareTensors(output_grads, num_outputs));
    GiveToPool(gradients, pool, input_grads, inputs.size());
  });
}

void BindGradients(nb::module_& module) {
  module.def("tape_scope", NewTape);
  module.def("watch", Watch);
  module.def("track", Track, nb::arg(), nb::arg().none());
  module.def("gradient", Gradient, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("custom_gradient", CustomGradient);
}

}  // namespace tapeline::python
