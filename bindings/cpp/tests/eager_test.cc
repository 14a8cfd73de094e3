// Tensors, operators, the generated ops, errors and derivatives.
#include <thread>

#include "bindings/cpp/tests/fixture.h"

namespace tl {

INSTANTIATE_TEST_SUITE_P(On, Binding, testing::ValuesIn(Backends()),
                         [](const auto& test) { return test.param; });

namespace {

TEST_P(Binding, OperatorsBroadcastAndPromote) {
  Tensor x = Tensor::From<double>({1, 2, 3, 4}, {2, 2});
  EXPECT_EQ(Values(1 - x * F64({10, 100}) / 2), (Doubles{-4, -99, -14, -199}));
  const Tensor before = x;
  x += -x;
  EXPECT_EQ(Values(x), (Doubles{0, 0, 0, 0}));
  EXPECT_EQ(((before > 1) & ~(before == 3)).ToVector<bool>(),
            (std::vector{false, true, false, true}));

  const Tensor small = Tensor::Vector<int8_t>({1, 2});
  EXPECT_EQ((small + 1).ToVector<int8_t>(), (std::vector<int8_t>{2, 3}));
  EXPECT_EQ((small * 0.5).ToVector<float>(), (std::vector<float>{0.5, 1}));
  EXPECT_EQ((small + Tensor::Of<uint8_t>(200)).dtype(), TL_INT16);
}

TEST_P(Binding, GeneratedOpsTakeDefaultsListsAndSeveralOutputs) {
  const Tensor x = Reshape(Arange(0, 6, 1, TL_FLOAT64), {2, -1});
  EXPECT_EQ(Sum(x).Item(), 15);
  EXPECT_EQ(Values(Sum(x, {0})), (Doubles{3, 5, 7}));
  EXPECT_EQ(Sum(x, std::vector<int64_t>()).dims(), x.dims());
  EXPECT_EQ(ArgMax(x).Item(), 5);
  EXPECT_EQ(ArgMax(x, 1).ToVector<int64_t>(), (std::vector<int64_t>{2, 2}));
  const auto [largest, places] = TopK(x, 1);
  EXPECT_EQ(Values(largest), (Doubles{2, 5}));
  const Tensors parts = Split(x, {1, 2}, 1);
  EXPECT_EQ(Values(Concat({parts[1], parts[0]}, 1)), (Doubles{1, 2, 0, 4, 5, 3}));
  EXPECT_EQ(ReshapeDynamic(x, Shape(MatrixTranspose(x))).dims(), (std::vector<int64_t>{3, 2}));
  EXPECT_EQ(Values(Op("Pad")
                       .Input(F64({1}))
                       .SetInts("before", {1})
                       .SetInts("after", {0})
                       .Set("value", 7.0)
                       .Run()[0]),
            (Doubles{7, 1}));
}

TEST_P(Binding, ErrorsAreExceptionsWithACodeAndACause) {
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, "[3]", [] { F64({1, 2}) + F64({1, 2, 3}); }));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, "NULL", [] { Tensor() + F64({1}); }));
  EXPECT_TRUE(Fails(TL_OUT_OF_RANGE, "5", [] { Gather(F64({1}), Tensor::Of(5)); }));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, "float32", [] { F64({1}).ToVector<float>(); }));
  EXPECT_TRUE(Fails(TL_NOT_FOUND, "Absent", [] { Op("Absent"); }));
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, "absent.so", [] { LoadPlugin("absent.so"); }));
  const Context limited = Context::Eager(1, 1000);
  EXPECT_TRUE(Fails(TL_RESOURCE_EXHAUSTED, "", [&] { limited.Run([] { Iota(1000, TL_INT64); }); }));
  EXPECT_EQ(Iota(1000, TL_INT64).size(), 1000);
}

