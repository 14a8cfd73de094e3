// Optimisers and random generators. Their state is in variables, so a Jit may capture them.
#pragma once

#include "tapeline/cpp/tensor.hpp"

namespace tl {

class Optimizer : public Handle<tl_optimizer, tl_optimizer_retain, tl_optimizer_release> {
 public:
  using Handle::Handle;

  static Optimizer Sgd(List<Variable> parameters, double learning_rate, double momentum = 0,
                       bool nesterov = false, double weight_decay = 0) {
    return Make(tl_sgd_new, parameters, learning_rate, momentum, nesterov, weight_decay);
  }
  static Optimizer Adam(List<Variable> parameters, double learning_rate = 0.001, double beta1 = 0.9,
                        double beta2 = 0.999, double epsilon = 1e-8) {
    return Make(tl_adam_new, parameters, learning_rate, beta1, beta2, epsilon);
  }
  static Optimizer AdamW(List<Variable> parameters, double learning_rate = 0.001,
                         double weight_decay = 0.01, double beta1 = 0.9, double beta2 = 0.999,
                         double epsilon = 1e-8) {
    return Make(tl_adamw_new, parameters, learning_rate, beta1, beta2, epsilon, weight_decay);
  }

  // A null gradient leaves its parameter alone.
  void Step(List<Tensor> gradients) const {
    Check(tl_optimizer_step(Current(), get(), detail::Pointers(gradients), gradients.size()));
  }
  Variable learning_rate() const { return Variable::Share(tl_optimizer_learning_rate(get())); }

 private:
  static Optimizer Make(auto call, List<Variable> parameters, auto... settings) {
    std::vector<tl_variable*> pointers;
    for (const Variable& parameter : parameters) pointers.push_back(parameter.variable());
    return Optimizer(
        detail::New<tl_optimizer>(call, Current(), pointers.data(), pointers.size(), settings...));
  }
};

class Generator : public Handle<tl_generator, tl_generator_retain, tl_generator_release> {
 public:
  explicit Generator(uint64_t seed) { Check(tl_generator_new(Current(), seed, out())); }

  // Read it to save the generator, assign to it to restore it, and give it to NextRandomKey.
  Variable state() const { return Variable::Share(tl_generator_state(get())); }

  Tensor Uniform(Ints dims, tl_dtype dtype = TL_FLOAT32) const {
    return Draw(tl_generator_uniform, dims.data(), dims.rank(), dtype);
  }
  Tensor Normal(Ints dims, tl_dtype dtype = TL_FLOAT32) const {
    return Draw(tl_generator_normal, dims.data(), dims.rank(), dtype);
  }
  Tensor Dropout(const Tensor& x, double rate) const {
    return Draw(tl_generator_dropout, x.get(), rate);
  }

 private:
  Tensor Draw(auto call, auto... arguments) const {
    return Tensor(detail::New<tl_tensor>(call, Current(), get(), arguments...));
  }
};

}  // namespace tl
