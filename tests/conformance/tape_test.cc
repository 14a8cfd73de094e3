// The tape's interface: watching, recording, registries, and what it keeps.
#include <algorithm>

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

using Registry = Handle<tl_gradient_registry>;

Registry NewRegistry(bool overlay) {
  return New<tl_gradient_registry>(tl_gradient_registry_new, overlay);
}

// A rule that multiplies the gradient by `factor`, and counts its calls.
Rule* Scaling(double factor, int* calls = nullptr) {
  return new Rule([=](tl_context* ctx, const tl_op*, const Tensors& grads) {
    if (calls) ++*calls;
    return Tensors{Do(tl_mul, ctx, grads[0], Scalar(factor))};
  });
}

// Negates `x` out of the tape's sight, and records that by hand. The rule may be null.
Tensor RecordedNeg(tl_context* tape, const Tensor& x, Rule* rule) {
  const Op op = NewOp(tl_context_parent(tape), "Neg", {x});
  const Tensors y = Execute(op);
  Check(
      tl_tape_record(tape, op, Pointers(y).data(), 1, rule ? CallRule : nullptr, rule, DeleteRule));
  return y[0];
}

TEST_P(ModelTest, ATapeTakesSeveralTargetsSourcesAndWeights) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Tensor &x = in[0], &y = in[1];
    const Context tape = Tape(ctx, {x, y});
    const Tensor product = Do(tl_mul, tape, x, y), square = Do(tl_mul, tape, product, product);
    return Gradients(tape, {product, square, product, x}, {x, y, product, x},
                     {in[2], Tensor(), Tensor(), in[2]});
  };
  const Tensors grads = Run(model, {F64({2, 3}), F64({5, 7}), F64({100, 1000})});
  EXPECT_TRUE(Holds(grads[0], {121 * 5 + 100, 1043 * 7 + 1000}));
  EXPECT_TRUE(Holds(grads[1], {121 * 2, 1043 * 3}));
  EXPECT_TRUE(Holds(grads[2], {121, 1043}));
  EXPECT_TRUE(Holds(grads[3], Values(grads[0])));
}

TEST_P(ModelTest, ATapeRefusesWeightsAndSourcesOfTheWrongType) {
  const auto refuses = [&](const Tensors& inputs, const std::string& part) {
    const Model model = [](tl_context* ctx, const Tensors& in) {
      const Context tape = Tape(ctx, {in[0]});
      return Gradients(tape, {Do(tl_neg, tape, in[0])}, {in[0]}, {in[1]});
    };
    return Fails(TL_INVALID_ARGUMENT, {part}, [&] { Run(model, inputs); });
  };
  EXPECT_TRUE(refuses({F64({1, 2}), F64({1, 2, 3})}, "[3]"));
  EXPECT_TRUE(refuses({F64({1, 2}), F32({1, 2})}, "float32"));
  EXPECT_TRUE(refuses({Scalar(1, TL_INT32), Scalar(1, TL_INT32)}, "int32"));
}

TEST_P(ModelTest, AGradientRecordedByHandIsUsedByThatTapeOnly) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Context outer = Tape(ctx, in), inner = Tape(outer, in);
    const Tensor y = RecordedNeg(inner, in[0], Scaling(7));
    return Tensors{Gradients(inner, {y}, in)[0], Gradients(outer, {y}, in)[0]};
  };
  const Tensors grads = Run(model, {Scalar(1)});
  EXPECT_TRUE(Holds(grads[0], {7}));
  EXPECT_TRUE(Holds(grads[1], {-1}));
}

TEST_P(ModelTest, ANullGradientFunctionFailsOnlyWhenItIsNeeded) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Context tape = Tape(ctx, in, true);
    const Tensor y = Do(tl_add, tape, RecordedNeg(tape, in[0], nullptr), in[1]);
    tl_tensor *target = y, *grads[] = {Untouched<tl_tensor>(), Untouched<tl_tensor>()};
    EXPECT_TRUE(Is(TL_INVALID_ARGUMENT,
                   tl_tape_gradient(tape, &target, nullptr, 1, Pointers(in).data(), 2, grads),
                   {"null gradient_function for 'Neg'", "not differentiable"}));
    EXPECT_EQ(grads[0], nullptr);
    EXPECT_EQ(grads[1], nullptr);
    return Gradients(tape, {y}, {in[1]});
  };
  EXPECT_TRUE(Holds(Run(model, {Scalar(1), Scalar(2)})[0], {1}));
}

TEST_P(ModelTest, ARulesErrorOrIllFittingResultReachesTheCaller) {
  const auto differentiate = [&](const Rule& rule) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      const Context tape = Tape(ctx, in);
      return Gradients(tape, {RecordedNeg(tape, in[0], new Rule(rule))}, in);
    };
    Run(model, {F64({1, 2})});
  };
  EXPECT_TRUE(Fails(TL_DATA_LOSS, {"my own words"}, [&] {
    differentiate([](tl_context*, const tl_op*, const Tensors&) -> Tensors {
      throw Failure(TL_DATA_LOSS, "my own words");
    });
  }));
  for (const Tensor& wrong : {F64({1, 2, 3}), F32({1, 2})}) {
    EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"Neg"}, [&] {
      differentiate([&](tl_context*, const tl_op*, const Tensors&) { return Tensors{wrong}; });
    }));
  }
}

