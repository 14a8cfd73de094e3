// Optimisers, against their textbook rules, and clipping by the global norm.
#include <cmath>

#include "tests/conformance/fixtures.h"
#include "tests/conformance/releases.h"

namespace tapeline::conformance {
namespace {

using Optimizer = Handle<tl_optimizer>;

// Over one parameter.
template <typename Constructor, typename... Settings>
Optimizer Over(Constructor constructor, tl_context* ctx, tl_variable* parameter,
               Settings... settings) {
  return New<tl_optimizer>(constructor, ctx, &parameter, 1, settings...);
}

Model Stepping(tl_optimizer* optimizer) {
  return [=](tl_context* ctx, const Tensors& gradients) {
    Check(tl_optimizer_step(ctx, optimizer, Pointers(gradients).data(), gradients.size()));
    return Tensors{};
  };
}

double ReadNumber(tl_context* ctx, tl_variable* variable) {
  return Item(Do(tl_read_variable, ctx, variable));
}

TEST_P(ModelTest, AdamWFollowsItsRuleAndAScheduleInOneTrace) {
  const Variable parameter = NewVariable(eager_, Scalar(2));
  const Optimizer adam = Over(tl_adamw_new, eager_, parameter, 1.0, 0.8, 0.99, 1e-3, 0.1);
  const Callable step = Build(Stepping(adam), {Scalar(0)});
  double p = 2;
  double m = 0;
  double v = 0;
  for (int t = 1; t <= 6; ++t) {
    const double g = std::sin(t);
    const double rate = 0.1 / t;
    Check(tl_assign_variable(eager_, tl_optimizer_learning_rate(adam), Scalar(rate)));
    step({Scalar(g)});
    m = 0.8 * m + 0.2 * g;
    v = 0.99 * v + 0.01 * g * g;
    const double deviation = std::sqrt(v / (1 - std::pow(0.99, t)));
    p -= rate * (m / (1 - std::pow(0.8, t)) / (deviation + 1e-3) + 0.1 * p);
    EXPECT_NEAR(ReadNumber(eager_, parameter), p, 1e-14);
    EXPECT_EQ(ReadNumber(eager_, tl_optimizer_step_count(adam)), t);
  }
}

TEST_P(ModelTest, AdamsFirstStepIsTheLearningRateInEveryFloatDtype) {
  for (const tl_dtype dtype : {TL_FLOAT16, TL_BFLOAT16, TL_FLOAT32, TL_FLOAT64}) {
    const auto scalar = [&](double value) { return Do(tl_cast, eager_, Scalar(value), dtype); };
    const Variable parameter = NewVariable(eager_, scalar(2));
    const Optimizer adam = Over(tl_adam_new, eager_, parameter, 0.25, 0.0, 0.999, 0.0);
    // The square of this gradient is too small for float16.
    Run(Stepping(adam), Tensors{scalar(-1e-5)});
    EXPECT_NEAR(ReadNumber(eager_, parameter), 2.25, 1e-6) << tl_dtype_name(dtype);
  }
}

TEST_P(ModelTest, SgdFollowsItsRuleWithAndWithoutMomentum) {
  for (const auto& [momentum, nesterov] : {std::pair(0.0, false), {0.5, false}, {0.5, true}}) {
    const Variable parameter = NewVariable(eager_, Scalar(2));
    const Optimizer sgd = Over(tl_sgd_new, eager_, parameter, 0.1, momentum, nesterov, 0.01);
    const Callable step = Build(Stepping(sgd), {Scalar(0)});
    double p = 2;
    double v = 0;
    for (int t = 1; t <= 4; ++t) {
      step({Scalar(std::sin(t))});
      const double g = std::sin(t) + 0.01 * p;
      v = momentum * v + g;
      p -= 0.1 * (nesterov ? g + momentum * v : v);
      EXPECT_NEAR(ReadNumber(eager_, parameter), p, 1e-14);
    }
  }
}

TEST_F(EagerTest, AnOptimizerRestoredFromItsVariablesGoesOnExactly) {
  const Variable parameter = NewVariable(eager_, Scalar(2));
  const Optimizer adam = Over(tl_adam_new, eager_, parameter, 0.1, 0.9, 0.999, 1e-8);
  Stepping(adam)(eager_, {Scalar(3)});
  const Variable copy = NewVariable(eager_, Do(tl_read_variable, eager_, parameter));
  const Optimizer restored = Over(tl_adam_new, eager_, copy, 5.0, 0.9, 0.999, 1e-8);
  ASSERT_EQ(tl_optimizer_num_variables(adam), 4);
  for (size_t i = 0; i < 4; ++i) {
    const Tensor saved = Do(tl_read_variable, eager_, tl_optimizer_variable(adam, i));
    Check(tl_assign_variable(eager_, tl_optimizer_variable(restored, i), saved));
  }
  EXPECT_EQ(tl_optimizer_variable(adam, 4), nullptr);
  Stepping(adam)(eager_, {Scalar(-1)});
  Stepping(restored)(eager_, {Scalar(-1)});
  EXPECT_EQ(ReadNumber(eager_, copy), ReadNumber(eager_, parameter));
}

TEST_F(EagerTest, AMissingGradientIsSkippedAndAWrongOneChangesNothing) {
  const Variable first = NewVariable(eager_, Scalar(1));
  const Variable second = NewVariable(eager_, Scalar(1, TL_FLOAT32));
  tl_variable* const parameters[] = {first, second};
  const Optimizer sgd =
      New<tl_optimizer>(tl_sgd_new, eager_, &parameters[0], 2, 0.5, 0.9, false, 0.0);
  const Model step = Stepping(sgd);
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"gradient 1", "float32"},
                    [&] { step(eager_, {Scalar(1), Scalar(1)}); }));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"2 parameters"}, [&] { step(eager_, {Scalar(1)}); }));
  step(eager_, {Tensor(), Scalar(1, TL_FLOAT32)});
  EXPECT_EQ(ReadNumber(eager_, first), 1);
  EXPECT_EQ(ReadNumber(eager_, second), 0.5);
  EXPECT_EQ(ReadNumber(eager_, tl_optimizer_step_count(sgd)), 1);
}

