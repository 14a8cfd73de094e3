// Optimisers, and the state of random generators.
#include "bindings/python/src/scope.h"
#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

using OwnedGenerator = std::unique_ptr<tl_generator, Releaser<tl_generator_release>>;
using OwnedOptimizer = std::unique_ptr<tl_optimizer, Releaser<tl_optimizer_release>>;

struct OptimizerHandle {
  OwnedOptimizer handle;
};

nb::object ShareVariable(tl_variable* variable) {
  return ShareTensor(tl_variable_handle(variable));
}

OwnedGenerator GeneratorOver(nb::handle state) {
  return Acquire<OwnedGenerator>(
      [&](auto out) { return tl_generator_over(RequireVariable(state), out); });
}

template <typename Make>
nb::object StateOf(Make&& make) {
  return ShareVariable(tl_generator_state(Acquire<OwnedGenerator>(make).get()));
}

template <auto kNew, typename... Settings>
OptimizerHandle NewOptimizer(const nb::list& parameters, Settings... settings) {
  Buffer<tl_variable*> variables;
  for (const nb::handle parameter : parameters) variables.push_back(RequireVariable(parameter));
  return {Acquire<OwnedOptimizer>([&](auto out) {
    return kNew(CurrentContext(), variables.data(), variables.size(), settings..., out);
  })};
}

void Step(const OptimizerHandle& optimizer, nb::handle gradients) {
  const Handles handles(gradients);
  tl_context* const context = CurrentContext();
  CheckUnlocked([&] {
    return tl_optimizer_step(context, optimizer.handle.get(), handles.data(), handles.size());
  });
}

nb::list Variables(const OptimizerHandle& optimizer) {
  nb::list variables;
  while (tl_variable* variable = tl_optimizer_variable(optimizer.handle.get(), variables.size())) {
    variables.append(ShareVariable(variable));
  }
  return variables;
}

nb::list ClipByGlobalNorm(nb::handle tensors, double max_norm) {
  const Handles handles(tensors);
  Buffer<tl_tensor*> results(handles.size());
  tl_context* const context = CurrentContext();
  CheckUnlocked([&] {
    return tl_clip_by_global_norm(context, handles.data(), handles.size(), max_norm, results.data(),
                                  nullptr);
  });
  return NewTensors(results.data(), results.size());
}

}  // namespace

void BindTraining(nb::module_& module) {
  nb::class_<OptimizerHandle>(module, "OptimizerHandle")
      .def("step", Step)
      .def("variables", Variables);
  module.def("sgd", NewOptimizer<tl_sgd_new, double, double, bool, double>);
  module.def("adam", NewOptimizer<tl_adam_new, double, double, double, double>);
  module.def("adamw", NewOptimizer<tl_adamw_new, double, double, double, double, double>);
  module.def("clip_by_global_norm", ClipByGlobalNorm);

  module.def("new_generator_state", [](uint64_t seed) {
    return StateOf([&](auto out) { return tl_generator_new(CurrentContext(), seed, out); });
  });
  module.def("split_generator_state", [](nb::handle state) {
    const OwnedGenerator generator = GeneratorOver(state);
    return StateOf(
        [&](auto out) { return tl_generator_split(CurrentContext(), generator.get(), out); });
  });
  module.def("seed_generator_state", [](nb::handle state, uint64_t seed) {
    Check(tl_generator_seed(CurrentContext(), GeneratorOver(state).get(), seed));
  });
}

}  // namespace tapeline::python
