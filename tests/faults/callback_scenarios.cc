#include <algorithm>
#include <memory>

#include "tests/faults/scenario.h"

namespace tapeline::conformance {
namespace {

Model Fallible(const Model& model) {
  return [=](tl_context* ctx, const Tensors& in) {
    MaybeFail();
    return model(ctx, in);
  };
}

tl_status* Toss() { return Catch(MaybeFail); }

Tensors Squared(tl_context* ctx, const Tensors& in) {
  MaybeFail();
  return {Math{ctx}.Mul(in.back(), in.back())};
}

Tensors Doubled(tl_context* ctx, const tl_op*, const Tensors& grads) {
  MaybeFail();
  return {Math{ctx}.Mul(grads[0], 2)};
}

double Slope(tl_context* ctx, const Model& model, double at) {
  const Unary unary = [&](tl_context* tape, const Tensor& x) { return model(tape, {x})[0]; };
  return Item(Derivative(ctx, unary, Scalar(at)));
}

// The slope of the model at 2.
auto SlopeOf(const Model& model) {
  return [=](const Context& eager) -> Attempt { return [=] { return Slope(eager, model, 2); }; };
}

// The model at 2, through a function that has been traced but not compiled.
auto CallOf(const Model& model) {
  return [=](const Context& eager) -> Attempt {
    const Function function = Trace("graphdef", model, {Scalar(0)});
    return [=] { return Item(Call(eager, function, {Scalar(2)})[0]); };
  };
}

Tensors Branching(tl_context* ctx, const Tensors& in) {
  const Model same = Fallible([](tl_context*, const Tensors& x) { return x; });
  return Cond(ctx, Math{ctx}.Less(1, in[0]), Squared, same, in, 1);
}

Tensors Looping(tl_context* ctx, const Tensors& in) {
  const Model is_small =
      Fallible([](tl_context* c, const Tensors& x) { return Tensors{Math{c}.Less(x[0], 10)}; });
  return While(ctx, is_small, Squared, in);
}

Tensors Counting(tl_context* ctx, const Tensors& in) { return Fori(ctx, 0, 2, Squared, in); }

Tensors Hosted(tl_context* ctx, const Tensors& in) {
  HostCall(ctx, Fallible([](tl_context*, const Tensors&) { return Tensors{}; }), in, {});
  return HostCall(ctx, Squared, in, in, Doubled);
}

Tensors Recomputed(tl_context* ctx, const Tensors& in) { return Checkpoint(ctx, Hosted, in, 1); }

Attempt RegisteredRule(const Context& eager) {
  return [=] {
    const auto registry = New<tl_gradient_registry>(tl_gradient_registry_new, true);
    Check(tl_gradient_registry_add(registry, "Sin", CallRule, new Rule(Doubled), DeleteRule));
    const Tensor x = Scalar(1);
    const Context tape = Tape(eager, {x}, false, registry);
    return Item(Gradients(tape, {Math{tape}.Sin(x)}, {x})[0]);
  };
}

// The result counts the entries that had no exit, even after a failure.
Attempt ScopeInATrace(const Context& eager) {
  const auto open = std::make_shared<int>(0);
  return [=] {
    const auto enter = [](void* count, tl_context*, tl_tensor**) {
      return Catch([&] {
        MaybeFail();
        ++*static_cast<int*>(count);
      });
    };
    const auto exit = [](void* count, tl_context*, tl_tensor*, const tl_status* status) {
      if (tl_status_code(status) != TL_ABORTED) --*static_cast<int*>(count);
      return Toss();
    };
    const auto body = [](void*, tl_context* pool, tl_tensor*, tl_tensor** out, size_t) {
      tl_status* status = Toss();
      return status ? status : tl_scalar(pool, 5, TL_FLOAT64, out);
    };
    const auto scope = New<tl_scope>(tl_scope_new, enter, exit, open.get(), nullptr);
    const Context tracer = Tracer("graphdef");
    tl_tensor* out = nullptr;
    Check(tl_scope_run(tracer, scope, body, nullptr, &out, 1));
    return Item(Call(eager, Finalize(tracer, {Tensor(out)}), {})[0]) + *open;
  };
}

Attempt Hooks(const Context& eager) {
  const Function function = Trace("graphdef", Squared, {Scalar(0)});
  return [=] {
    const auto point = [](void*, tl_function* given, tl_function** out) {
      tl_status* status = Toss();
      return status ? status : tl_function_decompose(given, nullptr, 0, out);
    };
    const tl_program_hook hook = {
        sizeof(hook), point, point, point, new int, [](void* p) { delete static_cast<int*>(p); }};
    const Function hooked = New<tl_function>(tl_function_with_hook, function, &hook);
    return Slope(
        eager, [&](tl_context* ctx, const Tensors& in) { return Call(ctx, hooked, in); }, 2);
  };
}

Attempt Hessian(const Context& eager) {
  return [=] {
    Model model = Squared;
    const auto call = [](void* data, tl_context* pool, tl_tensor* const* in, size_t count,
                         tl_tensor** out) { return CallModel(data, pool, in, count, out, 1); };
    return Item(Do(tl_hessian, eager, call, &model, Pointers({Scalar(3)}).data(), 1));
  };
}

// Records, compiles and runs. Whatever has failed before, the last call comes from a trace, and so
// does not run the body. It has enough inputs for the key to need its table.
Attempt Jit(const Context& eager) {
  const auto cache = New<tl_trace_cache>(tl_trace_cache_new, nullptr);
  Tensors inputs;
  for (int i = 0; i < 26; ++i) inputs.push_back(Scalar(3));
  const auto attempts = std::make_shared<int>(0);
  return [=] {
    const bool is_retry = ++*attempts > 1;
    int runs = 0;
    Model body = [&](tl_context* ctx, const Tensors& in) {
      ++runs;
      bool taken = false;
      Check(tl_trace_branch(ctx, in[0], &taken));
      return Squared(ctx, in);
    };
    const auto call = New<tl_trace_call>(tl_trace_call_new);
    for (const Tensor& input : inputs) Check(tl_trace_call_add_tensor(call, input));
    Tensor result;
    for (int i = 0; i < 2; ++i) {
      runs = 0;
      tl_tensor* out = nullptr;
      Check(tl_trace_cache_call(cache, eager, call, CallModel, &body, &out, 1));
      result = Tensor(out);
    }
    return Item(result) + (is_retry ? runs : 0);
  };
}

Attempt OnAFallibleBackend(const Context& eager) {
  const char* const backend = FallibleBackend();
  return [=] {
    const Function function = Trace(backend, Squared, {Scalar(0)});
    Print(function);
    return Item(Call(eager, function, {Scalar(3)})[0]);
  };
}

tl_status* RegisterTwice() {
  tl_op_definition op = {sizeof(op), TL_OP_INTERFACE_VERSION, TL_OP_ELEMENTWISE | TL_OP_CAN_FAIL,
                         "Twice(x)"};
  op.shape_function = [](void*, const tl_op*, tl_output_types* outputs) {
    tl_status* status = Toss();
    return status ? status : tl_output_types_add(outputs, TL_FLOAT64, nullptr, 0);
  };
  op.kernel_function = [](void*, const tl_kernel_call* call) {
    *static_cast<double*>(tl_buffer_data(tl_kernel_output(call, 0))) =
        2 * *static_cast<double*>(tl_buffer_data(tl_kernel_input(call, 0)));
    return Toss();
  };
  op.partial_function = [](void*, tl_context* pool, const tl_op*, tl_tensor*, size_t,
                           tl_tensor** derivative) {
    tl_status* status = Toss();
    return status ? status : tl_scalar(pool, 2, TL_FLOAT64, derivative);
  };
  return tl_op_register(&op);
}

Attempt PluginOp(const Context& eager) {
  static const bool kOnce [[maybe_unused]] = (Check(RegisterTwice()), true);
  const Model twice = [](tl_context* ctx, const Tensors& in) {
    return Execute(NewOp(ctx, "Twice", in));
  };
  const Attempt call = CallOf(twice)(eager);
  return [=] { return Slope(eager, twice, 1) + call(); };
}

}  // namespace

std::vector<Scenario> CallbackScenarios() {
  const auto compiled = [](const Model& model) {
    return [=](const Context& eager) -> Attempt { return [=] { return CallOf(model)(eager)(); }; };
  };
  return {
      {"SlopeOfABranch", 4, SlopeOf(Branching)},
      {"SlopeOfACountedLoop", 32, SlopeOf(Counting)},
      {"SlopeOfAWhileLoop", 32, SlopeOf(Looping)},
      {"SlopeOfACheckpointedHostCall", 2, SlopeOf(Recomputed)},
      {"CompiledBranch", 4, compiled(Branching)},
      {"CompiledWhileLoop", 16, compiled(Looping)},
      {"CompiledHostCalls", 4, CallOf(Hosted)},
      {"RegisteredRule", 2, RegisteredRule},
      {"ScopeInATrace", 5, ScopeInATrace},
      {"Hooks", 4, Hooks},
      {"Hessian", 2, Hessian},
      {"Jit", 9, Jit},
      {"OnAFallibleBackend", 9, OnAFallibleBackend},
      {"PluginOp", 6, PluginOp},
  };
}

}  // namespace tapeline::conformance
