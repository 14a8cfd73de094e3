// C functions as ops.
#include <cmath>

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

template <typename Result, typename... Arguments>
tl_status* Register(const char* type, Result (*function)(Arguments...), const char* signature,
                    tl_partial_function partial = nullptr) {
  const tl_c_function_op definition = {
      sizeof(definition), type, reinterpret_cast<tl_c_function>(function),
      signature,          true, partial};
  return tl_op_register_c_function(&definition);
}

// J0' = -J1
tl_status* SlopeOfJ0(void*, tl_context* pool, const tl_op* op, tl_tensor*, size_t,
                     tl_tensor** derivative) {
  return Catch([&] {
    const Tensor x = Retain(tl_op_input(op, 0));
    const Tensor j1 = Execute(NewOp(tl_context_parent(pool), "Jn", {Scalar(1, TL_INT32), x}))[0];
    Check(tl_neg(pool, j1, derivative));
  });
}

double Widen(float x) { return 3.0 * x; }
tl_status* SlopeOfWiden(void*, tl_context* pool, const tl_op*, tl_tensor*, size_t,
                        tl_tensor** derivative) {
  return tl_scalar(pool, 3, TL_FLOAT64, derivative);
}

int8_t Mix(bool flag, int8_t a, uint16_t b, float c, int64_t d) {
  return static_cast<int8_t>(flag ? a - b : static_cast<int64_t>(c) + d);
}

class CFunctions : public testing::Environment {
  void SetUp() override {
    Check(Register("J0", j0, "f64(f64)", SlopeOfJ0));
    Check(Register("Jn", jn, " f64 ( i32 , f64 ) "));
    Check(Register("Fma", fmaf, "f32(f32, f32, f32)"));
    Check(Register("Widen", Widen, "f64(f32)", SlopeOfWiden));
    Check(Register("WrongSlope", cbrtf, "f32(f32)", SlopeOfWiden));
    Check(Register("Mix", Mix, "i8(bool, i8, u16, f32, i64)"));
  }
};
const auto* const kCFunctions = testing::AddGlobalTestEnvironment(new CFunctions);

Unary Named(const char* type) {
  return [=](tl_context* ctx, const Tensor& x) { return Execute(NewOp(ctx, type, {x}))[0]; };
}

TEST_P(ModelTest, BesselsFunctionFromLibmHasItsValuesAndItsGradient) {
  Doubles xs, values, slopes;
  for (int i = 0; i < 5000; ++i) {
    xs.push_back(0.01 * i);
    values.push_back(j0(xs.back()));
    slopes.push_back(-j1(xs.back()));
  }
  EXPECT_TRUE(Holds(Run(Named("J0"), F64(xs)), values));
  EXPECT_TRUE(Holds(RunDerivative(Named("J0"), F64(xs)), slopes, 1e-15));
}

TEST_P(ModelTest, ArgumentsOfAnyTypesBroadcast) {
  EXPECT_TRUE(Holds(RunOp("Jn", {Make(TL_INT32, {2, 1}, {2, 3}), F64({1, 4})}),
                    {jn(2, 1), jn(2, 4), jn(3, 1), jn(3, 4)}));
  EXPECT_TRUE(Holds(RunOp("Fma", {F32({1, 2}), Scalar(3, TL_FLOAT32), F32({4, 5})}), {7, 11}));
  const Tensors mixed = {Make(TL_BOOL, {2}, {1, 0}), Scalar(-5, TL_INT8), Scalar(7, TL_UINT16),
                         Scalar(2.5, TL_FLOAT32), Scalar(100, TL_INT64)};
  EXPECT_TRUE(Holds(RunOp("Mix", mixed), {-12, 102}));
  EXPECT_TRUE(
      Fails(TL_INVALID_ARGUMENT, {"J0", "float64", "float32"}, [&] { RunOp("J0", {F32({1})}); }));
}

TEST_P(ModelTest, AGradientHasItsInputsDTypeAndADerivativeOfTheWrongTypeIsRefused) {
  const Tensor gradient = RunDerivative(Named("Widen"), F32({1, 2}));
  EXPECT_EQ(tl_tensor_dtype(gradient), TL_FLOAT32);
  EXPECT_TRUE(Holds(gradient, {3, 3}));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"WrongSlope", "float64"},
                    [&] { RunDerivative(Named("WrongSlope"), F32({1})); }));
}

TEST(Registering, ABadCSignatureIsRefused) {
  for (const char* signature : {"", "f64", "f64(", "f64()", "void(f64)", "code(f64)", "double(f64)",
                                "f64(f64,)", "f64(f16)", "f64(const f64*)", "f64*(f64)"}) {
    EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, Register("Bad", j0, signature), {signature}));
  }
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, Register("Bad(x) ->", j0, "f64(f64)"), {"not a name"}));
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, Register("Bad", decltype(&j0){}, "f64(f64)"), {"function"}));
  EXPECT_TRUE(Is(TL_ALREADY_EXISTS, Register("J0", j1, "f64(f64)"), {"J0"}));
}

}  // namespace
}  // namespace tapeline::conformance
