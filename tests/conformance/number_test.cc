// Numbers are the same on every backend: dtypes, special values, integers, indices and long sums.
// The cases in tests/ops hold each op to its reference; these tests hold what spans the ops.
#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

tl_dtype Promoted(tl_dtype a, tl_dtype b) {
  tl_dtype result = 0;
  Check(tl_dtype_promote(a, b, &result));
  return result;
}

tl_dtype ForScalar(tl_dtype scalar, tl_dtype other) {
  tl_dtype result = 0;
  Check(tl_dtype_for_scalar(scalar, other, &result));
  return result;
}

TEST_F(EagerTest, PromotionFollowsTheArrayApiAndNeverNarrowsFloat64) {
  const tl_dtype table[][3] = {
      {TL_INT8, TL_INT32, TL_INT32},         {TL_UINT8, TL_UINT64, TL_UINT64},
      {TL_INT8, TL_UINT8, TL_INT16},         {TL_INT8, TL_UINT16, TL_INT32},
      {TL_INT32, TL_UINT16, TL_INT32},       {TL_INT16, TL_UINT32, TL_INT64},
      {TL_INT64, TL_FLOAT16, TL_FLOAT16},    {TL_UINT64, TL_FLOAT32, TL_FLOAT32},
      {TL_FLOAT16, TL_BFLOAT16, TL_FLOAT32}, {TL_BFLOAT16, TL_FLOAT32, TL_FLOAT32}};
  for (const auto& [a, b, result] : table) {
    EXPECT_EQ(Promoted(a, b), result);
    EXPECT_EQ(Promoted(b, a), result);
  }
  for (tl_dtype dtype = TL_BOOL; dtype <= TL_FLOAT64; ++dtype) {
    EXPECT_EQ(Promoted(dtype, dtype), dtype);
    EXPECT_EQ(Promoted(dtype, TL_FLOAT64), TL_FLOAT64);
  }
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"int8", "uint64"}, [] { Promoted(TL_INT8, TL_UINT64); }));
}

TEST_F(EagerTest, HostScalarsAdoptATensorsDtypeOrTakeTheDefault) {
  EXPECT_EQ(ForScalar(TL_INT64, TL_UINT8), TL_UINT8);
  EXPECT_EQ(ForScalar(TL_INT64, TL_FLOAT16), TL_FLOAT16);
  EXPECT_EQ(ForScalar(TL_FLOAT64, TL_BFLOAT16), TL_BFLOAT16);
  EXPECT_EQ(ForScalar(TL_FLOAT64, TL_FLOAT64), TL_FLOAT64);
  EXPECT_EQ(ForScalar(TL_FLOAT64, TL_INT32), TL_FLOAT32);
  EXPECT_EQ(ForScalar(TL_INT64, 0), TL_INT64);
  EXPECT_EQ(ForScalar(TL_FLOAT64, 0), TL_FLOAT32);
  Check(tl_set_default_float(TL_FLOAT64));
  EXPECT_EQ(ForScalar(TL_FLOAT64, 0), TL_FLOAT64);
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_set_default_float(TL_INT32)));
  Check(tl_set_default_float(TL_FLOAT32));
}

TEST_P(ModelTest, HalvesAreComputedInFloat32AndRoundedAfterEachOp) {
  struct Half {
    tl_dtype dtype;
    uint16_t one;
    double stall;  // the first whole number that adding 1 does not change
  };
  for (const Half& half : {Half{TL_FLOAT16, 0x3c00, 2048}, Half{TL_BFLOAT16, 0x3f80, 256}}) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      const Tensor big = Do(tl_scalar, ctx, half.stall, half.dtype);
      const Tensor lost = Do(tl_sub, ctx, Do(tl_add, ctx, in[0], big), big);
      return Tensors{Do(tl_cast, ctx, SumAll(ctx, in[0]), TL_FLOAT64), lost};
    };
    const Tensors y = Run(model, {FromBits(half.dtype, std::vector<uint16_t>(8192, half.one))});
    EXPECT_TRUE(Holds(y[0], {8192}));
    EXPECT_EQ(Bits<uint16_t>(y[1]), std::vector<uint16_t>(8192, 0));
  }
}

