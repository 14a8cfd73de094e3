// Sine, cosine and tangent. They share every step but the last, so generated code that needs two
// of them for one angle does the work once.

// |x| = quadrant * pi / 2 + r, with the sine and cosine of r.
template <Lanes V>
struct Angle {
  static Angle Of(V x) {
    using C = CoefficientsOf<V>;
    const V size = Abs(x);
    const V quadrant = Fma(size, 2 * std::numbers::inv_pi, FormatOf<V>::kRounder);
    const V n = quadrant - FormatOf<V>::kRounder;
    const V r = Fma(n, -C::kHalfPi[2], Fma(n, -C::kHalfPi[1], Fma(n, -C::kHalfPi[0], size)));
    const V square = r * r;
    return {size, quadrant, Fma(Polynomial(square, C::kSin), square * r, r),
            Fma(Polynomial(square, C::kCos), square, 1)};
  }

  // Bit `bit` of the quadrant, moved to the sign. Lower bits follow it.
  V QuadrantBit(int bit) const { return BitShiftLeft(quadrant, FormatOf<V>::kWidth - 1 - bit); }
  auto IsEven() const { return BitAnd(quadrant, SplatBits(size, ~uint64_t{1})) == quadrant; }
  // Three parts of pi / 2 are too few for these.
  auto IsHuge() const { return size > ByPrecision<V>(0x1p19, 0x1p40); }

  // For an angle with the sign of `sign`.
  V Tangent(V sign) const {
    const auto even = IsEven();
    const V ratio = Select(even, sine, cosine) / Select(even, cosine, sine);
    return BitXor(ratio, BitXor(QuadrantBit(0), SignOf(sign)));
  }

  V size;
  V quadrant;  // In the low bits.
  V sine;
  V cosine;
};

// sin(size + phase * pi), where `size` is a float32 of any size. Its product with each piece of
// 1 / pi is exact, and so is dropping the whole turns from that.
inline double SineOfHuge(double size, double phase) {
  constexpr double kInversePi[] = {0x1.45f306cp-2,  0x1.c9c882ap-30,  0x1.4fe13a8p-60,
                                   0x1.f47d4d0p-87, 0x1.bb81b6cp-114, 0x1.4acc9e0p-144,
                                   0x1.0e4107cp-171};
  const auto to_multiple = [](double x, double rounder) { return (x + rounder) - rounder; };
  double coarse = phase;
  double fine = size - size;  // NOLINT(misc-redundant-expression): NaN for an infinite angle
#pragma GCC unroll 8
  for (const double piece : kInversePi) {
    const double half_turns = size * piece < 0x1p53 ? size * piece : 0;
    const double rest = half_turns - to_multiple(half_turns, 0x1p53);
    const double leading = to_multiple(rest, 0x1.8p32);
    coarse += leading;
    fine += rest - leading;
  }
  const double whole = to_multiple(coarse, 0x1.8p52);
  const double r = ((coarse - whole) + fine) * std::numbers::pi;
  double series = 1;
#pragma GCC unroll 8
  for (int k = 12; k > 0; k -= 2) series = 1 - r * r * (1.0 / (k * (k + 1))) * series;
  return (whole == to_multiple(whole, 0x1.8p53) ? r : -r) * series;
}

// Each is for the lanes in which Angle::IsHuge.
template <typename T>
struct HugeAngles {
  static constexpr auto kSin = +[](T x, T /*unused*/) { return std::sin(x); };
  static constexpr auto kCos = +[](T x, T /*unused*/) { return std::cos(x); };
  static constexpr auto kTan = +[](T x, T /*unused*/) { return std::tan(x); };
};

template <>
struct HugeAngles<float> {
  static double Sine(double x) { return SineOfHuge(std::abs(x), x < 0 ? 1 : 0); }
  static double Cosine(double x) { return SineOfHuge(std::abs(x), 0.5); }
  static float Sin(float x, float /*unused*/) { return static_cast<float>(Sine(x)); }
  static float Cos(float x, float /*unused*/) { return static_cast<float>(Cosine(x)); }
  static float Tan(float x, float /*unused*/) { return static_cast<float>(Sine(x) / Cosine(x)); }

  static constexpr BranchFree<float, Sin> kSin{};
  static constexpr BranchFree<float, Cos> kCos{};
  static constexpr BranchFree<float, Tan> kTan{};
};

template <Lanes V>
inline V Sin(V x) {
  const auto angle = Angle<V>::Of(x);
  const V sign = SignOf(BitXor(angle.QuadrantBit(1), x));
  const V result = BitXor(Select(angle.IsEven(), angle.sine, angle.cosine), sign);
  return Patch(angle.IsHuge(), result, HugeAngles<ScalarOf<V>>::kSin, x, x);
}

template <Lanes V>
inline V Cos(V x) {
  const auto angle = Angle<V>::Of(x);
  const V sign = SignOf(angle.QuadrantBit(1));
  const V result = BitXor(Select(angle.IsEven(), angle.cosine, Neg(angle.sine)), sign);
  return Patch(angle.IsHuge(), result, HugeAngles<ScalarOf<V>>::kCos, x, x);
}

template <Lanes V>
inline V Tan(V x) {
  const auto angle = Angle<V>::Of(x);
  return Patch(angle.IsHuge(), angle.Tangent(x), HugeAngles<ScalarOf<V>>::kTan, x, x);
}