TEST_P(ModelTest, ARegistryOverlaysOrReplacesTheStandardRules) {
  // Gives the gradients of exp(x) + sin(y) + x for some of the sources.
  const auto differentiate = [&](tl_gradient_registry* registry, size_t sources) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      const Context tape = Tape(ctx, in, false, registry);
      const Tensors targets = {Do(tl_exp, tape, in[0]), Do(tl_sin, tape, in[1]), in[0]};
      return Gradients(tape, targets, Tensors(in.begin(), in.begin() + sources));
    };
    return Run(model, {Scalar(0), Scalar(0)});
  };
  const Registry overlay = NewRegistry(true), bare = NewRegistry(false),
                 stopped = NewRegistry(true);
  for (const Registry& registry : {overlay, bare}) {
    Check(tl_gradient_registry_add(registry, "Exp", CallRule, Scaling(5), DeleteRule));
    EXPECT_TRUE(Holds(differentiate(registry, 1)[0], {6}));
  }
  EXPECT_TRUE(Holds(differentiate(overlay, 2)[1], {1}));
  EXPECT_TRUE(Fails(TL_NOT_FOUND, {"Sin"}, [&] { differentiate(bare, 2); }));
  Check(tl_gradient_registry_add_not_differentiable(stopped, "Exp"));
  EXPECT_TRUE(Holds(differentiate(stopped, 1)[0], {1}));
  EXPECT_TRUE(Holds(differentiate(nullptr, 1)[0], {2}));

  for (const Registry& registry : {overlay, stopped}) {
    EXPECT_TRUE(Is(TL_ALREADY_EXISTS,
                   tl_gradient_registry_add(registry, "Exp", CallRule, Scaling(9), DeleteRule),
                   {"Exp"}));
    EXPECT_TRUE(Is(TL_ALREADY_EXISTS, tl_gradient_registry_add_not_differentiable(registry, "Exp"),
                   {"Exp"}));
  }
  EXPECT_TRUE(Holds(differentiate(overlay, 1)[0], {6}));
}

TEST_P(ModelTest, AnUnconnectedSourceHasNoGradient) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Context tape = Tape(ctx, {in[0], in[1], in[2], in[3], in[4], in[5]});
    const Tensors both = Execute(NewOp(tape, "IdentityN", {in[0], in[1]}));
    Do(tl_neg, tape, in[2]);
    const Tensors cut_off = {
        Do(tl_stop_gradient, tape, in[3]), Do(tl_neg, New<tl_context>(tl_no_grad_new, tape), in[4]),
        Do(tl_cast, tape, Do(tl_cast, tape, in[5], TL_INT32), TL_FLOAT64), in[6]};
    Tensor y = both[0];
    for (const Tensor& factor : cut_off) y = Do(tl_mul, tape, y, factor);
    const Tensors grads = Gradients(tape, {y}, in);
    for (size_t i = 1; i < grads.size(); ++i) EXPECT_EQ(grads[i], nullptr) << "source " << i;
    return Tensors{grads[0]};
  };
  Tensors inputs;
  for (const double value : {1, 1, 1, 2, 3, 5, 7}) inputs.push_back(Scalar(value));
  EXPECT_TRUE(Holds(Run(model, inputs)[0], {-210}));
}

TEST_P(ModelTest, OnlyAPersistentTapeAnswersTwice) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Context once = Tape(ctx, in), persistent = Tape(once, in, true);
    const Tensor y = Do(tl_mul, persistent, Do(tl_mul, persistent, in[0], in[0]), in[0]);
    Tensors grads = {Gradients(persistent, {y}, in)[0], Gradients(persistent, {y}, in)[0],
                     Gradients(once, {y}, in)[0]};
    EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, {"persistent"}, [&] { Gradients(once, {y}, in); }));
    return grads;
  };
  for (const Tensor& grad : Run(model, {Scalar(2)})) EXPECT_TRUE(Holds(grad, {12}));
}

TEST_P(ModelTest, CustomGradientsAndNoGradHoldThroughCallsAndDecomposition) {
  const Model forward = [](tl_context* ctx, const Tensors& in) {
    const Context no_grad = New<tl_context>(tl_no_grad_new, ctx);
    tl_tensor* const x = in[0];
    const Tensor value = Do(tl_relu, no_grad, x);
    tl_tensor* const raw = value;
    const Tensor custom =
        Do(tl_custom_gradient, ctx, &x, 1, &raw, 1, CallRule, Scaling(10), DeleteRule);
    return Tensors{Do(tl_add, ctx, custom, Do(tl_mul, ctx, Do(tl_square, no_grad, x), x))};
  };
  const Function traced = Trace(backend(), forward, {Scalar(0)});
  const Unary variants[] = {
      [&](tl_context* ctx, const Tensor& x) { return forward(ctx, {x})[0]; },
      [&](tl_context* ctx, const Tensor& x) { return Call(ctx, traced, {x})[0]; },
      [&](tl_context* ctx, const Tensor& x) {
        return Call(New<tl_context>(tl_decompose_new, ctx, nullptr, 0), traced, {x})[0];
      }};
  for (const Unary& variant : variants) {
    EXPECT_TRUE(Holds(Run(variant, Scalar(3)), {30}));
    for (int i = 0; i < 2; ++i) EXPECT_TRUE(Holds(RunDerivative(variant, Scalar(3)), {19}));
  }
}

