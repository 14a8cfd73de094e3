// A function's forward, backward and inference programs, and the hooks that rewrite them.
#include <algorithm>
#include <cmath>

#include "tests/conformance/bodies.h"

namespace tapeline::conformance {
namespace {

struct Program {
  explicit Program(tl_function* function) {
    tl_function* parts[3];
    Check(tl_function_program(function, &parts[0], &parts[1], &parts[2]));
    forward = Function(parts[0]);
    backward = Function(parts[1]);
    inference = Function(parts[2]);
  }
  Function forward;
  Function backward;
  Function inference;
};

bool Lists(tl_function* function, const std::string& type) {
  return std::ranges::count(OpTypes(function), type) > 0;
}

Function Decomposing(tl_function* function, const std::vector<const char*>& keep = {}) {
  tl_program_hook hook;
  Check(tl_decompose_hook(keep.data(), keep.size(), &hook));
  return New<tl_function>(tl_function_with_hook, function, &hook);
}

// A hook point that doubles the function's last output.
tl_status* DoubleLastOutput(void* /*user_data*/, tl_function* function, tl_function** out) {
  return Catch([&] {
    Tensors examples;
    for (size_t i = 0; i < tl_function_num_parameters(function); ++i)
      examples.push_back(Retain(tl_function_parameter(function, i)));
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      Tensors outputs = Call(ctx, function, in);
      outputs.back() = Math{ctx}.Mul(outputs.back(), 2);
      return outputs;
    };
    *out = tl_function_retain(Trace(tl_function_backend(function), model, examples));
  });
}

Tensors Wave(tl_context* ctx, const Tensors& in) {
  return {Math{ctx}.Sin(Math{ctx}.Mul(in[0], in[0]))};
}

TEST_P(BackendTest, UnderATapeAFunctionRunsAsTwoCompiledCalls) {
  const Tensors x = {F64({1, 2})};
  const Function function = Trace(backend(), Wave, x, "wave");
  const Context profile = New<tl_context>(tl_profile_new, eager_);
  const Context tape = Tape(profile, x);
  EXPECT_TRUE(Holds(Gradients(tape, Call(tape, function, x), x)[0],
                    {2 * std::cos(1), 4 * std::cos(4)}, 1e-14));
  EXPECT_TRUE(Contains(tl_text_data(New<tl_text>(tl_profile_table, profile)),
                       {"wave_forward", "wave_backward", "compile"}));

  const Program program(function);
  EXPECT_EQ(tl_function_num_outputs(program.inference), 1);
  EXPECT_EQ(tl_function_num_outputs(program.forward), 2);
  EXPECT_FALSE(Lists(program.backward, "Sin"));
}

TEST_P(BackendTest, AnUnusedOutputOfACallLeavesItsInputUnconnected) {
  const Tensors in = {Make(TL_FLOAT64, {1, 1}, {3}), Make(TL_FLOAT64, {1, 1}, {kInf})};
  const Model model = [](tl_context* ctx, const Tensors& x) {
    return Tensors{Math{ctx}.Mul(x[0], 2), Do(tl_matmul, ctx, x[0], x[1])};
  };
  const Function function = Trace(backend(), model, in);
  for (int call = 0; call < 2; ++call) {
    const Context tape = Tape(eager_, in);
    const Tensors grads = Gradients(tape, {Call(tape, function, in)[0]}, in);
    EXPECT_TRUE(Holds(grads[0], {2}));
    EXPECT_EQ(static_cast<tl_tensor*>(grads[1]), nullptr);
  }
}

TEST_P(BackendTest, GradientsReachWhatACallCapturesThoughItIsWrittenLater) {
  const Tensor scale = Scalar(5);
  const Variable v = NewVariable(eager_, Scalar(3));
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    const Tensor y = Math{ctx}.Mul(Math{ctx}.Mul(in[0], scale), Math{ctx}.Read(v));
    Math{ctx}.AddTo(v, 1);
    return Tensors{y};
  };
  const Tensors sources = {Scalar(2), scale, HandleOf(v)};
  const Function function = Trace(backend(), model, {sources[0]});
  for (const double value : {3, 4}) {
    const Context tape = Tape(eager_, sources);
    const Tensors grads = Gradients(tape, Call(tape, function, {sources[0]}), sources);
    EXPECT_EQ((Doubles{Item(grads[0]), Item(grads[1]), Item(grads[2])}),
              (Doubles{5 * value, 2 * value, 10}));
  }
}

