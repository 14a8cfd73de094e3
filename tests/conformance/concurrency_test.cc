// Prepared calls, and what may be shared between threads.
#include <atomic>
#include <thread>

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

constexpr int kThreads = 6;

void InParallel(int count, const std::function<void(int thread)>& body) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) {
    threads.emplace_back([&, i] { EXPECT_NO_THROW(body(i)); });
  }
}

// Has a matrix product, fusable arithmetic and a reduction, so that a call needs a workspace. For
// an n x n matrix full of v it gives n^3 v^2 + n^2 v.
Tensors Polynomial(tl_context* ctx, const Tensors& in) {
  return {SumAll(ctx, Do(tl_add, ctx, Do(tl_matmul, ctx, in[0], in[0]), in[0]))};
}

TEST_P(BackendTest, ManyThreadsCallOneFunctionFromItsFirstCall) {
  for (const int64_t declared : {int64_t{96}, int64_t{TL_UNKNOWN_DIM}}) {
    const Context tracer = Tracer(backend());
    const Function function =
        Finalize(tracer, Polynomial(tracer, {Parameter(tracer, TL_FLOAT64, {declared, declared})}));
    InParallel(kThreads, [&](int thread) {
      for (int call = 0; call < 40; ++call) {
        const int64_t n = declared > 0 ? declared : 1 + (call + thread) % 3;
        const double v = thread + call;
        const Tensor y = Call(eager_, function, {Filled(TL_FLOAT64, {n, n}, v)})[0];
        ASSERT_EQ(Item(y), n * n * v * (n * v + 1));
      }
    });
  }
}

TEST_P(BackendTest, ThreadsTraceAndCompileAtOnce) {
  InParallel(kThreads, [&](int thread) {
    const int64_t n = thread + 1;
    const Tensor x = Filled(TL_FLOAT64, {n, n}, 1);
    EXPECT_EQ(Item(Call(eager_, Trace(backend(), Polynomial, {x}), {x})[0]), n * n * (n + 1));
  });
}

TEST_P(ModelTest, ContextsMoveBetweenThreadsWithNoChangeInBehaviour) {
  const Unary model = [](tl_context* ctx, const Tensor& x) {
    Context tape, no_grad;
    Tensor frozen, y, slope;
    const std::function<void()> steps[] = {[&] { tape = Tape(ctx, {x}); },
                                           [&] { no_grad = New<tl_context>(tl_no_grad_new, tape); },
                                           [&] { frozen = Do(tl_mul, no_grad, x, x); },
                                           [&] { y = Do(tl_mul, tape, frozen, x); },
                                           [&] { slope = Gradients(tape, {y}, {x})[0]; },
                                           [&] { tape = no_grad = {}; },
                                           [&] { frozen = y = {}; }};
    for (const auto& step : steps) InParallel(1, [&](int) { step(); });
    return slope;
  };
  EXPECT_TRUE(Holds(Run(model, F32({2, 3})), {4, 9}));
}

TEST_P(ModelTest, EachUpdateOfAVariableIsAtomic) {
  constexpr int kUpdates = 200, kSize = 500;
  const Variable counter = NewVariable(eager_, Filled(TL_INT64, {kSize}, 0));
  const Tensors ones = {Filled(TL_INT64, {kSize}, 1)};
  const Model increment = [&](tl_context* ctx, const Tensors& in) {
    Check(tl_assign_add_variable(ctx, counter, in[0]));
    return Tensors{Do(tl_read_variable, ctx, counter)};
  };
  const Callable run = Build(increment, ones);
  InParallel(kThreads, [&](int) {
    for (int i = 0; i < kUpdates; ++i) {
      const Doubles seen = Values(run(ones)[0]);
      ASSERT_EQ(seen, Doubles(kSize, seen[0]));
    }
  });
  EXPECT_TRUE(Holds(Do(tl_read_variable, eager_, counter), Doubles(kSize, kThreads * kUpdates)));
}

