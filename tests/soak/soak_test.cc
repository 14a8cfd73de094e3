// Long runs leave memory and the number of threads flat. With TAPELINE_SOAK set they are a million
// steps and ten thousand compilations, and otherwise a fiftieth of that.
#include <malloc.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/conformance/bodies.h"
#include "tests/conformance/releases.h"

namespace tapeline::conformance {
namespace {

struct Usage {
  int64_t heap;
  int64_t mapped;  // besides the heap, as generated code is
  int64_t threads;

  static Usage Now() {
    const struct mallinfo2 info = mallinfo2();
    int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return {static_cast<int64_t>(info.uordblks + info.hblkhd),
            pages * sysconf(_SC_PAGESIZE) - static_cast<int64_t>(info.arena + info.hblkhd),
            std::distance(std::filesystem::directory_iterator("/proc/self/task"), {})};
  }
};

// The margins do not grow with the rounds, so a long run finds a leak of one byte in each.
void ExpectFlat(int64_t long_run, const std::function<void(int64_t)>& round) {
  const int64_t rounds = std::getenv("TAPELINE_SOAK") ? long_run : long_run / 50;
  constexpr int64_t kWarmUp = 100;
  for (int64_t i = 0; i < kWarmUp; ++i) round(i);
  const Usage before = Usage::Now();
  for (int64_t i = 0; i < rounds; ++i) round(kWarmUp + i);
  const Usage after = Usage::Now();
  std::cout << rounds << " rounds: heap " << std::showpos << after.heap - before.heap << ", mapped "
            << after.mapped - before.mapped << std::noshowpos << " bytes\n";
  EXPECT_LE(after.heap - before.heap, 64 << 10);
  EXPECT_LE(after.mapped - before.mapped, 64 << 10);
  EXPECT_EQ(after.threads, before.threads);
}

TEST_P(ModelTest, TrainingStepsLeaveMemoryFlat) {
  const Variable weights = NewVariable(eager_, Filled(TL_FLOAT32, {4, 3}, 0));
  tl_variable* const parameter = weights;
  const auto adam = New<tl_optimizer>(tl_adam_new, eager_, &parameter, 1, 0.01, 0.9, 0.999, 1e-8);
  const Model step = [&](tl_context* ctx, const Tensors& in) {
    const Tensor w = HandleOf(weights);
    const Context tape = Tape(ctx, {w});
    const Tensor logits = Do(tl_matmul, tape, in[0], w);
    const Tensor loss = SumAll(tape, Do(tl_cross_entropy, tape, logits, in[1]));
    Check(tl_optimizer_step(ctx, adam, Pointers(Gradients(tape, {loss}, {w})).data(), 1));
    return Tensors{loss};
  };
  const Tensors batch = {Filled(TL_FLOAT32, {2, 4}, 1), Filled(TL_INT64, {2}, 1)};
  const Callable run = Build(step, batch);
  double loss = kInf;
  ExpectFlat(1'000'000, [&](int64_t) { loss = Item(run(batch)[0]); });
  EXPECT_LT(loss, 0.001);
}

TEST_P(BackendTest, CompilingAndDroppingFunctionsLeavesMemoryFlat) {
  ExpectFlat(10'000, [&](int64_t round) {
    // No two are alike, so whatever is kept for each name, type or constant would pile up.
    const Tensor x = Filled(TL_FLOAT64, {2 + round % 50, 1 + round / 50 % 4}, 2);
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      return Tensors{Math{ctx}.Add(Math{ctx}.Mul(in[0], in[0]), static_cast<double>(round))};
    };
    const Function function = Trace(backend(), model, {x}, std::to_string(round).c_str());
    ASSERT_EQ(Values(Call(eager_, function, {x})[0]).back(), 4 + round);
  });
}

}  // namespace
}  // namespace tapeline::conformance
