// At each limit that docs/abi.md states the library works, and past it there is a clear refusal.
#include "tests/conformance/bodies.h"

namespace tapeline::conformance {
namespace {

TEST_P(ModelTest, RankIsLimitedToSixteen) {
  const Tensor x = Filled(TL_FLOAT32, Dims(16, 1), 3);
  EXPECT_TRUE(Holds(Run(Applying(tl_neg), x), {-3}));
  const int64_t axis = 0;
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"rank 17", "limit of 16"},
                    [&] { Run(Applying(tl_expand_dims, &axis, 1), x); }));
}

TEST_F(EagerTest, ElementsAreLimitedToTwoToTheFiftyNinth) {
  const auto broadcast = [&](int64_t rows) {
    const int64_t dims[] = {rows, int64_t{1} << 30};
    return Do(tl_broadcast_to, eager_, Scalar(1), dims, 2);
  };
  const Tensor largest = broadcast(1 << 29);
  EXPECT_EQ(tl_tensor_size(largest), int64_t{1} << 59);
  EXPECT_TRUE(
      Fails(TL_RESOURCE_EXHAUSTED, {"cannot allocate"}, [&] { Do(tl_neg, eager_, largest); }));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"too many elements"}, [&] { broadcast((1 << 29) + 1); }));
}

TEST_F(EagerTest, ContextsAreLimitedToTwoHundredAndFiftySixDeep) {
  const Tensor x = Scalar(2);
  const std::function<Context(const Context&)> wrappers[] = {
      [](const Context& under) { return New<tl_context>(tl_no_grad_new, under); },
      [](const Context& under) { return New<tl_context>(tl_name_scope_new, under, "a"); },
      [](const Context& under) { return New<tl_context>(tl_decompose_new, under, nullptr, 0); },
      [](const Context& under) { return New<tl_context>(tl_profile_new, under); },
      [](const Context& under) { return New<tl_context>(tl_jvp_new, under); },
      [](const Context& under) { return New<tl_context>(tl_vmap_new, under, 2); },
      [&](const Context& under) { return Tape(under, {x}); }};
  for (const auto& wrap : wrappers) {
    Context top = eager_;
    for (int depth = 1; depth < 256; ++depth) top = wrap(top);
    EXPECT_EQ(Item(Do(tl_neg, top, x)), -2);
    EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"256 deep"}, [&] { wrap(top); }));
  }
}

TEST_F(EagerTest, TracersAreLimitedToFiveHundredAndTwelveDeep) {
  Context top = New<tl_context>(tl_body_tracer_new, eager_, nullptr);
  const Tensor outermost = Parameter(top, TL_FLOAT32, {3});
  const auto open = [&] { top = New<tl_context>(tl_body_tracer_new, top, nullptr); };
  for (int depth = 2; depth < 512; ++depth) open();
  EXPECT_EQ(DimsOf(Do(tl_neg, top, outermost)), Dims{3});
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"512 deep"}, open));
}

Model NestedLoops(int depth) {
  return [=](tl_context* ctx, const Tensors& in) {
    if (depth == 0) return Tensors{Math{ctx}.Add(in.back(), 1)};
    return Fori(ctx, 0, 1, NestedLoops(depth - 1), {in.back()});
  };
}

TEST_P(ModelTest, ControlFlowIsLimitedToSixtyFourDeep) {
  EXPECT_EQ(Item(Run(NestedLoops(64), {Scalar(1)})[0]), 2);
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"64 deep"}, [&] { Run(NestedLoops(65), {Scalar(1)}); }));
  EXPECT_TRUE(
      Fails(TL_INVALID_ARGUMENT, {" deep"}, [&] { Run(NestedLoops(1 << 20), {Scalar(1)}); }));
}

TEST_F(EagerTest, FunctionsInOpsThatAreBuiltByNameAreLimitedToOneHundredAndTwentyEightDeep) {
  Function nested;
  const auto wrap = [&] {
    const Context tracer = New<tl_context>(tl_body_tracer_new, eager_, nullptr);
    const Tensor x = Parameter(tracer, TL_FLOAT64, {});
    const Op op = NewOp(tracer, nested ? "Checkpoint" : "Neg", {x});
    if (nested) Check(tl_op_set_function(op, "function", nested));
    nested = Finalize(tracer, Execute(op));
  };
  for (int depth = 0; depth <= 128; ++depth) wrap();
  EXPECT_EQ(Item(Call(eager_, nested, {Scalar(2)})[0]), -2);
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"128 deep"}, wrap));
}

TEST_P(BackendTest, AFunctionStaysRightPastSixtyFourPlans) {
  const Context tracer = Tracer(backend());
  const Function sum =
      Finalize(tracer, {SumAll(tracer, Parameter(tracer, TL_FLOAT64, {TL_UNKNOWN_DIM}))});
  for (int64_t call = 0; call < 2 * 3 * 70; ++call) {
    const int64_t size = 1 + call / 3 % 70;
    ASSERT_EQ(Item(Call(eager_, sum, {Filled(TL_FLOAT64, {size}, 1)})[0]), size);
  }
}

}  // namespace
}  // namespace tapeline::conformance
