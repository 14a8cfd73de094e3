// What must not allocate.
#include "tests/heap/heap.h"

#include <thread>

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

template <typename Body>
int64_t AllocationsIn(const Body& body) {
  const int64_t before = AllocationCount();
  body();
  return AllocationCount() - before;
}

TEST_F(EagerTest, TheLibrarysAllocationsAreSeen) {
  EXPECT_GT(AllocationsIn([] { tl_status_release(tl_status_new(TL_UNKNOWN, "seen")); }), 0);
}

TEST_F(EagerTest, ATypedCallAllocatesNothingInSteadyState) {
  const Tensor x = F32({1, 2, 3, 4});
  const auto add = [&] {
    tl_tensor* sum = nullptr;
    Check(tl_add(eager_, x, x, &sum));
    tl_tensor_release(sum);
  };
  add();
#ifndef TAPELINE_SANITIZED  // There the allocator keeps no blocks, so that their misuse is seen.
  EXPECT_EQ(AllocationsIn(add), 0);
#endif
}

TEST_P(BackendTest, APreparedTrainingStepAllocatesNothing) {
  for (const int64_t n : {3, 300}) {
    const Tensor x = Filled(TL_FLOAT32, {n, n}, 0.5);
    const Variable weights = NewVariable(eager_, Filled(TL_FLOAT32, {n, n}, 0));
    const Model step = [&](tl_context* ctx, const Tensors& in) {
      const Tensor w = HandleOf(weights), labels = Filled(TL_INT64, {n}, 1);
      const Context tape = Tape(ctx, {w});
      const Tensor logits = Do(tl_tanh, tape, Do(tl_matmul, tape, in[0], w));
      const Tensor loss = SumAll(tape, Do(tl_cross_entropy, tape, logits, labels));
      Check(tl_assign_sub_variable(ctx, weights, Gradients(tape, {loss}, {w})[0]));
      return Tensors{Do(tl_check_numerics, ctx, loss, "loss")};
    };
    const auto prepared =
        New<tl_prepared>(tl_prepared_new, eager_, Trace(backend(), step, {x}), nullptr, 0);
    const std::vector<float> data = Bits<float>(x);
    float first_loss = 0, loss = 0;
    const auto run = [&](void* output) {
      const void* input = data.data();
      Check(tl_prepared_run(prepared, &input, 1, &output, 1));
    };
    // A new thread has no cached blocks to hide an allocation.
    std::jthread([&] {
      EXPECT_EQ(AllocationsIn([&] { run(&first_loss); }), 0) << "first call, size " << n;
      EXPECT_EQ(AllocationsIn([&] { run(&loss); }), 0) << "second call, size " << n;
    }).join();
    EXPECT_LT(loss, first_loss);
  }
}

}  // namespace
}  // namespace tapeline::conformance