TEST_P(ModelTest, AlgebraThatIsFalseOfFloatsIsNotApplied) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Tensor &x = in[0], zero = Scalar(0), big = Scalar(1e20);
    return Tensors{Do(tl_mul, ctx, x, zero),
                   Do(tl_sub, ctx, x, x),
                   Do(tl_div, ctx, x, x),
                   Do(tl_sub, ctx, Do(tl_add, ctx, x, big), big),
                   Do(tl_div, ctx, Scalar(1), Do(tl_add, ctx, x, zero)),
                   Do(tl_div, ctx, Scalar(1), Do(tl_sub, ctx, zero, x)),
                   Do(tl_equal, ctx, x, x),
                   Do(tl_div, ctx, x, Scalar(10)),
                   Do(tl_cast, ctx, Do(tl_cast, ctx, x, TL_FLOAT32), TL_FLOAT64)};
  };
  const Tensors y = Run(model, {F64({kNan, kInf, -0.0, 0, 3, 1e-310})});
  const Doubles expected[] = {{kNan, kNan, 0, 0, 0, 0},
                              {kNan, kNan, 0, 0, 0, 0},
                              {kNan, kNan, kNan, kNan, 1, 1},
                              {kNan, kInf, 0, 0, 0, 0},
                              {kNan, 0, kInf, kInf, 1.0 / 3, kInf},
                              {kNan, 0, kInf, kInf, -1.0 / 3, -kInf},
                              {0, 1, 1, 1, 1, 1},
                              {kNan, kInf, 0, 0, 0.3, 1e-310 / 10},
                              {kNan, kInf, 0, 0, 3, 0}};
  for (size_t i = 0; i < y.size(); ++i) EXPECT_TRUE(Holds(y[i], expected[i])) << "output " << i;
}

TEST_P(ModelTest, ConstantsAreKeptBitForBit) {
  const std::vector<uint64_t> patterns = {0,
                                          0x8000000000000000,
                                          1,
                                          0x3ff0000000000001,
                                          0x7ff8000000000123,
                                          0xfff8000000000456,
                                          0x7fefffffffffffff};
  for (const tl_dtype dtype : {TL_FLOAT64, TL_INT64, TL_UINT64}) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      Tensors chosen;
      for (const uint64_t bits : patterns) {
        const Tensor constant = FromBits(dtype, std::vector{bits});
        chosen.push_back(Do(tl_select, ctx, in[0], constant, Scalar(1, dtype)));
      }
      return Tensors{Do(tl_concat, ctx, Pointers(chosen).data(), chosen.size(), 0),
                     Do(tl_select, ctx, in[0], FromBits(dtype, patterns), Scalar(1, dtype))};
    };
    for (const Tensor& y : Run(model, {Scalar(1, TL_BOOL)})) EXPECT_EQ(Bits<uint64_t>(y), patterns);
  }
}

