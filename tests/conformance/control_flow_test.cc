// Branches, loops and checkpoints: their values, their effects and their gradients.
#include <atomic>
#include <cmath>
#include <thread>

#include "tests/conformance/bodies.h"

namespace tapeline::conformance {
namespace {

// Multiplies by `factor` until the sum reaches 20, and gives the result and the number of trips.
Tensors Grow(tl_context* ctx, const Tensor& x, const Tensor& factor) {
  return While(
      ctx,
      [](tl_context* c, const Tensors& s) { return Tensors{Math{c}.Less(Math{c}.Sum(s[0]), 20)}; },
      [&](tl_context* c, const Tensors& s) {
        return Tensors{Math{c}.Mul(s[0], factor), Math{c}.Add(s[1], 1)};
      },
      {x, Scalar(0)});
}

// h' = sin(h * w + x), from h = 0.3. Gives the last h, and each h * x.
Tensors Recur(tl_context* ctx, const Tensor& xs, const Tensor& w, bool reverse) {
  const Model step = [&](tl_context* c, const Tensors& s) {
    const Math m{c};
    const Tensor next = m.Sin(m.Add(m.Mul(s[0], m.Sin(w)), s[1]));
    return Tensors{next, m.Mul(next, s[1])};
  };
  return Scan(ctx, step, {Scalar(0.3)}, {xs}, 1, reverse);
}

Tensors Branch(tl_context* ctx, const Tensors& in) {
  return Cond(
      ctx, Math{ctx}.Less(Math{ctx}.Sum(in[0]), 0),
      [&](tl_context* c, const Tensors& x) {
        return Tensors{Math{c}.Mul(Math{c}.Sin(x[0]), in[1])};
      },
      [](tl_context* c, const Tensors& x) { return Tensors{Math{c}.Mul(x[0], x[0])}; }, {in[0]}, 1);
}

const Model kDifferentiable[] = {
    Branch,
    [](tl_context* ctx, const Tensors& in) {
      return Branch(ctx, {Math{ctx}.Mul(in[0], -1), in[1]});
    },
    [](tl_context* ctx, const Tensors& in) { return Grow(ctx, in[0], in[1]); },
    [](tl_context* ctx, const Tensors& in) { return Recur(ctx, in[0], in[1], false); },
    [](tl_context* ctx, const Tensors& in) { return Tensors{Recur(ctx, in[0], in[1], true)[1]}; },
    [](tl_context* ctx, const Tensors& in) { return Checkpoint(ctx, Branch, in, 1); },
    // A carry that needs a gradient only from its second trip on.
    [](tl_context* ctx, const Tensors& in) {
      const Model shift = [](tl_context* c, const Tensors& s) {
        return Tensors{Math{c}.Sin(s[2]), s[3], s[3]};
      };
      return Fori(ctx, 0, 3, shift, {Scalar(1), Scalar(2), in[1]});
    },
    // All of them nested.
    [](tl_context* ctx, const Tensors& in) {
      const Model step = [&](tl_context* c, const Tensors& s) {
        const Tensor grown = Grow(c, Branch(c, {s[1], in[1]})[0], in[1])[0];
        return Tensors{Math{c}.Add(Math{c}.Mul(Recur(c, grown, in[1], false)[1], 0.01), 1)};
      };
      return Fori(ctx, 0, 2, step, {in[0]});
    },
};

TEST_P(ModelTest, CondTakesTheBranchThatEachCallAsksFor) {
  const Callable run = Build(Branch, {F64({1, 2}), Scalar(3)});
  for (int call = 0; call < 2; ++call) {
    EXPECT_TRUE(Holds(run({F64({1, 2}), Scalar(3)})[0], {1, 4}));
    EXPECT_TRUE(Holds(run({F64({-1, 0}), Scalar(3)})[0], {3 * std::sin(-1), 0}, 1e-14));
  }
}

TEST_P(ModelTest, WhileRunsAsManyTripsAsTheDataAsks) {
  const Model model = [](tl_context* ctx, const Tensors& in) { return Grow(ctx, in[0], in[1]); };
  const Callable run = Build(model, {F64({1, 2}), Scalar(2)});
  for (const auto& [start, trips] : {std::pair(1, 3), {2, 2}, {30, 0}, {4, 1}}) {
    const Tensors out = run({F64({1.0 * start, 2.0 * start}), Scalar(2)});
    EXPECT_TRUE(Holds(out[0], {std::ldexp(start, trips), std::ldexp(2 * start, trips)}));
    EXPECT_EQ(Item(out[1]), trips);
  }
}

TEST_P(ModelTest, ScanStacksInEitherDirectionAndMayBeEmpty) {
  for (const bool reverse : {false, true}) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      const Model step = [](tl_context* c, const Tensors& s) {
        return Tensors{Math{c}.Add(s[0], s[1]), s[0]};
      };
      return Scan(ctx, step, {Scalar(10)}, in, 1, reverse);
    };
    const Tensors out = Run(model, {F64({1, 2, 4})});
    EXPECT_EQ(Item(out[0]), 17);
    EXPECT_TRUE(Holds(out[1], reverse ? Doubles{16, 14, 10} : Doubles{10, 11, 13}));
    const Tensors empty = Run(model, {F64({})});
    EXPECT_EQ(Item(empty[0]), 10);
    EXPECT_EQ(DimsOf(empty[1]), Dims{0});
  }
}

