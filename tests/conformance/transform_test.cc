// Forward mode and batching, with each other, the tape, control flow, variables and generators.
#include <cmath>
#include <set>

#include "tests/conformance/bodies.h"

namespace tapeline::conformance {
namespace {

Unary Forward(const Unary& function) {
  return [=](tl_context* ctx, const Tensor& at) {
    const Context jvp = New<tl_context>(tl_jvp_new, ctx);
    const Tensor x = Do(tl_identity, ctx, at);
    Check(tl_jvp_watch(jvp, x, Do(tl_ones_like, ctx, x)));
    return Do(tl_jvp_tangent, jvp, function(jvp, x));
  };
}

Unary Reverse(const Unary& function) {
  return [=](tl_context* ctx, const Tensor& at) {
    const Tensor x = Do(tl_identity, ctx, at);
    const Context tape = Tape(ctx, {x});
    const Tensor grad = Gradients(tape, {function(tape, x)}, {x})[0];
    return grad ? grad : Do(tl_zeros_like, ctx, x);
  };
}

Unary Mapped(const Unary& function) {
  return [=](tl_context* ctx, const Tensor& xs) {
    const Context vmap = New<tl_context>(tl_vmap_new, ctx, DimsOf(xs)[0]);
    return Do(tl_vmap_unbatch, vmap, function(vmap, Do(tl_vmap_batch, vmap, xs, 0)), 0);
  };
}

// A scalar function, its value at 1.5, 3 and 30, and its first and second derivatives there.
struct Example {
  Unary function;
  Doubles orders[3];
};

const Example kExamples[] = {
    // x to the first power that reaches 20: 8, 3 and 1.
    {[](tl_context* ctx, const Tensor& x) {
       return While(
           ctx, [](tl_context* c, const Tensors& s) { return Tensors{Math{c}.Less(s[0], 20)}; },
           [&](tl_context* c, const Tensors& s) { return Tensors{Math{c}.Mul(s[0], x)}; }, {x})[0];
     },
     {{std::pow(1.5, 8), 27, 30}, {8 * std::pow(1.5, 7), 27, 1}, {56 * std::pow(1.5, 6), 18, 0}}},
    // The branch that an item does not take would fail on it.
    {[](tl_context* ctx, const Tensor& x) {
       const Model root = [](tl_context* c, const Tensors& s) {
         return Tensors{Math{c}.Checked(Do(tl_sqrt, c, Math{c}.Add(s[0], -2)))};
       };
       const Model square = [](tl_context* c, const Tensors& s) {
         return Tensors{Math{c}.Mul(s[0], s[0])};
       };
       return Cond(ctx, Math{ctx}.Less(x, 2), square, root, {x}, 1)[0];
     },
     {{2.25, 1, std::sqrt(28)},
      {3, 0.5, 0.5 / std::sqrt(28)},
      {2, -0.25, -0.25 * std::pow(28, -1.5)}}},
    // 2x + 3x^2, as the sum of a scan's outputs, in a checkpoint, times a local variable that is 1.
    {[](tl_context* ctx, const Tensor& x) {
       const Model step = [&](tl_context* c, const Tensors& s) {
         return Tensors{Math{c}.Mul(s[0], x), Math{c}.Mul(s[0], s[1])};
       };
       const Model body = [&](tl_context* c, const Tensors& s) {
         return Tensors{Math{c}.Sum(Scan(c, step, s, {F64({2, 3})}, 1)[1])};
       };
       const Variable local = NewVariable(ctx, Math{ctx}.Add(x, 1));
       Math{ctx}.AddTo(local, Math{ctx}.Mul(x, -1));
       return Math{ctx}.Mul(Checkpoint(ctx, body, {x}, 1)[0], Math{ctx}.Read(local));
     },
     {{9.75, 33, 2760}, {11, 20, 182}, {6, 6, 6}}},
    // The value is x, but the gradient is that of x^3, and the no-grad part has none.
    {[](tl_context* ctx, const Tensor& x) {
       const Rule rule = [](tl_context* c, const tl_op* forward, const Tensors& grads) {
         const Tensor at = Retain(tl_op_input(forward, 0));
         return Tensors{Math{c}.Mul(grads[0], Math{c}.Mul(Math{c}.Mul(at, at), 3))};
       };
       tl_tensor* const input = x;
       const Tensor custom =
           Do(tl_custom_gradient, ctx, &input, 1, &input, 1, CallRule, new Rule(rule), DeleteRule);
       return Math{ctx}.Add(custom, Math{New<tl_context>(tl_no_grad_new, ctx)}.Mul(x, 2));
     },
     {{4.5, 9, 90}, {6.75, 27, 2700}, {9, 18, 180}}},
};

// Each way to take `order` derivatives of a scalar function, with a batch at some level.
std::vector<Unary> Nestings(const Unary& function, int order, bool is_mapped = false) {
  std::vector<Unary> all =
      is_mapped ? std::vector<Unary>() : Nestings(Mapped(function), order, true);
  if (order == 0) return is_mapped ? std::vector{function} : all;
  for (const Unary& derivative : {Forward(function), Reverse(function)}) {
    for (const Unary& nesting : Nestings(derivative, order - 1, is_mapped)) all.push_back(nesting);
  }
  return all;
}

TEST_P(ModelTest, EveryNestingOfForwardModeReverseModeAndBatchingAgrees) {
  for (const Example& example : kExamples) {
    for (int order = 0; order < 3; ++order) {
      int count = 0;
      for (const Unary& nesting : Nestings(example.function, order)) {
        SCOPED_TRACE(testing::Message() << "example " << &example - kExamples << ", order " << order
                                        << ", nesting " << count++);
        EXPECT_TRUE(Holds(Run(nesting, F64({1.5, 3, 30})), example.orders[order], 1e-13));
      }
    }
  }
}

TEST_P(BackendTest, TransformsReachIntoCalledFunctions) {
  for (const Example& example : kExamples) {
    const Function function =
        Trace(backend(),
              [&](tl_context* c, const Tensors& in) { return Tensors{example.function(c, in[0])}; },
              {Scalar(0)});
    const Unary called = [&](tl_context* ctx, const Tensor& x) {
      return Call(ctx, function, {x})[0];
    };
    EXPECT_TRUE(Holds(Forward(called)(eager_, Scalar(3)), {example.orders[1][1]}, 1e-13));
    EXPECT_TRUE(Holds(Forward(Reverse(called))(eager_, Scalar(3)), {example.orders[2][1]}, 1e-13));
    EXPECT_TRUE(
        Holds(Mapped(Reverse(called))(eager_, F64({1.5, 3, 30})), example.orders[1], 1e-13));
  }
}

TEST_P(ModelTest, NestedTransformsKeepTheirLevelsApart) {
  const Unary confusing = [](tl_context* ctx, const Tensor& x) {
    return Math{ctx}.Mul(
        x, Forward([&](tl_context* c, const Tensor& y) { return Math{c}.Add(x, y); })(ctx, x));
  };
  EXPECT_EQ(Item(Run(Forward(confusing), Scalar(5))), 1);
  const Unary outer_product = Mapped([](tl_context* ctx, const Tensor& x) {
    return Mapped([&](tl_context* c, const Tensor& y) { return Math{c}.Mul(x, y); })(
        ctx, F64({1, 10, 100}));
  });
  EXPECT_TRUE(Holds(Run(outer_product, F64({2, 3})), {2, 20, 200, 3, 30, 300}));
}

TEST_P(ModelTest, EachItemDrawsItsOwnNumbersAndItsGradientSeesTheSameOnes) {
  tl_generator* generator = nullptr;
  Check(tl_generator_new(eager_, 1, &generator));
  const std::unique_ptr<tl_generator, decltype(&tl_generator_release)> owner(generator,
                                                                             tl_generator_release);
  const Model scaled = [&](tl_context* c, const Tensors& in) {
    return Tensors{
        Math{c}.Mul(in[0], Do(tl_generator_uniform, c, generator, nullptr, 0, TL_FLOAT64))};
  };
  const Unary noisy = [&](tl_context* ctx, const Tensor& x) {
    return Checkpoint(ctx, scaled, {x}, 1)[0];
  };
  std::vector<Doubles> results;
  for (const Unary& function :
       {Mapped(noisy), Mapped(Reverse(noisy)), Reverse(Mapped(noisy)), Mapped(Forward(noisy))}) {
    Check(tl_generator_seed(eager_, generator, 1));
    results.push_back(Values(Run(function, Filled(TL_FLOAT64, {50}, 1))));
    EXPECT_EQ(results.back(), results.front());
  }
  EXPECT_EQ(std::set(results[0].begin(), results[0].end()).size(), 50);
}

TEST_P(ModelTest, ABatchRefusesWhatItCannotDo) {
  const Variable shared = NewVariable(eager_, Scalar(0));
  const Model write = [&](tl_context* c, const Tensors& s) {
    Math{c}.AddTo(shared, 1);
    return s;
  };
  const std::tuple<Unary, tl_code, std::string> faults[] = {
      {[&](tl_context* c, const Tensor& x) { return Math{c}.AddTo(shared, x), x; },
       TL_INVALID_ARGUMENT, "items share"},
      {[&](tl_context* c, const Tensor& x) {
         return Cond(c, Math{c}.Less(x, 2), write, write, {x}, 1)[0];
       },
       TL_UNIMPLEMENTED, "differs between items"},
      {[](tl_context*, const Tensor& x) { return Scalar(Item(x)); }, TL_FAILED_PRECONDITION,
       "no data"},
      {[](tl_context* c, const Tensor&) { return Do(tl_vmap_batch, c, F64({1}), 0); },
       TL_INVALID_ARGUMENT, "has 2 items"},
  };
  for (const auto& fault : faults) {
    EXPECT_TRUE(Fails(std::get<1>(fault), {std::get<2>(fault)},
                      [&] { Run(Mapped(std::get<0>(fault)), F64({1, 3})); }));
  }
  EXPECT_EQ(Item(Math{eager_}.Read(shared)), 0);
}

TEST_F(EagerTest, ForwardModeDropsTangentsWithTheirPrimals) {
  constexpr int64_t kSize = 10'000;
  const Context jvp = New<tl_context>(tl_jvp_new, eager_);
  Tensor x = Filled(TL_FLOAT64, {kSize}, 0);
  Check(tl_jvp_watch(jvp, x, Filled(TL_FLOAT64, {kSize}, 1)));
  const int64_t before = tl_live_bytes();
  for (int i = 0; i < 200; ++i) x = Math{jvp}.Sin(x);
  EXPECT_LT(tl_live_bytes() - before, 8 * kSize * 8);
  EXPECT_TRUE(Holds(Do(tl_jvp_tangent, jvp, x), Doubles(kSize, 1)));
}

// x^2 y, for a vector x and a scalar y.
tl_status* Cubic(void* /*user_data*/, tl_context* pool, tl_tensor* const* in, size_t /*count*/,
                 tl_tensor** out) {
  return Catch([&] {
    Check(tl_square(pool, in[0], out));
    Check(tl_mul(pool, *out, in[1], out));
  });
}

TEST_P(ModelTest, JacobiansAndHessiansAreThoseOfCalculus) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Context tape = Tape(ctx, in);
    const Tensor y = Math{tape}.Mul(Do(tl_square, tape, in[0]), in[1]);
    const Tensors vectors = {F64({1, 10}), Scalar(100)};
    tl_tensor* out[8];
    Check(tl_tape_jacobian(tape, y, Pointers(in).data(), 2, out));
    Check(tl_hessian(ctx, Cubic, nullptr, Pointers(in).data(), 2, out + 2));
    Check(tl_hessian_vector_product(ctx, Cubic, nullptr, Pointers(in).data(),
                                    Pointers(vectors).data(), 2, out + 6));
    return Tensors(std::begin(out), std::end(out));
  };
  const Tensors out = Run(model, {F64({2, 3}), Scalar(5)});
  const std::pair<Dims, Doubles> expected[] = {{{2, 2}, {20, 0, 0, 30}},
                                               {{2}, {4, 9}},
                                               {{2, 2}, {10, 0, 0, 10}},
                                               {{2}, {4, 6}},
                                               {{2}, {4, 6}},
                                               {{}, {0}},
                                               {{2}, {410, 700}},
                                               {{}, {64}}};
  for (size_t i = 0; i < out.size(); ++i) {
    EXPECT_EQ(DimsOf(out[i]), expected[i].first);
    EXPECT_TRUE(Holds(out[i], expected[i].second));
  }
}

}  // namespace
}  // namespace tapeline::conformance