TEST_P(Binding, AVariableIsUpdatedInPlaceAndReadAsASnapshot) {
  const Variable total(F64({1, 2}));
  const Tensor snapshot = total.Value();
  total += 10;
  total -= snapshot * 2;
  EXPECT_EQ(Values(total), (Doubles{9, 8}));
  EXPECT_EQ(Values(snapshot), (Doubles{1, 2}));
}

TEST_P(Binding, ATapeRecordsOnlyWhatItRunsOnThisThread) {
  const Tensor x = Tensor::Of(3.0), unused = Tensor::Of(1.0);
  const Variable w(Tensor::Of(2.0));
  const Tape tape;
  tape.Watch(x);
  const Tensor y = tape.Run([&] {
    Tensor elsewhere;
    std::thread([&] { elsewhere = x * x; }).join();
    return w * x + elsewhere + NoGrad([&] { return x * x; });
  });
  const Tensors grads = tape.Gradient(y, {x, w, unused});
  EXPECT_EQ(grads[0].Item(), 2);
  EXPECT_EQ(grads[1].Item(), 3);
  EXPECT_TRUE(grads[2].is_null());
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, "persistent", [&] { tape.Gradient(y, {x}); }));
}

TEST_P(Binding, GradNestsWithoutConfusingItsVariables) {
  EXPECT_EQ(Grad(Grad([](const Tensor& x) { return x * x * x; }))(Tensor::Of(2.0)).Item(), 12);
  const auto outer = [](const Tensor& x) {
    return x * Grad([&](const Tensor& y) { return x + y; })(x);
  };
  EXPECT_EQ(Grad(outer)(Tensor::Of(5.0)).Item(), 1);
}

TEST_P(Binding, ACustomGradientHoldsThroughJitAndItsExceptionIsAnError) {
  const Jit reversed([](const Tensor& x, bool throws) {
    return CustomGradient({x}, {x}, [=](const auto&, const auto&, const Tensors& grads) {
      if (throws) throw std::logic_error("no rule today");
      return Tensors{-grads[0]};
    })[0];
  });
  const auto slope = [&](bool throws) {
    return Grad([&](const Tensor& x) { return 3 * reversed(x, throws); })(Tensor::Of(1.0)).Item();
  };
  for (int call = 0; call < 3; ++call) EXPECT_EQ(slope(false), -3);
  EXPECT_TRUE(Fails(TL_UNKNOWN, "no rule today", [&] { slope(true); }));
}

TEST_P(Binding, ForwardModeAndBatchingCompose) {
  const auto product = [](const Tensors& in) { return in[0] * in[0] * in[1]; };
  const auto [values, tangents] = Jvp(product, {F64({3}), F64({5})}, {F64({1}), F64({10})});
  EXPECT_EQ(values[0].Item(), 45);
  EXPECT_EQ(tangents[0].Item(), 30 + 90);

  const auto slope = [](const Tensors& in) {
    return Grad([](const Tensor& x) { return x * x; })(in[0]);
  };
  const Tensor rows = Tensor::From<double>({1, 2, 3, 4, 5, 6}, {2, 3});
  EXPECT_EQ(Values(Vmap(slope, {rows}, {-1})[0]), (Doubles{2, 8, 4, 10, 6, 12}));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, "axis", [&] { Vmap(slope, {rows}, {2}); }));

  const Tensors at = {F64({1, 2}), Tensor::Of(5.0)};
  EXPECT_EQ(Values(Jacobian(product, at)[0]), (Doubles{10, 0, 0, 20}));
  EXPECT_EQ(Values(Jacobian([](const Tensors& in) { return in[0]; }, at)[1]), (Doubles{0, 0}));
  EXPECT_EQ(Values(Hessian(product, at)[1]), (Doubles{2, 4}));
  EXPECT_EQ(Values(HessianVectorProduct(product, at, {F64({1, 0}), Tensor::Of(1.0)})[0]),
            (Doubles{12, 4}));
}

}  // namespace
}  // namespace tl