TEST_P(ModelTest, CarriesMaySwapWhetherSmallOrLarge) {
  for (const int64_t size : {3, 5000}) {
    const Model model = [](tl_context* ctx, const Tensors& in) {
      const Model step = [](tl_context* c, const Tensors& s) {
        return Tensors{s[2],
                       Math{c}.Add(Math{c}.Add(s[1], s[2]), Do(tl_cast, c, s[0], TL_FLOAT64))};
      };
      return Fori(ctx, 2, 7, step, in);
    };
    const Tensors out = Run(model, {Filled(TL_FLOAT64, {size}, 0), Filled(TL_FLOAT64, {size}, 1)});
    EXPECT_TRUE(Holds(out[0], Doubles(size, 26)));  // 0, 1, 3, 7, 14, 26, 46
    EXPECT_TRUE(Holds(out[1], Doubles(size, 46)));
  }
}

TEST_P(ModelTest, ControlFlowIsDifferentiableToSecondOrder) {
  const Tensors point = {F64({0.7, 1.3, 0.9}), Scalar(1.7)};
  for (const Model& model : kDifferentiable) {
    SCOPED_TRACE(&model - kDifferentiable);
    const Function function = Trace(backend(), model, point);
    const Model called = [&](tl_context* ctx, const Tensors& in) {
      return Call(ctx, function, in);
    };
    CheckGradient(eager_, GetParam().as_function ? called : model, point);
  }
}

TEST_P(BackendTest, ATracedGradientOfControlFlowIsTheEagerOneWithUnknownDimensionsToo) {
  const Tensors point = {F64({0.7, 1.3, 0.9}), Scalar(1.7)};
  for (const Model& model : kDifferentiable) {
    SCOPED_TRACE(&model - kDifferentiable);
    const auto gradient = [&](tl_context* ctx, const Tensors& in) {
      const Context tape = Tape(ctx, in);
      return Tensors{Gradients(tape, {model(tape, in)[0], in[1]}, {in[1]})[0]};
    };
    const Doubles expected = Values(gradient(eager_, point)[0]);
    for (const int64_t dim : {int64_t{3}, int64_t{TL_UNKNOWN_DIM}}) {
      const Context tracer = Tracer(backend());
      const Tensors in = {Parameter(tracer, TL_FLOAT64, {dim}), Parameter(tracer, TL_FLOAT64, {})};
      const Function function = Finalize(tracer, gradient(tracer, in));
      for (int call = 0; call < 2; ++call)
        EXPECT_TRUE(Holds(Call(eager_, function, point)[0], expected, 1e-10));
    }
  }
}

TEST_P(ModelTest, TheGradientOfAWhileFollowsEachCallsTripCount) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Context tape = Tape(ctx, in);
    return Gradients(tape, {Grow(tape, in[0], in[1])[0]}, in);
  };
  const Callable run = Build(model, {Scalar(1), Scalar(2)});
  for (const auto& [start, trips] : {std::pair(1, 5), {6, 2}, {25, 0}}) {
    const Tensors grads = run({Scalar(start), Scalar(2)});
    EXPECT_EQ(Item(grads[0]), std::ldexp(1, trips));
    EXPECT_EQ(Item(grads[1]), start * trips * std::ldexp(1, trips - 1));
  }
}

