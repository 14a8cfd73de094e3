// Gradients.
#pragma once

#include "tapeline/cpp/ops.hpp"

namespace tl {

// Wraps the context that is current when it is made, and records what is run in it.
class Tape : public Context {
 public:
  struct Options {
    bool persistent = false;  // allows more than one call of Gradient
    bool watch_variables = true;
  };

  Tape() : Tape(Options()) {}
  explicit Tape(Options options) {
    auto given = detail::Options<tl_tape_options>();
    given.persistent = options.persistent;
    given.watch_variables = options.watch_variables;
    Check(tl_tape_new(Current(), &given, out()));
  }

  void Watch(const Tensor& tensor) const { Check(tl_tape_watch(get(), tensor.get())); }

  // Gives a null tensor for a source that the target does not depend on. `weight` defaults to ones.
  Tensors Gradient(const Tensor& target, List<Tensor> sources, const Tensor& weight = {}) const {
    tl_tensor* const pointers[] = {target.get(), weight.get()};
    Tensors grads(sources.size());
    Check(tl_tape_gradient(get(), &pointers[0], &pointers[1], 1, detail::Pointers(sources),
                           sources.size(), detail::Slots(grads)));
    return grads;
  }
};

// The value of `function()`, and the gradient of its sum for each source; zeros if there is none.
std::pair<Tensor, Tensors> ValueAndGrad(auto&& function, List<Tensor> sources) {
  const Tape tape({.watch_variables = false});
  for (const Tensor& source : sources) tape.Watch(source);
  Tensor value = tape.Run([&] { return function().Value(); });
  Tensors grads = tape.Gradient(value, sources);
  for (size_t i = 0; i < grads.size(); ++i) {
    if (grads[i].is_null()) grads[i] = ZerosLike(sources.data()[i]);
  }
  return {std::move(value), std::move(grads)};
}

// The gradient of a function of one tensor, as another such function.
auto Grad(auto function) {
  return [function](const Tensor& at) -> Tensor {
    const Tensor x = detail::Fresh(at.Value());
    return ValueAndGrad([&] { return function(x); }, {x}).second[0];
  };
}

// Gives `values`, whose gradient for `inputs` is `rule(inputs, outputs, output_grads)`: a Tensor
// for each input, which may be null. A trace keeps `rule`, and any thread may call it.
template <typename Rule>
Tensors CustomGradient(List<Tensor> inputs, List<Tensor> values, Rule rule) {
  const tl_gradient_function call = [](void* user_data, tl_context* pool, const tl_op* forward,
                                       tl_tensor* const* outputs, tl_tensor* const* grads,
                                       size_t count, tl_tensor** input_grads) {
    return detail::Answer(pool, input_grads, tl_op_num_inputs(forward), [&]() -> Tensors {
      Tensors given(tl_op_num_inputs(forward));
      for (size_t i = 0; i < given.size(); ++i) {
        *given[i].out() = tl_tensor_retain(tl_op_input(forward, i));
      }
      return (*static_cast<const Rule*>(user_data))(given, detail::Retain(outputs, count),
                                                    detail::Retain(grads, count));
    });
  };
  Tensors outputs(values.size());
  tl_context* const ctx = Current();
  Check(tl_custom_gradient(ctx, detail::Pointers(inputs), inputs.size(), detail::Pointers(values),
                           values.size(), call, new Rule(std::move(rule)), detail::Delete<Rule>,
                           detail::Slots(outputs)));
  return outputs;
}

}  // namespace tl
