// The calls that take callbacks, with lambdas in their place, and short forms for arithmetic.
#pragma once

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {

// A tl_body_function whose user data is a Model.
tl_status* CallModel(void* model, tl_context* pool, tl_tensor* const* inputs, size_t num_inputs,
                     tl_tensor** outputs, size_t num_outputs);

inline Tensors Square(tl_context* ctx, const Tensors& in) {
  return {Do(tl_mul, ctx, in[0], in[0])};
}

Tensors Cond(tl_context* ctx, const Tensor& predicate, const Model& if_true, const Model& if_false,
             const Tensors& inputs, size_t num_outputs);
Tensors While(tl_context* ctx, const Model& condition, const Model& body, const Tensors& carries);
Tensors Fori(tl_context* ctx, int64_t lower, int64_t upper, const Model& body,
             const Tensors& carries);
Tensors Scan(tl_context* ctx, const Model& body, const Tensors& carries, const Tensors& xs,
             size_t num_ys, bool reverse = false);
Tensors Checkpoint(tl_context* ctx, const Model& body, const Tensors& inputs, size_t num_outputs);
// The outputs are like `like`.
Tensors HostCall(tl_context* ctx, const Model& callback, const Tensors& inputs, const Tensors& like,
                 const Rule& rule = nullptr);

// Runs `body` in a scope that adds `amount` to `variable` on entry, and hands that amount to the
// body. On exit it subtracts it again, and then runs `on_exit`.
Tensors Raised(tl_context* ctx, tl_variable* variable, double amount, const Model& body,
               size_t num_outputs,
               const std::function<void(tl_context*, tl_code)>& on_exit = nullptr);

// Runs the library's gradient checker, to second order.
void CheckGradient(tl_context* ctx, const Model& model, const Tensors& inputs);

// Arithmetic in one context. Numbers are float64.
struct Math {
  struct Operand {
    Operand(Tensor given) : tensor(std::move(given)) {}
    Operand(double number) : tensor(Scalar(number)) {}
    Tensor tensor;
  };

  Tensor Add(const Operand& a, const Operand& b) const {
    return Do(tl_add, ctx, a.tensor, b.tensor);
  }
  Tensor Mul(const Operand& a, const Operand& b) const {
    return Do(tl_mul, ctx, a.tensor, b.tensor);
  }
  Tensor Less(const Operand& a, const Operand& b) const {
    return Do(tl_less, ctx, a.tensor, b.tensor);
  }
  Tensor Sin(const Tensor& x) const { return Do(tl_sin, ctx, x); }
  Tensor Sum(const Tensor& x) const { return SumAll(ctx, x); }
  Tensor Read(tl_variable* variable) const { return Do(tl_read_variable, ctx, variable); }
  Tensor Checked(const Tensor& x) const { return Do(tl_check_numerics, ctx, x, "checked"); }
  void AddTo(tl_variable* variable, const Operand& x) const {
    Check(tl_assign_add_variable(ctx, variable, x.tensor));
  }

  tl_context* ctx;
};

}  // namespace tapeline::conformance