TEST_P(ModelTest, BodiesWriteVariablesOnceEvenWhenDifferentiated) {
  const Variable v = NewVariable(eager_, Scalar(1));
  const Model bump = [&](tl_context* c, const Tensors& s) {
    Math{c}.AddTo(v, 1);
    return Tensors{Math{c}.Mul(s.back(), Math{c}.Read(v))};
  };
  const Model below_six = [&](tl_context* c, const Tensors&) {
    return Tensors{Math{c}.Less(Math{c}.Read(v), 6)};
  };
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    const Context tape = Tape(ctx, {in[0], HandleOf(v)});
    Tensors y = Fori(tape, 0, 2, bump, in);                      // times 2 and 3
    y = Cond(tape, Math{tape}.Less(0, y[0]), bump, bump, y, 1);  // 4
    y = While(tape, below_six, bump, y);                         // 5 and 6
    y = Checkpoint(tape, bump, y, 1);                            // 7
    return Gradients(tape, y, {in[0], HandleOf(v)});
  };
  const Callable run = Build(model, {Scalar(1)});
  for (int call = 0; call < 2; ++call) {
    Check(tl_assign_variable(eager_, v, Scalar(1)));
    const Tensors grads = run({Scalar(1)});
    EXPECT_EQ(Item(grads[0]), 5040);
    EXPECT_EQ(Item(grads[1]), 2520 + 1680 + 1260 + 1008 + 840 + 720);
    EXPECT_EQ(Item(Math{eager_}.Read(v)), 7);
  }
}

TEST_P(ModelTest, AFailureInALoopKeepsTheWritesOfEarlierTrips) {
  const Variable v = NewVariable(eager_, Scalar(0));
  const Model step = [&](tl_context* c, const Tensors& s) {
    Math{c}.AddTo(v, Math{c}.Checked(s[0]));
    return Tensors{};
  };
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    return Scan(ctx, step, {}, in, 0);
  };
  const Callable run = Build(model, {F64({1, 2, 3, 4})});
  run({F64({1, 2, 3, 4})});
  EXPECT_TRUE(
      Fails(TL_INVALID_ARGUMENT, {"checked", "NaN"}, [&] { run({F64({100, 200, kNan, 400})}); }));
  EXPECT_EQ(Item(Math{eager_}.Read(v)), 310);
}

TEST_P(ModelTest, CustomGradientsAndNoGradHoldInsideBodies) {
  const Model step = [](tl_context* c, const Tensors& s) {
    const Context quiet = New<tl_context>(tl_no_grad_new, c);
    tl_tensor* const x = s.back();
    const Tensor doubled = Math{quiet}.Mul(s.back(), 2);
    tl_tensor* const value = doubled;
    const Rule tenfold = [](tl_context* g, const tl_op*, const Tensors& grads) {
      return Tensors{Math{g}.Mul(grads[0], 10)};
    };
    const Tensor custom =
        Do(tl_custom_gradient, c, &x, 1, &value, 1, CallRule, new Rule(tenfold), DeleteRule);
    return Tensors{Math{c}.Add(custom, Math{quiet}.Sin(s.back()))};
  };
  const Unary function = [&](tl_context* ctx, const Tensor& x) {
    return Cond(ctx, Math{ctx}.Less(0, x), step, step, Fori(ctx, 0, 2, step, {x}), 1)[0];
  };
  EXPECT_EQ(Item(RunDerivative(function, Scalar(1))), 1000);
}

TEST_P(ModelTest, BodiesThatDoNotFitAreRefused) {
  const Model same = [](tl_context*, const Tensors& s) { return s; };
  const Model summed = [](tl_context* c, const Tensors& s) { return Tensors{SumAll(c, s.back())}; };
  const Model nothing = [](tl_context*, const Tensors&) { return Tensors{}; };
  const std::pair<Model, std::vector<std::string>> faults[] = {
      {[&](tl_context* c, const Tensors& in) { return Fori(c, 0, 2, summed, in); },
       {"Scan", "float64[2]", "float64[]"}},
      {[&](tl_context* c, const Tensors& in) {
         return Cond(c, Math{c}.Less(0, 1), same, summed, in, 1);
       },
       {"If", "branch"}},
      {[&](tl_context* c, const Tensors& in) { return Cond(c, in[0], same, same, in, 1); },
       {"bool scalar"}},
      {[&](tl_context* c, const Tensors& in) { return While(c, summed, same, in); },
       {"While", "bool scalar"}},
      {[&](tl_context* c, const Tensors& in) { return Scan(c, nothing, {}, {in[0], F64({1})}, 0); },
       {"length is 2"}},
      {[&](tl_context* c, const Tensors& in) { return Checkpoint(c, nothing, in, 1); },
       {"did not set output 0"}},
  };
  for (const auto& fault : faults) {
    EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, fault.second, [&] { Run(fault.first, {F64({1, 2})}); }));
  }
}

