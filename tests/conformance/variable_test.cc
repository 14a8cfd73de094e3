// Variables keep program order, and what was read from them stays as it was.
#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

Tensor Read(tl_context* ctx, tl_variable* variable) { return Do(tl_read_variable, ctx, variable); }

TEST_P(ModelTest, ReadsAndWritesKeepProgramOrderOnEveryCall) {
  for (const int64_t size : {1, 70'000}) {
    const Variable v = NewVariable(eager_, Filled(TL_FLOAT32, {size}, 1));
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      const Tensor before = Read(ctx, v);
      Check(tl_assign_add_variable(ctx, v, in[0]));
      const Tensor between = Read(ctx, v);
      Check(tl_assign_variable(ctx, v, Do(tl_mul, ctx, between, in[0])));
      Check(tl_assign_sub_variable(ctx, v, before));
      return Tensors{Do(tl_neg, ctx, before), before, between};
    };
    const Tensors two = {Filled(TL_FLOAT32, {size}, 2)};
    const Callable run = Build(model, two);
    const Tensors calls[] = {run(two), run(two), run(two)};
    double value = 1;
    for (const Tensors& seen : calls) {
      EXPECT_TRUE(Holds(seen[0], Doubles(size, -value)));
      EXPECT_TRUE(Holds(seen[1], Doubles(size, value)));
      EXPECT_TRUE(Holds(seen[2], Doubles(size, value + 2)));
      value += 4;
    }
    EXPECT_TRUE(Holds(Read(eager_, v), Doubles(size, value)));
  }
}

TEST_P(ModelTest, WritesHappenThoughNothingUsesThemAndNotWhileTracing) {
  const Variable v = NewVariable(eager_, Scalar(0));
  const Model model = [&](tl_context* ctx, const Tensors&) {
    for (int i = 0; i < 2; ++i) Check(tl_assign_add_variable(ctx, v, Scalar(1)));
    return Tensors{};
  };
  const Callable run = Build(model, {});
  for (const double expected : {0, 2, 4}) {
    EXPECT_EQ(Item(Read(eager_, v)), expected);
    run({});
  }
}

TEST_P(ModelTest, OneVariableMayBePassedTwiceAndCapturedToo) {
  const Variable captured = NewVariable(eager_, Scalar(0));
  const Tensor a = HandleOf(NewVariable(eager_, Scalar(0)));
  const Tensor b = HandleOf(NewVariable(eager_, Scalar(0))), c = HandleOf(captured);
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    tl_variable *first = tl_tensor_variable(in[0]), *second = tl_tensor_variable(in[1]);
    Check(tl_assign_variable(ctx, captured, Scalar(100)));
    Check(tl_assign_variable(ctx, second, Scalar(10)));
    Check(tl_assign_variable(ctx, first, Scalar(1)));
    Check(tl_assign_add_variable(ctx, second, Read(ctx, first)));
    return Tensors{Read(ctx, first), Read(ctx, second), Read(ctx, captured)};
  };
  const Callable run = Build(model, {a, b});
  const std::pair<Tensors, Doubles> calls[] = {{{a, b}, {1, 11, 100}}, {{a, a}, {2, 2, 100}},
                                               {{c, b}, {1, 11, 1}},   {{a, c}, {1, 11, 11}},
                                               {{c, c}, {2, 2, 2}},    {{b, a}, {1, 11, 100}}};
  for (const auto& [inputs, expected] : calls) {
    const Tensors seen = run(inputs);
    EXPECT_EQ((Doubles{Item(seen[0]), Item(seen[1]), Item(seen[2])}), expected);
  }
}

TEST_P(ModelTest, VariablesCanBeSwappedSharedAndTransposedInPlace) {
  const Tensor initial = Make(TL_FLOAT32, {2, 2}, {1, 2, 3, 4});
  const Variable a = NewVariable(eager_, initial), c = NewVariable(eager_, initial);
  const Variable b = NewVariable(eager_, Filled(TL_FLOAT32, {2, 2}, 0));
  const Model model = [&](tl_context* ctx, const Tensors&) {
    const Tensor old_a = Read(ctx, a);
    Check(tl_assign_variable(ctx, a, Read(ctx, b)));
    Check(tl_assign_variable(ctx, b, old_a));
    Check(tl_assign_add_variable(ctx, c, Do(tl_matrix_transpose, ctx, Read(ctx, c))));
    return Tensors{};
  };
  const Callable run = Build(model, {});
  for (int i = 0; i < 3; ++i) run({});
  EXPECT_TRUE(Holds(Read(eager_, a), {0, 0, 0, 0}));
  EXPECT_TRUE(Holds(Read(eager_, b), {1, 2, 3, 4}));
  EXPECT_TRUE(Holds(Read(eager_, c), {8, 20, 20, 32}));
  EXPECT_TRUE(Holds(initial, {1, 2, 3, 4}));
}

