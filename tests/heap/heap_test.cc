// What must not allocate, and what happens when an allocation fails.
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

// The gradient of sum(tanh(x @ v)) for v, in plain C, since it must not allocate by itself.
tl_status* Differentiate(tl_tensor* x, double* result) {
  tl_context *eager = nullptr, *pool = nullptr, *tape = nullptr;
  tl_variable* v = nullptr;
  tl_op* op = nullptr;
  tl_tensor *source = nullptr, *y = nullptr, *grad = nullptr;
  size_t count = 1;
  tl_status* status = tl_eager_new(nullptr, &eager);
  if (!status) status = tl_pool_new(eager, &pool);
  if (!status) status = tl_zeros_like(pool, x, &y);
  if (!status) status = tl_variable_new(pool, y, &v);
  if (!status) status = tl_tape_new(pool, nullptr, &tape);
  if (!status) status = tl_tape_watch(tape, source = tl_variable_handle(v));
  if (!status) status = tl_matmul(tape, x, source, &y);
  if (!status) status = tl_op_new(tape, "Tanh", &op);
  if (!status) status = tl_op_add_input(op, y);
  if (!status) status = tl_op_set_location(op, "a file name too long to be kept inline", 1);
  if (!status) status = tl_op_execute(op, &y, &count);
  if (!status) status = tl_tape_gradient(tape, &y, nullptr, 1, &source, 1, &grad);
  if (!status) status = tl_assign_add_variable(pool, v, grad);
  if (!status) status = tl_mean(pool, source, nullptr, 0, false, &y);
  if (!status) status = tl_tensor_item(y, result);
  tl_op_release(op);
  tl_variable_release(v);
  for (tl_context* ctx : {tape, pool, eager}) tl_context_release(ctx);
  return status;
}

TEST_F(EagerTest, EachFailedAllocationGivesAStatusAndLeaksNothing) {
  const Tensor x = Filled(TL_FLOAT64, {40, 40}, 1);
  const int64_t live_bytes = tl_live_bytes();
  int refusals = 0;
  bool was_reached = true;
  for (int64_t allowed = 0; was_reached; ++allowed) {
    tl_status* status = nullptr;
    double result = 0;
    std::jthread([&] {
      FailAllocationAfter(allowed);
      was_reached = AllocationsIn([&] { status = Differentiate(x, &result); }) > allowed;
      FailAllocationAfter(-1);
    }).join();
    if (status != nullptr) {
      ++refusals;
      EXPECT_TRUE(Is(TL_RESOURCE_EXHAUSTED, status)) << "allocation " << allowed;
    } else {
      EXPECT_EQ(result, 40) << "allocation " << allowed;
    }
    ASSERT_EQ(tl_live_bytes(), live_bytes) << "allocation " << allowed;
  }
  EXPECT_GT(refusals, 5);
}

}  // namespace
}  // namespace tapeline::conformance
