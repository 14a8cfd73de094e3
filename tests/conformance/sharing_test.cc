// Sharing handles between threads, with the child of a fork, and with the end of the process.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "tests/conformance/bodies.h"
#include "tests/conformance/releases.h"

namespace tapeline::conformance {
namespace {

// For an n x n matrix full of v it gives n^3 v^2. At kLarge it uses the thread pool.
Tensors SumOfProduct(tl_context* ctx, const Tensors& in) {
  return {SumAll(ctx, Do(tl_matmul, ctx, in[0], in[0]))};
}
constexpr int64_t kLarge = 160;

Tensor Square(int64_t n, double value) { return Filled(TL_FLOAT64, {n, n}, value); }

Function ForAnySize(const char* backend) {
  const Context tracer = Tracer(backend, "product");
  const Tensor x = Parameter(tracer, TL_FLOAT64, {TL_UNKNOWN_DIM, TL_UNKNOWN_DIM});
  return Finalize(tracer, SumOfProduct(tracer, {x}));
}

Tensor Jit(tl_trace_cache* cache, tl_context* ctx, Model body, const Tensor& x) {
  const auto call = New<tl_trace_call>(tl_trace_call_new);
  Check(tl_trace_call_add_tensor(call, x));
  tl_tensor* out = nullptr;
  Check(tl_trace_cache_call(cache, ctx, call, CallModel, &body, &out, 1));
  return Tensor(out);
}

TEST_P(BackendTest, EightThreadsShareEverythingWhileTheDefaultBackendChanges) {
  constexpr int kThreads = 8, kRounds = 24;
  const Tensors squares = {Square(1, 1), Square(2, 1), Square(3, 1), Square(kLarge, 1)};
  const Variable count = NewVariable(eager_, Scalar(0));
  const Function function = ForAnySize(backend());
  const auto generator = New<tl_generator>(tl_generator_new, eager_, 1);
  // There are more keys than traces, so some are dropped while other threads run them.
  const tl_trace_cache_options options = {.struct_size = sizeof(options), .max_traces = 5};
  const auto cache = New<tl_trace_cache>(tl_trace_cache_new, &options);
  const Model counted = [&](tl_context* ctx, const Tensors& in) {
    Math{ctx}.AddTo(count, 1);
    return SumOfProduct(ctx, in);
  };
  const std::vector<const char*> backends = Backends();
  Check(tl_context_add_function(eager_, function));

  const auto round = [&](int number) {
    const Tensor& x = squares[number % squares.size()];
    const double n = static_cast<double>(DimsOf(x)[0]);
    Check(tl_set_default_backend(backends[number / 7 % backends.size()]));
    EXPECT_EQ(Item(Jit(cache, eager_, counted, x)), n * n * n);
    EXPECT_EQ(Item(Execute(NewOp(eager_, "product", {x}))[0]), n * n * n);
    if (n < kLarge) {
      const Context tape = Tape(eager_, {x});
      const Tensor slope = Gradients(tape, Call(tape, function, {x}), {x})[0];
      EXPECT_EQ(Item(SumAll(eager_, slope)), 2 * n * n * n);
    }
    EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"MatMul"},
                      [&] { Call(eager_, function, {Filled(TL_FLOAT64, {2, 3}, 1)}); }));
    EXPECT_GE(Item(Math{eager_}.Read(count)), 1);
    EXPECT_LT(Item(Do(tl_generator_uniform, eager_, generator, nullptr, 0, TL_FLOAT64)), 1);
    New<tl_text>(tl_trace_cache_explain, cache);
    Print(function);
    EXPECT_GT(tl_live_bytes(), 0);
  };
  std::vector<std::jthread> threads(kThreads);
  for (int t = 0; t < kThreads; ++t) {
    threads[t] = std::jthread([&, t] {
      for (int i = 0; i < kRounds; ++i) EXPECT_NO_THROW(round(t + i));
    });
  }
  threads.clear();
  EXPECT_EQ(Item(Math{eager_}.Read(count)), kThreads * kRounds);
}

// Runs `child` in a fork. The wait status is 0 if it gives true.
int StatusOfChild(const std::function<bool()>& child) {
  const pid_t pid = fork();
  if (pid == 0) {
    alarm(60);  // A deadlock is a failure too.
    bool is_right = false;
    tl_status_release(Catch([&] { is_right = child(); }));
    _exit(is_right ? 0 : 1);
  }
  int status = -1;
  waitpid(pid, &status, 0);
  return status;
}

TEST_P(BackendTest, TheChildOfAForkComputesAndCompiles) {
  const Tensor x = Square(kLarge, 1);
  const Function compiled = Trace(backend(), SumOfProduct, {x});
  const auto is_right = [&](const Tensors& results) {
    return Item(results[0]) == kLarge * kLarge * kLarge;
  };
  ASSERT_TRUE(is_right(Call(eager_, compiled, {x})));
  // The fork may come while another thread has the pool, or is in the allocator. A sanitizer's own
  // allocator does not survive that.
#ifndef TAPELINE_SANITIZED
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) Call(eager_, compiled, {x});
  });
#endif
  const auto child = [&] {
    return is_right(SumOfProduct(eager_, {x})) && is_right(Call(eager_, compiled, {x})) &&
           is_right(Call(eager_, Trace(backend(), SumOfProduct, {x}), {x}));
  };
  for (int i = 0; i < 4; ++i) EXPECT_EQ(StatusOfChild(child), 0);
}

TEST_P(BackendTest, ExitingWithLiveHandlesIsClean) {
  const auto child = [&] {
    // These are used, and then released, while the process exits.
    static Function function;
    static Context tracer, tape;
    static Tensor x;
    std::atexit([] {
      if (Item(Call(tape, function, {x})[0]) != kLarge * kLarge * kLarge) _exit(2);
    });
    x = Square(kLarge, 1);
    function = Trace(backend(), SumOfProduct, {x});
    tracer = Tracer(backend());
    tape = Tape(eager_, {});
    SumOfProduct(tracer, {x});
    Call(eager_, function, {x});
    std::exit(0);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // The child is a process of its own.
  EXPECT_EXIT(child(), testing::ExitedWithCode(0), testing::Eq(""));
}

}  // namespace
}  // namespace tapeline::conformance
