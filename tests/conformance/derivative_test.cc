// Derivatives in the corners: broadcasting, nesting, zeros, ties and kinks.
#include <cmath>

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

Unary Differentiated(const Unary& function, int times = 1) {
  if (times == 0) return function;
  return Differentiated(
      [=](tl_context* ctx, const Tensor& x) { return Derivative(ctx, function, x); }, times - 1);
}

Unary Decomposed(const Unary& function) {
  return [=](tl_context* ctx, const Tensor& x) {
    return function(New<tl_context>(tl_decompose_new, ctx, nullptr, 0), x);
  };
}

Unary ByType(const char* type) {
  return [=](tl_context* ctx, const Tensor& x) { return Execute(NewOp(ctx, type, {x}))[0]; };
}

Tensors ProductGradients(tl_context* ctx, const Tensors& in) {
  const Context tape = Tape(ctx, in);
  return Gradients(tape, {Do(tl_mul, tape, in[0], Do(tl_cast, tape, in[1], TL_FLOAT32))}, in);
}

struct Broadcast {
  Dims a, b;
  double uses_of_a, uses_of_b;  // how many results each element goes into
};

const Broadcast kBroadcasts[] = {{{2, 3}, {2, 3}, 1, 1},  {{2, 1}, {1, 3}, 3, 2},
                                 {{1, 1}, {4, 5}, 20, 1}, {{1, 3}, {0, 3}, 0, 1},
                                 {{}, {2}, 2, 1},         {{3, 1, 2}, {4, 1}, 4, 6}};

Tensors Operands(const Broadcast& shapes) {
  return {Filled(TL_FLOAT32, shapes.a, 2), Filled(TL_FLOAT64, shapes.b, 5)};
}

void ExpectProductGradients(const Broadcast& shapes, const Tensors& grads) {
  EXPECT_EQ(DimsOf(grads[0]), shapes.a);
  EXPECT_EQ(DimsOf(grads[1]), shapes.b);
  EXPECT_EQ(tl_tensor_dtype(grads[0]), TL_FLOAT32);
  EXPECT_EQ(tl_tensor_dtype(grads[1]), TL_FLOAT64);
  EXPECT_TRUE(Holds(grads[0], Doubles(tl_tensor_size(grads[0]), 5 * shapes.uses_of_a)));
  EXPECT_TRUE(Holds(grads[1], Doubles(tl_tensor_size(grads[1]), 2 * shapes.uses_of_b)));
}

TEST_P(ModelTest, GradientsHaveTheirInputsShapeAndDtype) {
  for (const Broadcast& shapes : kBroadcasts) {
    ExpectProductGradients(shapes, Run(ProductGradients, Operands(shapes)));
  }
}

TEST_P(BackendTest, GradientsFollowBroadcastsThatAreOnlyKnownAtTheCall) {
  const int64_t unknown[] = {TL_UNKNOWN_DIM, TL_UNKNOWN_DIM};
  for (const int32_t rank : {2, int32_t{TL_UNKNOWN_RANK}}) {
    const Context tracer = Tracer(backend());
    const Tensors parameters = {
        Do(tl_tracer_add_parameter, tracer, "a", TL_FLOAT32, unknown, rank),
        Do(tl_tracer_add_parameter, tracer, "b", TL_FLOAT64, unknown, rank)};
    const Function function = Finalize(tracer, ProductGradients(tracer, parameters));
    for (const Broadcast& shapes : kBroadcasts) {
      if (rank == 2 && shapes.a.size() != 2) continue;
      for (int call = 0; call < 20; ++call) {
        ExpectProductGradients(shapes, Call(eager_, function, Operands(shapes)));
      }
    }
  }
}

TEST_F(EagerTest, TheGradientCheckerFindsAWrongRuleAtEitherOrder) {
  // x^2, with a gradient of `factor` * x that may hide its own dependence on x.
  struct Square {
    double factor;
    bool hides_x;
  };
  const tl_checked_function square = [](void* data, tl_context* pool, tl_tensor* const* in, size_t,
                                        tl_tensor** out) {
    return Catch([&] {
      tl_tensor* value = nullptr;
      Check(tl_square(New<tl_context>(tl_no_grad_new, pool), in[0], &value));
      auto* rule = new Rule([how = *static_cast<Square*>(data)](tl_context* ctx, const tl_op* op,
                                                                const Tensors& g) {
        const Tensor x = Do(how.hides_x ? tl_stop_gradient : tl_identity, ctx, tl_op_input(op, 0));
        return Tensors{Do(tl_mul, ctx, g[0], Do(tl_mul, ctx, x, Scalar(how.factor)))};
      });
      Check(tl_custom_gradient(pool, in, 1, &value, 1, CallRule, rule, DeleteRule, out));
    });
  };
  const Tensors x = {F64({0.5, -2, 3})};
  const auto check = [&](Square how, int32_t order) {
    return tl_check_gradient(eager_, square, &how, Pointers(x).data(), 1, order, 1e-6);
  };
  EXPECT_NO_THROW(Check(check({2, false}, 2)));
  EXPECT_NO_THROW(Check(check({2, true}, 1)));
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, check({2.001, false}, 1)));
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, check({2, true}, 2)));
}