TEST_P(ModelTest, ElementaryFunctionsAreWithinFourUlpsOverTheWholeRange) {
  // Finite floats of every exponent, subnormals included, and the special values.
  std::vector<float> points = {0.0F, -0.0F, INFINITY, -INFINITY, NAN, 1, -1};
  for (uint64_t bits = 1; bits < uint64_t{1} << 32; bits += 400'009) {
    points.push_back(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  }
  const std::pair<const char*, double (*)(double)> functions[] = {
      {"Exp", std::exp},    {"Expm1", std::expm1}, {"Log", std::log},     {"Log1p", std::log1p},
      {"Log2", std::log2},  {"Log10", std::log10}, {"Sqrt", std::sqrt},   {"Sin", std::sin},
      {"Cos", std::cos},    {"Tan", std::tan},     {"Asin", std::asin},   {"Acos", std::acos},
      {"Atan", std::atan},  {"Sinh", std::sinh},   {"Cosh", std::cosh},   {"Tanh", std::tanh},
      {"Erf", std::erf},    {"Erfc", std::erfc},   {"Asinh", std::asinh}, {"Acosh", std::acosh},
      {"Atanh", std::atanh}};
  for (const auto& [type, exact] : functions) {
    const std::vector<float> results = Bits<float>(RunOp(type, {FromBits(TL_FLOAT32, points)}));
    for (size_t i = 0; i < points.size(); ++i) {
      const double want = exact(points[i]);
      const float got = results[i], rounded = static_cast<float>(want);
      const double ulp = std::ldexp(1.0, std::max(std::ilogb(rounded), -126) - 23);
      const bool is_special = want == 0 || !std::isfinite(rounded);
      ASSERT_TRUE(std::isnan(want) ? std::isnan(got)
                  : is_special     ? got == rounded && std::signbit(got) == std::signbit(rounded)
                                   : std::abs(got - want) <= 4 * ulp)
          << type << "(" << points[i] << ") is " << got << ", not " << want;
    }
  }
}

TEST_P(ModelTest, NanPropagatesFromAnyPosition) {
  constexpr int64_t kSize = 37;
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Tensor &x = in[0], low = Scalar(-1, TL_FLOAT32), high = Scalar(5, TL_FLOAT32);
    Tensors results = {Do(tl_maximum, ctx, x, high),   Do(tl_maximum, ctx, high, x),
                       Do(tl_minimum, ctx, x, low),    Do(tl_minimum, ctx, low, x),
                       Do(tl_clip, ctx, x, low, high), Do(tl_relu, ctx, x)};
    for (Tensor& result : results) result = SumAll(ctx, result);
    for (const char* type : {"Max", "Min", "Sum", "Prod", "Mean", "LogSumExp"}) {
      results.push_back(Execute(NewOp(ctx, type, {x}))[0]);
    }
    for (const char* type : {"MaxPool", "AvgPool"}) {
      const int64_t window[] = {1, kSize};
      const Op op = NewOp(ctx, type, {x});
      Check(tl_op_set_ints(op, "window", window, 2));
      results.push_back(Execute(op)[0]);
    }
    return results;
  };
  const Dims dims = {1, 1, kSize, 1};
  const Callable run = Build(model, {Filled(TL_FLOAT32, dims, 0)});
  for (int64_t position = 0; position < kSize; ++position) {
    Doubles values(kSize, 0);
    values[position] = kNan;
    const Tensors y = run({Make(TL_FLOAT32, dims, values)});
    for (size_t i = 0; i < y.size(); ++i) ASSERT_TRUE(Holds(y[i], {kNan})) << "output " << i;
  }
}

TEST_P(ModelTest, NormalisingOpsStayAccurateOnLargeAndMaskedInputs) {
  const double e = std::exp(1.0), low = 1 / (1 + e), high = e / (1 + e);
  for (const double offset : {1e4, -1e4}) {
    const Tensor masked = F32({offset, -kInf, offset + 1});
    EXPECT_TRUE(Holds(RunOp("Softmax", {masked}), {low, 0, high}, 1e-6));
    EXPECT_TRUE(Holds(RunOp("LogSoftmax", {masked}), {std::log(low), -kInf, std::log(high)}, 1e-6));
    const double unit = 1 / std::sqrt(1 + 1e-5);
    EXPECT_TRUE(Holds(RunOp("LayerNorm", {F32({offset - 1, offset + 1})}), {-unit, unit}, 1e-6));
  }
  const Tensor far = F32({-1e4, -80, 1e4});
  EXPECT_TRUE(Holds(RunOp("Sigmoid", {far}), {0, std::exp(-80), 1}, 1e-6));
  EXPECT_TRUE(Holds(RunOp("Softplus", {far}), {0, std::exp(-80), 1e4}, 1e-6));
  const auto column = [](const Doubles& v) {
    return Make(TL_FLOAT32, {1, 1, std::ssize(v), 1}, v);
  };
  const Tensors qkv_mask = {column({1}), column({0, 50, 1}), column({2, 1000, 4}),
                            Make(TL_FLOAT32, {1, 3}, {0, -kInf, 0})};
  EXPECT_TRUE(Holds(RunOp("Attention", qkv_mask), {2 * low + 4 * high}, 1e-6));
}

