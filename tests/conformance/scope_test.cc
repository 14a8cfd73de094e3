// Scopes exit on every path, and host callbacks keep their place, traced as well as eagerly.
#include "tests/conformance/bodies.h"

namespace tapeline::conformance {
namespace {

const Model kEmpty = [](tl_context*, const Tensors&) { return Tensors{}; };

TEST_P(ModelTest, ABodySeesTheRaisedValueAndLaterCodeTheRestoredOne) {
  const Variable outer = NewVariable(eager_, Scalar(1));
  for (const bool is_local : {false, true}) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      const Variable v = is_local ? NewVariable(ctx, Scalar(1)) : outer;
      const Model read = [&](tl_context* c, const Tensors& value) {
        return Tensors{Math{c}.Read(v), value[0]};
      };
      const Model nested = [&](tl_context* c, const Tensors&) { return Raised(c, v, 2, read, 1); };
      const Model looped = [&](tl_context* c, const Tensors& s) {
        return Tensors{Math{c}.Add(s[1], nested(c, {})[0])};
      };
      Raised(ctx, v, 0.25, kEmpty, 0);
      const Tensors first = Raised(ctx, v, 0.25, read, 2);
      return Tensors{first[0], first[1], Raised(ctx, v, 0.5, nested, 1)[0],
                     Fori(ctx, 0, 2, looped, in)[0], Math{ctx}.Read(v)};
    };
    const Callable run = Build(model, {Scalar(0)});
    for (int call = 0; call < 3; ++call) {
      Doubles seen;
      for (const Tensor& output : run({Scalar(0)})) seen.push_back(Item(output));
      EXPECT_EQ(seen, (Doubles{1.25, 0.25, 3.5, 6, 1}));
    }
  }
}

TEST_P(ModelTest, AfterAFailureEachOpenScopeExitsOnceInnermostFirst) {
  const Variable v = NewVariable(eager_, Scalar(1));
  const Variable log = NewVariable(eager_, Scalar(0));
  // Each effect appends a digit. An exit after a failure appends its digit and then a 9.
  const auto note = [&](tl_context* c, double digit) {
    Check(tl_assign_variable(c, log, Math{c}.Add(Math{c}.Mul(Math{c}.Read(log), 10), digit)));
  };
  const auto noting = [&](double digit) {
    return [=](tl_context* c, tl_code code) {
      note(c, digit);
      if (code != TL_OK) note(c, 9);
    };
  };
  for (const bool calls_host : {false, true}) {
    const Model inner_model = [&](tl_context* ctx, const Tensors& in) {
      const Model body = [&](tl_context* c, const Tensors&) {
        note(c, 2);
        const Tensors x =
            calls_host ? HostCall(c, [](tl_context*, const Tensors& s) { return s; }, in, in) : in;
        const Tensor y = Math{c}.Checked(x[0]);
        note(c, 3);
        return Tensors{y};
      };
      return Raised(ctx, v, 0.5, body, 1, noting(4));
    };
    const Function inner = Trace(backend(), inner_model, {Scalar(0)});
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      Raised(ctx, v, 2, kEmpty, 0, noting(1));
      return Raised(
          ctx, v, 0.25, [&](tl_context* c, const Tensors&) { return Call(c, inner, in); }, 1,
          noting(5));
    };
    const Callable run = Build(model, {Scalar(0)});
    for (const double x : {kNan, 1.0, kNan}) {
      Check(tl_assign_variable(eager_, log, Scalar(0)));
      if (x == 1) {
        run({Scalar(x)});
      } else {
        EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"checked", "NaN"}, [&] { run({Scalar(x)}); }));
      }
      EXPECT_EQ(Item(Math{eager_}.Read(log)), x == 1 ? 12345 : 124959);
      EXPECT_EQ(Item(Math{eager_}.Read(v)), 1);
    }
  }
}

TEST_P(ModelTest, ExitGetsTheBodysStatusAndTheCallerTheBodysError) {
  const Variable v = NewVariable(eager_, Scalar(1));
  tl_code seen = TL_OK;
  const Model failing = [](tl_context*, const Tensors&) -> Tensors {
    throw Failure(TL_DATA_LOSS, "body");
  };
  const Model model = [&](tl_context* ctx, const Tensors&) {
    return Raised(ctx, v, 1, failing, 0, [&](tl_context*, tl_code code) {
      seen = code;
      if (code == TL_DATA_LOSS) throw Failure(TL_INTERNAL, "exit");
    });
  };
  EXPECT_TRUE(Fails(TL_DATA_LOSS, {"body"}, [&] { Run(model, {}); }));
  EXPECT_EQ(seen, TL_DATA_LOSS);
  EXPECT_EQ(Item(Math{eager_}.Read(v)), 1);
}

TEST_F(EagerTest, AScopeNeedsBothCallbacks) {
  const tl_scope_enter enter = [](auto...) -> tl_status* { return nullptr; };
  const tl_scope_exit exit = [](auto...) -> tl_status* { return nullptr; };
  int freed = 0;
  const auto count = [](void* counter) { ++*static_cast<int*>(counter); };
  tl_scope* scope = Untouched<tl_scope>();
  EXPECT_TRUE(
      Is(TL_INVALID_ARGUMENT, tl_scope_new(nullptr, exit, &freed, count, &scope), {"its enter"}));
  EXPECT_TRUE(
      Is(TL_INVALID_ARGUMENT, tl_scope_new(enter, nullptr, &freed, count, &scope), {"its exit"}));
  EXPECT_EQ(scope, nullptr);
  EXPECT_EQ(freed, 2);
}