TEST_P(BackendTest, FunctionsThatWriteTwoVariablesInOppositeOrdersDoNotDeadlock) {
  const Tensors both = {HandleOf(NewVariable(eager_, Scalar(0))),
                        HandleOf(NewVariable(eager_, Scalar(0)))};
  const Model bump = [](tl_context* ctx, const Tensors& in) {
    for (const Tensor& v : in) Check(tl_assign_add_variable(ctx, tl_tensor_variable(v), Scalar(1)));
    return Tensors{};
  };
  const Function function = Trace(backend(), bump, both);
  InParallel(4, [&](int thread) {
    for (int i = 0; i < 1000; ++i) Call(eager_, function, {both[thread % 2], both[1 - thread % 2]});
  });
  for (const Tensor& v : both) EXPECT_EQ(Item(Do(tl_identity, eager_, v)), 4000);
}

TEST_P(BackendTest, APreparedCallReadsAndWritesTheCallersBuffers) {
  const Context tracer = Tracer(backend());
  const Tensor x = Parameter(tracer, TL_FLOAT32, {TL_UNKNOWN_DIM, 2});
  const Tensor y = Do(tl_mul, tracer, x, F32({10, 100}));
  const Function function =
      Finalize(tracer, {y, y, x, Do(tl_matrix_transpose, tracer, y), F32({1, 2, 3, 4})});
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"input_0"},
                    [&] { New<tl_prepared>(tl_prepared_new, eager_, function, nullptr, 0); }));
  const Tensors examples = {Filled(TL_FLOAT32, {2, 2}, 0)};
  InParallel(kThreads, [&](int thread) {
    const auto prepared =
        New<tl_prepared>(tl_prepared_new, eager_, function, Pointers(examples).data(), 1);
    EXPECT_EQ(DimsOf(tl_prepared_output(prepared, 3)), (Dims{2, 2}));
    for (int call = 0; call < 50; ++call) {
      // The buffers are aligned for a float and no more, and have a guard element between them.
      const float v = thread + call;
      const std::vector<float> in = {-1, v, 2, 3, 4};
      std::vector<float> out(26, -1);
      const void* const inputs[] = {&in[1]};
      void* const outputs[] = {&out[1], &out[6], &out[11], &out[16], &out[21]};
      Check(tl_prepared_run(prepared, inputs, 1, outputs, 5));
      ASSERT_EQ(out, (std::vector<float>{-1,  10 * v, 200, 30, 400, -1, 10 * v, 200,    30,
                                         400, -1,     v,   2,  3,   4,  -1,     10 * v, 30,
                                         200, 400,    -1,  1,  2,   3,  4,      -1}));
      ASSERT_EQ(in, (std::vector<float>{-1, v, 2, 3, 4}));
    }
  });
}

TEST_P(BackendTest, APreparedCallUpdatesVariablesAndSurvivesErrors) {
  const Variable total = NewVariable(eager_, Scalar(0));
  const Tensors examples = {HandleOf(total), Scalar(0)};
  const Model model = [](tl_context* ctx, const Tensors& in) {
    tl_variable* variable = tl_tensor_variable(in[0]);
    Check(tl_assign_add_variable(ctx, variable, Do(tl_check_numerics, ctx, in[1], "step")));
    return Tensors{Do(tl_read_variable, ctx, variable)};
  };
  const auto prepared = New<tl_prepared>(tl_prepared_new, eager_, Trace(backend(), model, examples),
                                         Pointers(examples).data(), 2);
  double step = 2, result = 0;
  const void *const inputs[] = {nullptr, &step}, *const missing[] = {nullptr, nullptr};
  void* const output = &result;
  Check(tl_prepared_run(prepared, inputs, 2, &output, 1));
  const Tensor snapshot = Do(tl_read_variable, eager_, total);
  step = kNan;
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_prepared_run(prepared, inputs, 2, &output, 1), {"step"}));
  step = 5;
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_prepared_run(prepared, inputs, 1, &output, 1)));
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_prepared_run(prepared, inputs, 2, &output, 0)));
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_prepared_run(prepared, missing, 2, &output, 1)));
  Check(tl_prepared_run(prepared, inputs, 2, &output, 1));
  EXPECT_EQ(result, 7);
  EXPECT_EQ(Item(snapshot), 2);
  Check(tl_assign_variable(eager_, total, Scalar(100)));
  Check(tl_prepared_run(prepared, inputs, 2, &output, 1));
  EXPECT_EQ(result, 105);
}

}  // namespace
}  // namespace tapeline::conformance
