// Jit, explicit traces, control flow and scopes.
#include <cmath>

#include "bindings/cpp/tests/fixture.h"

namespace tl {
namespace {

TEST_P(Binding, JitRunsItsFunctionOnceForEachKey) {
  int runs = 0;
  const Jit scaled([&](const Tensors& xs, auto factor, const char* mode) {
    ++runs;
    return std::array{xs[0] * factor, mode[0] == 'n' ? -xs[1] : xs[1]};
  });
  for (const double value : {1.0, 2.0, 3.0}) {
    const auto [a, b] = scaled(Tensors{F64({value}), F64({7})}, 2, "negate");
    EXPECT_EQ(a.Item() + b.Item(), 2 * value - 7);
  }
  EXPECT_EQ(runs, 1);
  const Tensors xs = {F64({1}), F64({7})};
  EXPECT_EQ(scaled(xs, 3, "negate")[0].Item(), 3);
  EXPECT_EQ(scaled(xs, 3, "keep")[1].Item(), 7);
  EXPECT_EQ(scaled(Tensors{F64({1, 2}), xs[1]}, 3, "keep")[0].size(), 2);
  EXPECT_EQ(scaled.trace_count(), 4);
}

TEST_P(Binding, JitKeepsACapturedTensorApartFromTheSameOneAsAnArgument) {
  const Tensor offset = Tensor::Of(1.0);
  const Jit shifted([&](const Tensor& x) { return x + offset; });
  EXPECT_EQ(shifted(offset).Item(), 2);
  EXPECT_EQ(shifted(Tensor::Of(10.0)).Item(), 11);
  EXPECT_EQ(shifted.trace_count(), 1);
}

TEST_P(Binding, JitFollowsBranchesAndRunsEagerlyWhatItCannotTrace) {
  const Jit magnitude([](const Tensor& x) { return x < 0 ? -x : x * 2; });
  for (const double x : {1, -2, 3, -4}) EXPECT_EQ(magnitude(F64({x})).Item(), x < 0 ? -x : 2 * x);
  EXPECT_EQ(magnitude.trace_count(), 2);

  const auto peek = [](const Tensor& x) { return x * x.Item(); };
  const Jit lenient(peek);
  for (const double x : {2, 3}) EXPECT_EQ(lenient(F64({x})).Item(), x * x);
  EXPECT_NE(lenient.Explain().find("reads the elements"), std::string::npos);
  const Jit strict(peek, {.fullgraph = true});
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, "reads the elements", [&] { strict(F64({1})); }));
}

TEST_P(Binding, AnExceptionLeavesNoTraceAndRestoresTheContext) {
  tl_context* const eager = Current();
  const Jit fails([](const Tensor&) { throw std::out_of_range("mine"); });
  EXPECT_THROW(fails(F64({1})), std::out_of_range);
  EXPECT_EQ(fails.trace_count(), 0);
  EXPECT_EQ(Current(), eager);
}

TEST_P(Binding, ACompiledStepTrainsWithAnOptimiserAndFreshRandomNumbers) {
  const Generator generator(7);
  const Variable w(F64({0, 0}));
  const Optimizer adam = Optimizer::Adam({w}, 0.1);
  const Jit step([&] {
    const Tensor x = generator.Normal({16, 2}, TL_FLOAT64);
    const auto error = [&] { return Mean(Square(MatMul(x, w - F64({2, -1})))); };
    adam.Step(ValueAndGrad(error, {w}).second);
    return x;
  });
  for (int i = 0; i < 300; ++i) step();
  EXPECT_NE(Values(step()), Values(step()));
  EXPECT_LT(Max(Abs(w - F64({2, -1}))).Item(), 1e-3);
  EXPECT_EQ(step.trace_count(), 1);
}

TEST_P(Binding, AnExplicitTraceTakesUnknownShapesAndBecomesACFunction) {
  const Function norm = Function::Trace({{TL_FLOAT64, {TL_UNKNOWN_DIM}}},
                                        [](const Tensors& in) { return Sqrt(Sum(in[0] * in[0])); });
  EXPECT_EQ(norm.backend(), GetParam());
  EXPECT_EQ(norm.OpTypes(), (std::vector<std::string>{"Mul", "Sum", "Sqrt"}));
  EXPECT_NE(norm.Print().find("Sqrt"), std::string::npos);
  EXPECT_EQ(norm({F64({2, 3, 6})})[0].Item(), 7);

  const Closure<double(const double*)> closure(norm, "f64(const f64*)", {F64({0, 0})});
  EXPECT_EQ(closure.get()(Doubles{3, 4}.data()), 5);
  EXPECT_TRUE(std::isnan(closure.get()(nullptr)));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, "NULL", [&] { closure.CheckCalls(); }));
}

TEST_P(Binding, BranchesAndLoopsAreDifferentiated) {
  const auto same = [](const Tensors& in) { return in[0]; };
  const auto square = [](const Tensors& in) { return in[0] * in[0]; };
  const auto model = [&](const Tensor& x) {
    const Tensor grown = WhileLoop([](const Tensors& in) { return in[0] < 10; }, square, {x})[0];
    const Tensor scaled =
        Scan([](const Tensors& in) { return in[0] * in[1]; }, {grown}, {F64({2, 5})})[0];
    return Cond(x > 0, same, square, Checkpoint(same, {scaled}))[0];
  };
  const Jit slope(Grad(model));
  EXPECT_EQ(slope(Tensor::Of(2.0)).Item(), 10 * 4 * 8);
  EXPECT_EQ(slope(Tensor::Of(4.0)).Item(), 10 * 2 * 4);
}

Scope Raising(const Variable& level) {
  return {[=] {
            level += 0.5;
            return level.Value();
          },
          [=](const Tensor&, const Error*) { level -= 0.5; }};
}

TEST_P(Binding, AScopeHoldsOnEveryCallAndExitsWhenAnOpFails) {
  const Variable level(Tensor::Of(1.0));
  const Scope scope = Raising(level);
  const auto body = [&](const Tensor& x) {
    return scope.Run(
        [&](const Tensor& entered) { return CheckNumerics(x, "x") * level + entered; });
  };
  const Jit jitted(body, {.fullgraph = true});
  const Function traced =
      Function::Trace({{TL_FLOAT64, {}}}, [&](const Tensors& in) { return body(in[0]); });
  const std::function<Tensor(const Tensor&)> ways[] = {
      body, std::cref(jitted), [&](const Tensor& x) { return traced({x})[0]; }};
  for (const auto& way : ways) {
    for (const double x : {2, 4}) EXPECT_EQ(way(Tensor::Of(x)).Item(), 1.5 * x + 1.5);
    EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, "NaN", [&] { way(Tensor::Of(std::nan(""))); }));
    EXPECT_EQ(level.Item(), 1);
  }
}

TEST_P(Binding, AScopesExitSeesTheExceptionWhichThenGoesOn) {
  std::string seen;
  const Scope scope([] { return Tensor(); },
                    [&](const Tensor&, const Error* error) { seen = error->what(); });
  EXPECT_THROW(scope.Run([](const Tensor&) { throw std::out_of_range("mine"); }),
               std::out_of_range);
  EXPECT_EQ(seen, "mine");
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, "exit", [] { Scope([] { return Tensor(); }, nullptr); }));
}

}  // namespace
}  // namespace tl