TEST_P(ModelTest, IntegersWrapAndFloatsSaturateIntoThem) {
  const auto check = [&]<typename T>(T, tl_dtype dtype) {
    SCOPED_TRACE(tl_dtype_name(dtype));
    constexpr T kMin = std::numeric_limits<T>::min(), kMax = std::numeric_limits<T>::max();
    constexpr T kMinusOne = static_cast<T>(-1);
    const auto apply = [&](const char* type, T a, T b) {
      return Bits<T>(RunOp(type, {FromBits(dtype, std::vector<T>(19, a)),
                                  FromBits(dtype, std::vector<T>(19, b))}))
          .back();
    };
    EXPECT_EQ(apply("Add", kMax, 1), kMin);
    EXPECT_EQ(apply("Sub", kMin, 1), kMax);
    EXPECT_EQ(apply("Mul", kMax, kMax), 1);
    EXPECT_EQ(apply("FloorDiv", kMin, kMinusOne), kMin);
    EXPECT_EQ(apply("FloorMod", kMin, kMinusOne), 0);
    for (const char* type : {"FloorDiv", "FloorMod"}) {
      EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {type, "zero"}, [&] { apply(type, 1, 0); }));
    }
    for (const tl_dtype from : {TL_FLOAT32, TL_FLOAT64}) {
      const double past_max = std::ldexp(1.0, std::numeric_limits<T>::digits);
      const Tensor x = Make(from, {8}, {kNan, kInf, -kInf, 1e30, -1e30, past_max, 2.9, -0.9});
      EXPECT_EQ(Bits<T>(Run(Applying(tl_cast, dtype), x)),
                (std::vector<T>{0, kMax, kMin, kMax, kMin, kMax, 2, 0}));
    }
  };
  check(int8_t{}, TL_INT8);
  check(int16_t{}, TL_INT16);
  check(int32_t{}, TL_INT32);
  check(int64_t{}, TL_INT64);
  check(uint8_t{}, TL_UINT8);
  check(uint16_t{}, TL_UINT16);
  check(uint32_t{}, TL_UINT32);
  check(uint64_t{}, TL_UINT64);
}

TEST_P(ModelTest, IndicesAndAxesCountFromTheEndAndAreNeverClamped) {
  const Tensor x = F32({10, 20, 30});
  const Model gather = [](tl_context* ctx, const Tensors& in) {
    return Tensors{Do(tl_gather, ctx, in[0], in[1], -1)};
  };
  const Model unused = [&](tl_context* ctx, const Tensors& in) {
    gather(ctx, in);
    return in;
  };
  const auto at = [&](int64_t index) { return Tensors{x, FromBits(TL_INT64, std::vector{index})}; };
  EXPECT_TRUE(Holds(Run(gather, at(-3))[0], {10}));
  for (const int64_t index : {int64_t{3}, int64_t{-4}, int64_t{1} << 32, INT64_MIN, INT64_MAX}) {
    for (const Model& model : {gather, unused}) {
      EXPECT_TRUE(Fails(TL_OUT_OF_RANGE, {std::to_string(index)}, [&] { Run(model, at(index)); }));
    }
  }
  const Tensor all_ones = FromBits(TL_UINT64, std::vector{UINT64_MAX});
  EXPECT_TRUE(Fails(TL_OUT_OF_RANGE, {}, [&] { Run(gather, {x, all_ones}); }));
  for (const int64_t axis : {int64_t{1}, int64_t{-2}, int64_t{1} << 32, INT64_MIN}) {
    for (const Unary& op : {Applying(tl_sum, &axis, 1, false), Applying(tl_softmax, axis),
                            Applying(tl_gather, at(0)[1], axis)}) {
      EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"axis"}, [&] { Run(op, x); }));
    }
  }
}