TEST_F(EagerTest, OptimizersRefuseBadSettingsAndParameters) {
  const Variable real = NewVariable(eager_, Scalar(1));
  const auto adam = [&](const std::vector<tl_variable*>& parameters, double rate, double beta) {
    return [=, this] {
      New<tl_optimizer>(tl_adam_new, eager_, parameters.data(), parameters.size(), rate, 0.9, beta,
                        1e-8);
    };
  };
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"learning_rate"}, adam({real}, kNan, 0.9)));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"beta2"}, adam({real}, 0.1, 1)));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"twice"}, adam({real, real}, 0.1, 0.9)));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"NULL"}, adam({real, nullptr}, 0.1, 0.9)));
  const Variable whole = NewVariable(eager_, Scalar(1, TL_INT32));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"int32"}, adam({whole}, 0.1, 0.9)));
}

TEST_P(ModelTest, ClippingScalesAllTensorsAlikeAndOnlyWhenTheyAreTooLarge) {
  const Model clip = [](tl_context* ctx, const Tensors& in) {
    tl_tensor* tensors[] = {in[0], nullptr, in[1]};
    tl_tensor* norm = nullptr;
    Check(tl_clip_by_global_norm(ctx, tensors, 3, 6.5, tensors, &norm));
    EXPECT_EQ(tensors[1], nullptr);
    return Tensors{Tensor(tensors[0]), Tensor(tensors[2]), Tensor(norm)};
  };
  const Callable run = Build(clip, {F32({0, 0}), F64({0})});
  for (const auto& [size, factor] : {std::pair(1.0, 0.5), {0.25, 0.25}, {0.0, 0.0}}) {
    const Tensors out = run({F32({3 * size, -4 * size}), F64({12 * size})});
    EXPECT_TRUE(Holds(out[0], {3 * factor, -4 * factor}));
    EXPECT_TRUE(Holds(out[1], {12 * factor}));
    EXPECT_TRUE(Holds(out[2], {13 * size}));
  }
}

}  // namespace
}  // namespace tapeline::conformance