TEST_P(BackendTest, EachHookPointChangesItsOwnProgram) {
  const Tensors x = {Scalar(3)};
  const Function function = Trace(
      backend(),
      [](tl_context* c, const Tensors& in) { return Tensors{Math{c}.Mul(in[0], in[0])}; }, x);
  constexpr size_t kSize = sizeof(tl_program_hook);
  // The inference value, the training value and the gradient.
  const std::pair<tl_program_hook, Doubles> hooks[] = {
      {{.struct_size = kSize}, {9, 9, 6}},
      {{.struct_size = kSize, .before_append_backward = DoubleLastOutput}, {9, 18, 12}},
      {{.struct_size = kSize, .after_append_backward = DoubleLastOutput}, {9, 9, 12}},
      {{.struct_size = kSize, .after_infer = DoubleLastOutput}, {18, 9, 6}},
  };
  for (const auto& [hook, expected] : hooks) {
    const Function once = New<tl_function>(tl_function_with_hook, function, &hook);
    for (const Function& hooked : {once, Decomposing(once)}) {
      const Context tape = Tape(eager_, x);
      const Tensors y = Call(tape, hooked, x);
      EXPECT_EQ(
          (Doubles{Item(Call(eager_, hooked, x)[0]), Item(y[0]), Item(Gradients(tape, y, x)[0])}),
          expected);
    }
  }
}

TEST_P(BackendTest, AHookThatChangesASignatureIsRefused) {
  const Function function = Trace(backend(), Wave, {F64({1, 2})});
  const Function other = Trace(backend(), Wave, {F64({1})});
  for (const auto point :
       {&tl_program_hook::before_append_backward, &tl_program_hook::after_append_backward,
        &tl_program_hook::after_infer}) {
    tl_program_hook hook{.struct_size = sizeof(hook), .user_data = other};
    hook.*point = [](void* replacement, tl_function*, tl_function** out) -> tl_status* {
      *out = tl_function_retain(static_cast<tl_function*>(replacement));
      return nullptr;
    };
    EXPECT_TRUE(Fails(
        TL_INVALID_ARGUMENT, {"changed the signature", "float64[2]", "float64[1]"},
        [&] { const Program program(New<tl_function>(tl_function_with_hook, function, &hook)); }));
  }
}

TEST_P(BackendTest, TheDecomposeHookRemovesDropoutAndChangesNoValue) {
  tl_generator* generator = nullptr;
  Check(tl_generator_new(eager_, 0, &generator));
  const std::unique_ptr<tl_generator, decltype(&tl_generator_release)> owner(generator,
                                                                             tl_generator_release);
  constexpr int64_t kCount = 64;
  const auto noise = [&](tl_context* ctx) {
    return Do(tl_generator_uniform, ctx, generator, &kCount, 1, TL_FLOAT64);
  };
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    return Tensors{Do(tl_generator_dropout, ctx, generator,
                      in.empty() ? noise(ctx) : Math{ctx}.Mul(in[0], noise(ctx)), 0.5)};
  };
  const Tensors x = {Filled(TL_FLOAT64, {kCount}, 2)};
  const Function plain = Trace(backend(), model, x);
  const Function decomposed = Decomposing(plain);
  EXPECT_TRUE(Lists(Program(plain).forward, "Dropout"));
  EXPECT_TRUE(Lists(Program(plain).backward, "DropoutGrad"));
  EXPECT_TRUE(Lists(Program(Decomposing(plain, {"Dropout"})).forward, "Dropout"));
  const Program program(decomposed);
  for (const Function& part : {program.forward, program.backward, program.inference}) {
    EXPECT_FALSE(Lists(part, "Dropout") || Lists(part, "DropoutGrad"));
  }

  const auto train = [&](tl_function* function) {
    Check(tl_generator_seed(eager_, generator, 7));
    const Context tape = Tape(eager_, x);
    const Tensors y = Call(tape, function, x);
    return std::pair(Values(y[0]), Values(Gradients(tape, y, x)[0]));
  };
  const auto [values, grads] = train(plain);
  EXPECT_EQ(train(decomposed), std::pair(values, grads));
  EXPECT_NEAR(std::ranges::count(grads, 0), kCount / 2.0, 16);
  for (size_t i = 0; i < values.size(); ++i) EXPECT_EQ(values[i], 2 * grads[i]);

  const Function nullary = Decomposing(Trace(backend(), model, {}));
  EXPECT_EQ(tl_function_num_ops(Program(nullary).backward), 0);
  EXPECT_EQ(DimsOf(Call(eager_, nullary, {})[0]), Dims{kCount});
}

}  // namespace
}  // namespace tapeline::conformance
