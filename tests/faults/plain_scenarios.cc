#include <algorithm>
#include <cmath>

#include "tests/faults/scenario.h"

namespace tapeline::conformance {
namespace {

// sum(x @ x + x), which is n^3 v^2 + n^2 v for an n x n matrix full of v.
Tensors Polynomial(tl_context* ctx, const Tensors& in) {
  const Math m{ctx};
  return {m.Sum(m.Add(Do(tl_matmul, ctx, in[0], in[0]), in[0]))};
}

Tensor Square(int64_t n, double value) { return Filled(TL_FLOAT64, {n, n}, value); }

Function TracePolynomial(const char* backend, int64_t n) {
  const Context tracer = Tracer(backend, "a name too long to be kept inline");
  return Finalize(tracer, Polynomial(tracer, {Parameter(tracer, TL_FLOAT64, {n, n})}));
}

double SumOfGradient(tl_context* ctx, const Model& model, const Tensor& x) {
  const Context tape = Tape(ctx, {x});
  return Item(SumAll(ctx, Gradients(tape, model(tape, {x}), {x})[0]));
}

Model Calling(const Function& function) {
  return [=](tl_context* ctx, const Tensors& in) { return Call(ctx, function, in); };
}

Attempt Kernels(const Context&) {
  return [] {
    const Context eager = Eager(0, 1 << 24);
    const Tensor x = Do(tl_matrix_transpose, eager, Square(40, 1));
    const Tensor sorted = Do(tl_sort, eager, Do(tl_softmax, eager, x, -1), 0, false);
    const Tensor inverse = Do(tl_solve, eager, Do(tl_eye, eager, 40, 40, 0, TL_FLOAT64), sorted);
    const Tensor operands[] = {inverse, x};
    tl_tensor* const pointers[] = {operands[0], operands[1]};
    return Item(Do(tl_einsum, eager, pointers, 2, "ij,ij->"));
  };
}

Attempt OpByName(const Context& eager) {
  return [=] {
    const Context profile = New<tl_context>(tl_profile_new, eager);
    const Context scope = New<tl_context>(tl_name_scope_new, profile, "a scope with a long name");
    const Tensor x = F64({1, 2, 3});
    const Context tape = Tape(scope, {x});
    const Op op = NewOp(tape, "Sum", {x});
    const int64_t axis = 0;
    Check(tl_op_set_ints(op, "axes", &axis, 1));
    Check(tl_op_set_location(op, "a file name too long to be kept inline", 1));
    const Tensor slope = Gradients(tape, Execute(op), {x})[0];
    New<tl_text>(tl_profile_json, profile);
    return Item(SumAll(eager, slope));
  };
}

Attempt SecondDerivative(const Context& eager) {
  return [=] {
    const Unary cube = [](tl_context* ctx, const Tensor& x) {
      return Math{ctx}.Mul(x, Math{ctx}.Mul(x, x));
    };
    const Unary slope = [&](tl_context* ctx, const Tensor& x) { return Derivative(ctx, cube, x); };
    return Item(Derivative(eager, slope, Scalar(2)));
  };
}

Attempt Training(const Context& eager) {
  return [=] {
    const Variable w = NewVariable(eager, Scalar(1));
    tl_variable* const parameter = w;
    const auto adam = New<tl_optimizer>(tl_adam_new, eager, &parameter, 1, 0.5, 0.9, 0.999, 0);
    const auto generator = New<tl_generator>(tl_generator_new, eager, 7);
    const Tensor gradient = Do(tl_generator_uniform, eager, generator, nullptr, 0, TL_FLOAT64);
    Check(tl_optimizer_step(eager, adam, Pointers({gradient}).data(), 1));
    return Item(Math{eager}.Read(w));
  };
}

Attempt TangentsOfABatch(const Context& eager) {
  return [=] {
    const Tensor stack = Filled(TL_FLOAT64, {3, 2, 2}, 1);
    const Context jvp = New<tl_context>(tl_jvp_new, eager);
    Check(tl_jvp_watch(jvp, stack, stack));
    const Context vmap = New<tl_context>(tl_vmap_new, jvp, 3);
    const Tensor y = Polynomial(vmap, {Do(tl_vmap_batch, vmap, stack, 0)})[0];
    return Item(SumAll(eager, Do(tl_jvp_tangent, jvp, Do(tl_vmap_unbatch, vmap, y, 0))));
  };
}

// A tracer that has run out of memory either works as if it had not, or refuses to go on.
Attempt TracingOnAfterAFailure(const Context& eager) {
  return [=] {
    const Context tracer = Tracer("graphdef");
    const auto again = [](const auto& step) {
      try {
        return step();
      } catch (const Failure& first) {
        try {
          return step();
        } catch (const Failure& second) {
          throw second.code() == TL_FAILED_PRECONDITION ? first : second;
        }
      }
    };
    Tensors values = {again([&] { return Parameter(tracer, TL_FLOAT64, {}); })};
    for (int i = 0; i < 8; ++i) {
      values.push_back(again([&] { return Math{tracer}.Add(values.back(), i); }));
    }
    return Item(
        Call(eager, again([&] { return Finalize(tracer, {values.back()}); }), {Scalar(1)})[0]);
  };
}

Attempt FirstCall(const Context& eager, const char* backend) {
  const Function function = TracePolynomial(backend, 2);
  return [=] { return Item(Call(eager, function, {Square(2, 1)})[0]); };
}

Attempt GradientWithUnknownDimensions(const Context& eager) {
  const Function function = TracePolynomial("graphdef", TL_UNKNOWN_DIM);
  return [=] { return SumOfGradient(eager, Calling(function), Square(2, 1)); };
}

Attempt PreparedUpdate(const Context& eager) {
  return [=] {
    const Variable total = NewVariable(eager, Scalar(1));
    const Model add = [&](tl_context* ctx, const Tensors& in) {
      Math{ctx}.AddTo(total, in[0]);
      return Tensors{Math{ctx}.Read(total)};
    };
    const auto prepared =
        New<tl_prepared>(tl_prepared_new, eager, Trace("graphdef", add, {Scalar(0)}), nullptr, 0);
    const auto closure = New<tl_closure>(tl_closure_new, prepared, "f64(f64)");
    return reinterpret_cast<double (*)(double)>(tl_closure_function(closure))(2);
  };
}

Attempt CallByName(const Context& eager) {
  const Function function = TracePolynomial("graphdef", 2);
  return [=] {
    const Context own = New<tl_context>(tl_decompose_new, eager, nullptr, 0);
    Check(tl_context_add_function(own, function));
    Print(function, "specialized");
    return Item(Execute(NewOp(own, tl_function_name(function), {Square(2, 1)}))[0]);
  };
}

}  // namespace

std::vector<Scenario> PlainScenarios() {
  std::vector<Scenario> scenarios = {
      {"Kernels", 40, Kernels},
      {"OpByName", 3, OpByName},
      {"SecondDerivative", 12, SecondDerivative},
      {"Training", 0.5, Training},
      {"TangentsOfABatch", 60, TangentsOfABatch},
      {"TracingOnAfterAFailure", 29, TracingOnAfterAFailure},
      {"GradientWithUnknownDimensions", 20, GradientWithUnknownDimensions},
      {"PreparedUpdate", 3, PreparedUpdate},
      {"CallByName", 12, CallByName},
  };
  for (const char* backend : Backends()) {
    scenarios.push_back(
        {backend, 12, [=](const Context& eager) { return FirstCall(eager, backend); }});
  }
  return scenarios;
}

}  // namespace tapeline::conformance