TEST_P(ModelTest, AnEndlessLoopIsCancelledFromAnotherThread) {
  const Variable v = NewVariable(eager_, Scalar(0));
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    const Tensors out = Grow(ctx, in[0], in[1]);
    Math{ctx}.AddTo(v, 1);
    return out;
  };
  const Callable run = Build(model, {Scalar(1), Scalar(2)});
  std::atomic<bool> ended = false;
  std::thread canceller([&] {
    for (; !ended; std::this_thread::sleep_for(std::chrono::milliseconds(20)))
      tl_context_cancel(eager_);
  });
  EXPECT_TRUE(Fails(TL_CANCELLED, {"cancelled"}, [&] { run({Scalar(1), Scalar(1)}); }));
  ended = true;
  canceller.join();
  EXPECT_EQ(Item(run({Scalar(1), Scalar(2)})[0]), 32);
  EXPECT_EQ(Item(Math{eager_}.Read(v)), 1);
}

TEST_P(BackendTest, EndlessCallsDoNotKeepOtherCallersOfTheFunctionOut) {
  const Context tracer = Tracer(backend());
  const Tensor factor = SumAll(tracer, Parameter(tracer, TL_FLOAT64, {TL_UNKNOWN_DIM}));
  const Function grow = Finalize(tracer, Grow(tracer, factor, factor));
  std::atomic<unsigned> running = std::thread::hardware_concurrency() + 2;
  std::vector<std::jthread> endless(running);
  for (std::jthread& caller : endless) {
    caller = std::jthread([&] {
      EXPECT_TRUE(Fails(TL_CANCELLED, {"cancelled"},
                        [&] { Call(eager_, grow, {Filled(TL_FLOAT64, {1}, 1)}); }));
      --running;
    });
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_EQ(Item(Call(eager_, grow, {Filled(TL_FLOAT64, {2}, 1)})[0]), 32);
  for (; running > 0; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    tl_context_cancel(eager_);
  }
}

TEST_P(BackendTest, ALoopsCodeDoesNotGrowWithItsTripCount) {
  const auto printed = [&](int64_t trips) {
    const Model step = [](tl_context* c, const Tensors& s) {
      return Tensors{Math{c}.Add(s[1], 1)};
    };
    const Function function =
        Trace(backend(),
              [&](tl_context* ctx, const Tensors& in) { return Fori(ctx, 0, trips, step, in); },
              {Scalar(0)});
    EXPECT_EQ(Item(Call(eager_, function, {Scalar(0)})[0]), trips);
    return Print(function, "specialized").size();
  };
  EXPECT_EQ(printed(1'000'000), printed(100) + 4);  // the four more digits
}

TEST_P(BackendTest, ACheckpointKeepsOnlyItsInputs) {
  constexpr int64_t kSize = 10'000;
  const Model deep = [](tl_context* c, Tensors s) {
    for (int i = 0; i < 20; ++i) s[0] = Math{c}.Sin(s[0]);
    return s;
  };
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    return Checkpoint(ctx, deep, in, 1);
  };
  const Tensors x = {Filled(TL_FLOAT64, {kSize}, 0.5)};
  const Function function = Trace(backend(), model, x);
  const Context plain = Tape(eager_, x);
  const Doubles expected = Values(Gradients(plain, deep(plain, x), x)[0]);
  for (const bool as_function : {false, true}) {
    const Context tape = Tape(eager_, x);
    const int64_t before = tl_live_bytes();
    const Tensors y = as_function ? Call(tape, function, x) : model(tape, x);
    EXPECT_LT(tl_live_bytes() - before, 2 * kSize * 8);
    EXPECT_TRUE(Holds(Gradients(tape, y, x)[0], expected, 1e-13));
  }
}

}  // namespace
}  // namespace tapeline::conformance