TEST_P(ModelTest, ASnapshotPassedBackInIsNotOverwritten) {
  const Variable v = NewVariable(eager_, Filled(TL_FLOAT32, {100}, 1));
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    for (int i = 0; i < 2; ++i) Check(tl_assign_add_variable(ctx, v, in[0]));
    return Tensors{Do(tl_neg, ctx, in[0])};
  };
  const Callable run = Build(model, {Read(eager_, v)});
  EXPECT_TRUE(Holds(run({Read(eager_, v)})[0], Doubles(100, -1)));
  EXPECT_TRUE(Holds(run({Read(eager_, v)})[0], Doubles(100, -3)));
  EXPECT_TRUE(Holds(Read(eager_, v), Doubles(100, 9)));
}

TEST_P(ModelTest, AVariableMadeInsideIsFreshOnEachCall) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Variable local = NewVariable(ctx, F32({1, 2}));
    Check(tl_assign_add_variable(ctx, local, in[0]));
    return Tensors{Read(ctx, local)};
  };
  const Callable run = Build(model, {F32({0, 0})});
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(Holds(run({F32({10, 10})})[0], {11, 12}));
}

TEST_P(ModelTest, WritesBeforeAFailureRemainAndLaterOnesDoNotHappen) {
  const Variable early = NewVariable(eager_, Scalar(0)), late = NewVariable(eager_, Scalar(0));
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    Check(tl_assign_add_variable(ctx, early, Scalar(1)));
    Do(tl_check_numerics, ctx, in[0], "midway");
    Check(tl_assign_add_variable(ctx, early, Scalar(10)));
    Check(tl_assign_add_variable(ctx, late, Scalar(1)));
    return Tensors{};
  };
  const Callable run = Build(model, {Scalar(0)});
  for (int i = 0; i < 2; ++i) {
    EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"midway"}, [&] { run({Scalar(kNan)}); }));
    run({Scalar(0)});
  }
  EXPECT_EQ(Item(Read(eager_, early)), 24);
  EXPECT_EQ(Item(Read(eager_, late)), 2);
}

TEST_P(ModelTest, ATapeIsNotDisturbedByALaterWrite) {
  const Variable v = NewVariable(eager_, Filled(TL_FLOAT64, {64}, 3));
  const Model square = [&](tl_context* ctx, const Tensors&) {
    return Tensors{Do(tl_mul, ctx, HandleOf(v), HandleOf(v))};
  };
  const Function traced = Trace(backend(), square, {});
  const Model called = [&](tl_context* ctx, const Tensors&) { return Call(ctx, traced, {}); };
  double value = 3;
  for (const Model& forward : {square, called}) {
    const Model model = [&](tl_context* ctx, const Tensors&) {
      const Context tape = Tape(ctx, {HandleOf(v)});
      const Tensors y = forward(tape, {});
      Check(tl_assign_add_variable(tape, v, Filled(TL_FLOAT64, {64}, 1)));
      return Gradients(tape, y, {HandleOf(v)});
    };
    const Callable run = Build(model, {});
    for (int i = 0; i < 2; ++i) EXPECT_TRUE(Holds(run({})[0], Doubles(64, 2 * value++)));
  }
}

TEST_P(ModelTest, AVariableKeepsItsType) {
  const Variable v = NewVariable(eager_, F32({1, 2}));
  const Model assign = [&](tl_context* ctx, const Tensors& in) {
    Check(tl_assign_variable(ctx, v, in[0]));
    return Tensors{};
  };
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"[2]", "[3]"}, [&] { Run(assign, {F32({1, 2, 3})}); }));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"float64"}, [&] { Run(assign, {F64({1, 2})}); }));
  EXPECT_TRUE(Holds(Read(eager_, v), {1, 2}));
}

}  // namespace
}  // namespace tapeline::conformance
