// Loops of arithmetic and rounding.
#include <algorithm>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/arithmetic.cc"
#include <hwy/foreach_target.h>

#include "eager/elementwise/loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

// Unsigned and at least as wide as int, so that arithmetic wraps and is not promoted.
template <typename T>
auto Unsigned(T x) {
  return static_cast<std::make_unsigned_t<T>>(x) + 0U;
}

template <typename T>
T Negated(T x) {
  return static_cast<T>(0U - Unsigned(x));
}

template <typename T>
T Product(T x, T y) {
  return static_cast<T>(Unsigned(x) * Unsigned(y));
}

template <typename T>
bool IsNegative(T x) {
  return std::cmp_less(x, 0);
}

template <typename T>
T Larger(T x, T y) {
  return x > y ? x : y;
}

template <typename T>
T Smaller(T x, T y) {
  return x < y ? x : y;
}

// The quotient, rounded either way. Floats divide narrow integers exactly enough, and unlike
// integer division that vectorises. A 64-bit integer is narrow if its magnitude is at most 2^50.
template <bool kIsNarrow, typename T>
T NearQuotient(T x, T y) {
  if constexpr (!kIsNarrow) {
    return x / y;
  } else if constexpr (sizeof(T) == sizeof(double)) {
    // Few processors convert such vectors, but near this number the bits of a double count by one.
    constexpr double kRounder = FloatFormat<double>::kRounder;
    constexpr T kBits = std::bit_cast<T>(kRounder);
    const auto real = [](T n) { return std::bit_cast<double>(n + kBits) - kRounder; };
    return std::bit_cast<T>(real(x) / real(y) + kRounder) - kBits;
  } else {
    using Real = std::conditional_t<sizeof(T) == sizeof(int32_t), double, float>;
    return static_cast<T>(static_cast<Real>(x) / static_cast<Real>(y));
  }
}

template <bool kIsNarrow, typename T>
std::pair<T, T> FloorDivide(T x, T y) {
  // The smallest integer divided by -1 would trap.
  const bool negates = std::cmp_equal(y, -1);
  const T quotient = NearQuotient<kIsNarrow, T>(negates ? Negated(x) : x, negates ? 1 : y);
  const auto remainder = static_cast<T>(Unsigned(x) - Unsigned(Product(quotient, y)));
  const T borrow = (remainder != 0) & IsNegative<T>(remainder ^ y);
  return {quotient - borrow, remainder + (y & -borrow)};
}

template <typename T>
T IntegerPower(T x, T y) {
  T result = 1;
  for (; y > 0; y /= 2, x = Product(x, x)) {
    if (y % 2 != 0) result = Product(result, x);
  }
  return result;
}

// Whether `test` holds for any element of an input. Blocks of a fixed length vectorise.
template <typename T, typename Test>
bool HoldsForAny(const void* const* in, int input, uint32_t scalars, int64_t n, Test test) {
  constexpr int kBlock = 64;
  const auto* x = static_cast<const T*>(in[input]);
  if ((scalars >> input & 1) != 0) n = 1;
  T found = 0;
  for (; n >= kBlock; n -= kBlock, x += kBlock) {
    for (int i = 0; i < kBlock; ++i) found |= test(x[i]) ? 1 : 0;
  }
  return found != 0 || std::any_of(x, x + n, test);
}

// The quotient (part 0) or the remainder (part 1). It fails if a divisor is 0.
template <int kPart>
struct Dividing {
  template <bool kIsNarrow>
  struct Part {
    auto operator()(auto x, auto y) const { return get<kPart>(FloorDivide<kIsNarrow>(x, y)); }
  };

  template <typename T>
  static bool Run(void* out, const void* const* in, uint32_t scalars, int64_t n) {
    if (HoldsForAny<T>(in, 1, scalars, n, [](T y) { return y == 0; })) return false;
    constexpr bool kIsNarrow = sizeof(T) < sizeof(int64_t);
    if constexpr (!kIsNarrow) {
      constexpr auto kIsLarge = [](T x) {
        return (Unsigned(x) + (uint64_t{std::is_signed_v<T>} << 50)) >>
                   (std::is_signed_v<T> ? 51 : 50) !=
               0;
      };
      if (!HoldsForAny<T>(in, 0, scalars, n, kIsLarge) &&
          !HoldsForAny<T>(in, 1, scalars, n, kIsLarge)) {
        return kPlainLoop<int64_t, 2, Part<true>>(out, in, scalars, n);
      }
    }
    return kPlainLoop<T, 2, Part<kIsNarrow>>(out, in, scalars, n);
  }
  template <typename T>
  static constexpr ElementwiseLoop kLoop = Run<T>;
};

// It fails if an exponent is negative.
struct Raising {
  template <typename T>
  static bool Run(void* out, const void* const* in, uint32_t scalars, int64_t n) {
    constexpr auto kPower = [](T x, T y) { return IntegerPower(x, y); };
    return !HoldsForAny<T>(in, 1, scalars, n, [](T y) { return IsNegative(y); }) &&
           kPlainLoop<T, 2, decltype(kPower)>(out, in, scalars, n);
  }
  template <typename T>
  static constexpr ElementwiseLoop kLoop = Run<T>;
};