TEST_P(ModelTest, NestedDerivativesAreNotConfused) {
  const Unary outer = [](tl_context* ctx, const Tensor& x) {
    // The inner source is a handle of its own: were it x itself, x + y would be y + y.
    const Tensor y = Do(tl_identity, ctx, x);
    return Do(tl_mul, ctx, x, Derivative(ctx, Applying(tl_add, x), y));
  };
  EXPECT_TRUE(Holds(RunDerivative(outer, Scalar(1)), {1}));
}

TEST_P(ModelTest, EveryDerivativeOfAPowerIsRightAtZero) {
  const Unary forms[] = {Applying(tl_pow, Scalar(4)), [](tl_context* ctx, const Tensor& x) {
                           return Do(tl_square, ctx, Do(tl_mul, ctx, x, x));
                         }};
  const Doubles expected[] = {{0, 16}, {0, 32}, {0, 48}, {0, 48}, {24, 24}, {0, 0}, {0, 0}};
  for (const Unary& power : forms) {
    for (int order = 0; order <= 6; ++order) {
      EXPECT_TRUE(Holds(Run(Differentiated(power, order), F64({0, 2})), expected[order], 1e-14))
          << order;
    }
  }
}

TEST_P(ModelTest, AZeroCotangentContributesZeroWhateverItMeets) {
  const auto guarded = [](const Unary& function) -> Unary {
    return [=](tl_context* ctx, const Tensor& x) {
      return Do(tl_select, ctx, Do(tl_greater, ctx, x, Scalar(0)), function(ctx, x), x);
    };
  };
  EXPECT_TRUE(Holds(RunDerivative(guarded(ByType("Sqrt")), F64({-1, 0, 4})), {1, 1, 0.25}));
  const Tensor awkward = F64({0, -1, -2, -1e308, -kInf, kNan});
  for (const char* type :
       {"Sqrt",     "Rsqrt", "Log", "Log1p",  "Log2", "Reciprocal", "Asin", "Acos",
        "Acosh",    "Atanh", "Sin", "Tan",    "Cosh", "Square",     "Tanh", "Sigmoid",
        "Softplus", "Gelu",  "Erf", "Lgamma", "Abs",  "Exp"}) {
    EXPECT_TRUE(Holds(RunDerivative(guarded(ByType(type)), awkward), Doubles(6, 1))) << type;
  }
  for (const char* type : {"Mul", "Div", "Pow", "Atan2", "Hypot", "Maximum"}) {
    const Unary with_itself = [=](tl_context* ctx, const Tensor& x) {
      return Execute(NewOp(ctx, type, {x, x}))[0];
    };
    EXPECT_TRUE(Holds(RunDerivative(guarded(with_itself), awkward), Doubles(6, 1))) << type;
  }
}

TEST_P(ModelTest, ACotangentThatOnlyHappensToBeZeroKeepsItsOwnDerivative) {
  const Unary function = [](tl_context* ctx, const Tensor& x) {
    return Do(tl_pow, ctx, Do(tl_sin, ctx, x), Scalar(2));
  };
  EXPECT_TRUE(Holds(Run(Differentiated(function, 2), Scalar(0)), {2}));
  EXPECT_TRUE(Holds(Run(Differentiated(function, 4), Scalar(0)), {-8}));
}

TEST_P(ModelTest, TiesAndKinksHaveTheirStatedSlopesDecomposedOrNot) {
  struct Corner {
    const char* name;
    Unary function;
    Doubles at, slopes;
  };
  const Tensor repeated = Make(TL_INT64, {4}, {2, 0, 2, -1});
  const Corner corners[] = {
      {"max", ByType("Max"), {3, 1, 3, 3, 3}, {0.25, 0, 0.25, 0.25, 0.25}},
      {"min", ByType("Min"), {1, 1, 3}, {0.5, 0.5, 0}},
      {"maximum", Applying(tl_maximum, Scalar(2)), {1, 2, 3}, {0, 0.5, 1}},
      {"minimum", Applying(tl_minimum, Scalar(2)), {1, 2, 3}, {1, 0.5, 0}},
      {"abs", ByType("Abs"), {-2, 0, -0.0, 2}, {-1, 0, 0, 1}},
      {"relu", ByType("Relu"), {-2, 0, -0.0, 2}, {0, 0, 0, 1}},
      {"softplus", ByType("Softplus"), {-1e4, 0, 1e4}, {0, 0.5, 1}},
      {"sigmoid", ByType("Sigmoid"), {-1e4, 0, 1e4}, {0, 0.25, 0}},
      {"0**y",
       [](tl_context* ctx, const Tensor& y) { return Do(tl_pow, ctx, Scalar(0), y); },
       {0.5, 1, 3},
       {0, 0, 0}},
      {"gather", Applying(tl_gather, repeated, 0), {5, 6, 7}, {1, 0, 3}}};
  for (const Corner& corner : corners) {
    for (const Unary& function : {corner.function, Decomposed(corner.function)}) {
      EXPECT_TRUE(Holds(RunDerivative(function, F64(corner.at)), corner.slopes, 1e-15))
          << corner.name;
    }
  }
}

}  // namespace
}  // namespace tapeline::conformance
