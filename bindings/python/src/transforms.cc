// Forward mode, batching and Jacobians.
#include "bindings/python/src/scope.h"
#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

Scope NewJvp() {
  Scope jvp = Scope::Over(tl_jvp_new);
  jvp.set_taped();
  return jvp;
}

template <auto kMove>
nb::object Rebatch(const Scope& vmap, nb::handle tensor, int64_t axis) {
  return MakeTensor(
      [&](auto out) { return kMove(vmap.context(), RequireTensor(tensor), axis, out); });
}

nb::list Jacobians(const Scope& tape, nb::handle target, nb::handle sources) {
  const Handles handles(sources);
  tl_tensor* const of = RequireTensor(target);
  Buffer<tl_tensor*> results(handles.size());
  CheckUnlocked([&] {
    return tl_tape_jacobian(tape.context(), of, handles.data(), handles.size(), results.data());
  });
  return NewTensors(results.data(), results.size());
}

}  // namespace

void BindTransforms(nb::module_& module) {
  module.def("jvp_scope", NewJvp);
  module.def("watch_tangent", [](const Scope& jvp, nb::handle primal, nb::handle tangent) {
    Check(tl_jvp_watch(jvp.context(), RequireTensor(primal), RequireTensor(tangent)));
  });
  module.def("tangent", [](const Scope& jvp, nb::handle primal) {
    return MakeTensor(
        [&](auto out) { return tl_jvp_tangent(jvp.context(), RequireTensor(primal), out); });
  });
  module.def("vmap_scope", [](int64_t size) { return Scope::Over(tl_vmap_new, size); });
  module.def("batch", Rebatch<tl_vmap_batch>);
  module.def("unbatch", Rebatch<tl_vmap_unbatch>);
  module.def("is_batched", [](const Scope& vmap, nb::handle tensor) {
    return tl_vmap_is_batched(vmap.context(), RequireTensor(tensor));
  });
  module.def("jacobians", Jacobians);
}

}  // namespace tapeline::python