template <typename T>
bool PowLoop(void* out, const void* const* in, uint32_t scalars, int64_t n) {
  const auto run_cheap = [&]<typename Power>(Power) {
    kLaneLoop<T, 1, Power>(out, in, scalars, n);
  };
  if ((scalars & 2 || n == 1) &&
      formulas::WithLiteralExponent<Simd<T>>(*static_cast<const T*>(in[1]), run_cheap)) {
    return true;
  }
  constexpr auto kGeneral = TL_FORMULA(Pow);
  return kLaneLoop<T, 2, InLargePairs<decltype(kGeneral)>>(out, in, scalars, n);
}

// Positive floats are ordered as their bits are.
template <typename Half>
uint16_t NextHalf(uint16_t x, uint16_t toward) {
  constexpr uint16_t kSign = 0x8000;
  const auto from = static_cast<float>(Half{x});
  const auto to = static_cast<float>(Half{toward});
  if (std::isnan(from)) return x;
  if (std::isnan(to) || from == to) return toward;
  if (from == 0) return (toward & kSign) | 1;
  return (from < to) == (from > 0) ? x + 1 : x - 1;
}

template <typename Half>
constexpr auto kNextHalf = [](uint16_t x, uint16_t toward) { return NextHalf<Half>(x, toward); };

void DefineRounding() {
  const Loops unchanged = Wrapping<1>([](auto x) { return x; });
  DefineLoops("Floor", Floats<1>([](auto x) HWY_ATTR { return Floor(x); }) | unchanged);
  DefineLoops("Round", Floats<1>([](auto x) HWY_ATTR { return Round(x); }) | unchanged);
  DefineLoops("Ceil", Floats<1>(TL_FORMULA(Ceil)) | unchanged);
  DefineLoops("Trunc", Floats<1>(TL_FORMULA(Trunc)) | unchanged);
  DefineLoops(
      "NextAfter",
      Floats<2>(TL_FORMULA(NextAfter)) |
          Only({{DType::kFloat16, kPlainLoop<uint16_t, 2, decltype(kNextHalf<Float16>)>},
                {DType::kBFloat16, kPlainLoop<uint16_t, 2, decltype(kNextHalf<BFloat16>)>}}));
}

void DefineDivision() {
  DefineLoops("Div", Floats<2>([](auto x, auto y) HWY_ATTR { return x / y; }));
  DefineLoops("DivNoNan", Floats<2>(TL_FORMULA(DivNoNan)));
  DefineLoops("Reciprocal", Floats<1>(TL_FORMULA(Reciprocal)));
  DefineLoops("FloorDiv", Floats<2>(TL_FORMULA(FloorDiv)) | ForIntegers<Dividing<0>, true>(),
              kCostly, "integer division by zero");
  DefineLoops("FloorMod", Floats<2>(TL_FORMULA(FloorMod)) | ForIntegers<Dividing<1>, true>(),
              kCostly, "integer division by zero");
}

void DefineArithmetic() {
  constexpr auto kAdd = [](auto x, auto y) HWY_ATTR { return x + y; };
  constexpr auto kSub = [](auto x, auto y) HWY_ATTR { return x - y; };
  DefineLoops("Add", Floats<2>(Unrolled(kAdd)) | Wrapping<2>(kAdd));
  DefineLoops("Sub", Floats<2>(Unrolled(kSub)) | Wrapping<2>(kSub));
  DefineLoops("Mul", Floats<2>(Unrolled([](auto x, auto y) HWY_ATTR { return x * y; })) |
                         Wrapping<2>([](auto x, auto y) { return Product(x, y); }));
  DefineLoops("MulNoNan", Floats<2>(TL_FORMULA(MulNoNan)));
  DefineLoops("Square", Floats<1>(Unrolled(TL_FORMULA(Square))));
  DefineLoops("Pow",
              Only({{DType::kFloat32, PowLoop<float>}, {DType::kFloat64, PowLoop<double>}}) |
                  ForIntegers<Raising, true>(),
              kCostly, "an integer cannot be raised to a negative power");

  DefineLoops(
      "Neg", Floats<1>(Unrolled(TL_FORMULA(Neg))) | Wrapping<1>([](auto x) { return Negated(x); }));
  DefineLoops("Abs", Floats<1>(Unrolled(TL_FORMULA(Abs))) |
                         Integers<1>([](auto x) { return IsNegative(x) ? Negated(x) : x; }));
  DefineLoops("Sign", Floats<1>(TL_FORMULA(Sign)) |
                          Integers<1>([](auto x) { return IsNegative(x) ? -1 : x > 0; }));
  DefineLoops("CopySign", Floats<2>(TL_FORMULA(CopySign)));
  DefineLoops("Maximum", Floats<2>(Unrolled(TL_FORMULA(Maximum))) |
                             Integers<2>([](auto x, auto y) { return Larger(x, y); }));
  DefineLoops("Minimum", Floats<2>(Unrolled(TL_FORMULA(Minimum))) |
                             Integers<2>([](auto x, auto y) { return Smaller(x, y); }));
  DefineLoops("Clip",
              Floats<3>(Unrolled(TL_FORMULA(Clip))) | Integers<3>([](auto x, auto low, auto high) {
                return Smaller(Larger(x, low), high);
              }));
  DefineRounding();
  DefineDivision();
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineArithmetic)
#endif