TEST_P(ModelTest, NameScopesShowInErrors) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Context outer = New<tl_context>(tl_name_scope_new, ctx, "encoder");
    const Context inner = New<tl_context>(tl_name_scope_new, outer, "layer");
    return Tensors{Math{inner}.Checked(in[0])};
  };
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"encoder/layer/CheckNumerics"},
                    [&] { Run(model, {Scalar(kNan)}); }));
}

TEST_P(ModelTest, AHostCallRunsOnceInItsPlaceAndSeesVariables) {
  const Variable v = NewVariable(eager_, Scalar(0));
  int calls = 0;
  const Model callback = [&](tl_context* c, const Tensors& in) {
    ++calls;
    const double seen = Item(Math{c}.Read(v));
    Math{c}.AddTo(v, 10);
    return Tensors{Scalar(seen + Item(in[0]))};
  };
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    Math{ctx}.AddTo(v, 1);
    const Tensor answer = HostCall(ctx, callback, {Math{ctx}.Mul(in[0], 2)}, in)[0];
    return Tensors{Math{ctx}.Checked(answer), Math{ctx}.Read(v)};
  };
  const Callable run = Build(model, {Scalar(0)});
  for (int call = 0; call < 3; ++call) {
    const Tensors out = run({Scalar(50)});
    EXPECT_EQ(Item(out[0]), 101 + 11 * call);
    EXPECT_EQ(Item(out[1]), 11 + 11 * call);
  }
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"checked"}, [&] { run({Scalar(kNan)}); }));
  EXPECT_EQ(calls, 4);
  EXPECT_EQ(Item(Math{eager_}.Read(v)), 44);
}

TEST_P(ModelTest, CallbacksWithoutResultsRunInOrderUpToAFailureAndOnceUnderATape) {
  Doubles printed;
  const Model print = [&](tl_context*, const Tensors& in) {
    printed.push_back(Item(in[0]));
    return Tensors{};
  };
  const Model loud = [&](tl_context* c, const Tensors& s) {
    HostCall(c, print, s, {});
    return Tensors{Math{c}.Mul(s[0], 3)};
  };
  for (const bool in_checkpoint : {false, true}) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      const Context tape = Tape(ctx, in);
      const Tensors y = in_checkpoint ? Checkpoint(tape, loud, in, 1) : loud(tape, in);
      return Gradients(tape, loud(tape, {Math{tape}.Checked(y[0])}), in);
    };
    printed.clear();
    const Callable run = Build(model, {Scalar(0)});
    EXPECT_EQ(Item(run({Scalar(1)})[0]), 9);
    EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"Inf"}, [&] { run({Scalar(kInf)}); }));
    EXPECT_EQ(printed, (Doubles{1, 3, kInf}));
  }
}

TEST_P(ModelTest, AHostCallIsDifferentiatedOnlyByItsOwnRule) {
  const Model square = [](tl_context* c, const Tensors& in) {
    return Tensors{Math{c}.Mul(in[0], in[0])};
  };
  const Rule rule = [](tl_context* c, const tl_op* forward, const Tensors& grads) {
    return Tensors{Math{c}.Mul(grads[0], Math{c}.Mul(Retain(tl_op_input(forward, 0)), 2))};
  };
  EXPECT_EQ(
      Item(RunDerivative(
          [&](tl_context* c, const Tensor& x) { return HostCall(c, square, {x}, {x}, rule)[0]; },
          Scalar(4))),
      8);
  EXPECT_TRUE(Fails(TL_NOT_FOUND, {"HostCall", "no gradient"}, [&] {
    RunDerivative([&](tl_context* c, const Tensor& x) { return HostCall(c, square, {x}, {x})[0]; },
                  Scalar(4));
  }));
}

TEST_P(BackendTest, NoTapeSeesIntoAHostCallUnderNoGrad) {
  const Tensors x = {Scalar(3)};
  const Model square = [](tl_context* c, const Tensors& in) {
    return Tensors{Math{c}.Mul(in[0], in[0])};
  };
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    return Tensors{
        Math{ctx}.Mul(in[0], HostCall(New<tl_context>(tl_no_grad_new, ctx), square, in, in)[0])};
  };
  const Function function = Trace(backend(), model, x);
  for (int call = 0; call < 2; ++call) {
    const Context tape = Tape(eager_, x);
    EXPECT_EQ(Item(Gradients(tape, Call(tape, function, x), x)[0]), 9);
  }
}

TEST_P(ModelTest, AHostCallsErrorsAndWrongResultsAreReported) {
  const std::tuple<Model, tl_code, std::string> faults[] = {
      {[](tl_context*, const Tensors&) -> Tensors { throw Failure(TL_UNAVAILABLE, "disk"); },
       TL_UNAVAILABLE, "disk"},
      {[](tl_context*, const Tensors&) { return Tensors{F32({1})}; }, TL_INVALID_ARGUMENT,
       "float32[1]"},
      {kEmpty, TL_INVALID_ARGUMENT, "did not set output 0"},
  };
  for (const auto& fault : faults) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      return HostCall(ctx, std::get<0>(fault), in, in);
    };
    EXPECT_TRUE(Fails(std::get<1>(fault), {std::get<2>(fault)}, [&] { Run(model, {Scalar(1)}); }));
  }
}

}  // namespace
}  // namespace tapeline::conformance