TEST_P(ModelTest, ASumOfFiftyMillionFloatsIsAccurateAlongAnyAxis) {
  constexpr int64_t kCount = 50'000'000;
  // Adding one value again and again makes rounding errors pile up, where random ones would cancel.
  static const std::vector<float> tenths(kCount, 0.1F);
  const std::pair<Dims, int64_t> layouts[] = {{{kCount}, 0},
                                              {{kCount / 2, 2}, 0},
                                              {{2, kCount / 2}, 1},
                                              {{kCount / 100, 100}, 0},
                                              {{2, kCount / 10, 5}, 1}};
  for (const auto& [dims, index] : layouts) {
    const int64_t axis = index;
    const Tensor x = Do(tl_tensor_wrap, nullptr, TL_FLOAT32, dims.data(), nullptr, dims.size(),
                        tenths.data(), nullptr, nullptr);
    const size_t results = kCount / dims[axis];
    EXPECT_TRUE(
        Holds(Run(Applying(tl_sum, &axis, 1, false), x), Doubles(results, 0.1 * dims[axis]), 1e-5));
    EXPECT_TRUE(Holds(Run(Applying(tl_mean, &axis, 1, false), x), Doubles(results, 0.1), 1e-5));
  }
}

TEST_P(ModelTest, ResultsDoNotDependOnTheNumberOfThreads) {
  constexpr int64_t kRows = 1201, kColumns = 503;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  Doubles values(kRows * kColumns);
  std::ranges::generate(values, [&] { return std::normal_distribution()(random); });
  const Tensors x = {Make(TL_FLOAT32, {kRows, kColumns}, values)};
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const int64_t axes[] = {0, 1};
    const Tensor y = Do(tl_mul, ctx, Do(tl_tanh, ctx, in[0]), in[0]);
    return Tensors{SumAll(ctx, y), Do(tl_sum, ctx, y, &axes[0], 1, false),
                   Do(tl_sum, ctx, y, &axes[1], 1, false), Do(tl_softmax, ctx, y, 0),
                   Do(tl_matmul, ctx, Do(tl_matrix_transpose, ctx, y), in[0])};
  };
  const Tensors alone = Build(model, x, Eager(1))(x);
  for (const int32_t threads : {2, 3, 8}) {
    const Tensors shared = Build(model, x, Eager(threads))(x);
    for (size_t i = 0; i < alone.size(); ++i) {
      EXPECT_TRUE(Bits<uint32_t>(shared[i]) == Bits<uint32_t>(alone[i])) << "output " << i;
    }
  }
}

TEST_P(ModelTest, EmptyTensorsWorkAndSoDoesRankSixteen) {
  const Tensor zeros =
      RunOp("MatMul", {Make(TL_FLOAT32, {2, 0}, {}), Make(TL_FLOAT32, {0, 3}, {})});
  EXPECT_EQ(DimsOf(zeros), (Dims{2, 3}));
  EXPECT_TRUE(Holds(zeros, Doubles(6, 0)));

  // The operands broadcast along alternate axes, so no two axes can be merged.
  Dims odd(TL_MAX_RANK, 1), even(TL_MAX_RANK, 1);
  for (int axis = 0; axis < TL_MAX_RANK; ++axis) (axis % 2 ? odd : even)[axis] = 2;
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Context tape = Tape(ctx, in);
    const Tensor y = Do(tl_mul, tape, in[0], in[1]);
    return Tensors{y, Gradients(tape, {y}, in)[0]};
  };
  const Tensors y = Run(model, {Filled(TL_FLOAT32, odd, 2), Filled(TL_FLOAT32, even, 3)});
  EXPECT_EQ(DimsOf(y[0]), Dims(TL_MAX_RANK, 2));
  EXPECT_TRUE(Holds(y[0], Doubles(1 << 16, 6)));
  EXPECT_TRUE(Holds(y[1], Doubles(1 << 8, 3 << 8)));
}

}  // namespace
}  // namespace tapeline::conformance