TEST_P(BackendTest, NoGradientIsComputedThatNobodyAskedFor) {
  int calls = 0;
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    const Context tape = Tape(ctx, in);
    const Tensor y = Do(tl_matmul, tape, in[0], RecordedNeg(tape, in[1], Scaling(1, &calls)));
    RecordedNeg(tape, y, Scaling(1, &calls));
    return Gradients(tape, {y}, {in[0]});
  };
  const Tensor matrix = Filled(TL_FLOAT64, {2, 2}, 1);
  EXPECT_EQ(std::ranges::count(OpTypes(Trace(backend(), model, {matrix, matrix})), "MatMul"), 2);
  EXPECT_EQ(calls, 0);
}

constexpr int64_t kElements = 1 << 17, kBytes = kElements * 8;

TEST_F(EagerTest, ATapeKeepsOnlyWhatItsRulesRead) {
  const Tensor x = Filled(TL_FLOAT64, {kElements}, 0),
               constant = Filled(TL_FLOAT64, {kElements}, 1);
  const auto tensors_kept = [&](const Unary& step) {
    const Context tape = Tape(eager_, {x});
    const int64_t before = tl_live_bytes();
    Tensor y = x;
    for (int i = 0; i < 8; ++i) y = step(tape, y);
    y = {};
    return (tl_live_bytes() - before + kBytes / 2) / kBytes;
  };
  EXPECT_EQ(tensors_kept(Applying(tl_add, x)), 0);
  EXPECT_EQ(tensors_kept(Applying(tl_neg)), 0);
  EXPECT_EQ(tensors_kept(Applying(tl_mul, constant)), 0);
  EXPECT_EQ(tensors_kept([&](tl_context* ctx, const Tensor& y) {
              return Do(tl_add, ctx, SumAll(ctx, y), x);
            }),
            0);
  EXPECT_EQ(tensors_kept([&](tl_context* ctx, const Tensor&) {
              return Do(tl_sin, ctx, Do(tl_neg, ctx, constant));
            }),
            0);
  EXPECT_LE(tensors_kept([](tl_context* ctx, const Tensor& y) {
              return Do(tl_tanh, ctx, Do(tl_neg, ctx, y));
            }),
            8);
}

TEST_F(EagerTest, ATapeFreesAsItGoes) {
  const Tensor x = Filled(TL_FLOAT64, {kElements}, 0);
  const int64_t before = tl_live_bytes();
  int64_t at_the_last_rule = 0;
  const Context tape = Tape(eager_, {x});
  Tensor y = RecordedNeg(tape, x, new Rule([&](tl_context*, const tl_op*, const Tensors& grads) {
                           at_the_last_rule = tl_live_bytes();
                           return grads;
                         }));
  for (int i = 0; i < 20; ++i) y = Do(tl_sin, tape, y);
  EXPECT_GE(tl_live_bytes() - before, 20 * kBytes);
  EXPECT_TRUE(Holds(Gradients(tape, {y}, {x})[0], Doubles(kElements, 1)));
  EXPECT_LT(at_the_last_rule - before, 5 * kBytes);
}

TEST_F(EagerTest, ANewTensorAtAFreedAddressIsNotMistakenForTheOld) {
  const Tensor x = Scalar(2);
  const Context tape = Tape(eager_, {x});
  Tensor y = x;
  for (int i = 0; i < 100; ++i) {
    const uint64_t freed = tl_tensor_id(Do(tl_neg, tape, x));
    const Tensor unrelated = Do(tl_neg, eager_, x);
    EXPECT_NE(tl_tensor_id(unrelated), freed);
    y = Do(tl_add, tape, y, unrelated);
  }
  EXPECT_TRUE(Holds(Gradients(tape, {y}, {x})[0], {1}));
}

TEST_F(EagerTest, AMillionOpsAreDifferentiatedOrDroppedWithoutDeepRecursion) {
  constexpr int kOps = 1'000'000;
  const Tensor x = Scalar(1);
  for (const bool is_differentiated : {true, false}) {
    const Context tape = Tape(eager_, {x});
    tl_tensor* y = tl_tensor_retain(x);
    for (int i = 0; i < kOps; ++i) {
      tl_tensor* const former = y;
      Check(tl_mul(tape, former, x, &y));
      tl_tensor_release(former);
    }
    const Tensor power(y);
    if (!is_differentiated) continue;
    EXPECT_TRUE(Holds(Gradients(tape, {power}, {x})[0], {kOps + 1}));
  }
}

}  // namespace
}  // namespace tapeline::conformance
