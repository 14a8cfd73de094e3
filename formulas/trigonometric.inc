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

template <typename T>
T SlowSin(T x, T /*unused*/) {
  return std::sin(x);
}

template <typename T>
T SlowCos(T x, T /*unused*/) {
  return std::cos(x);
}

template <typename T>
T SlowTan(T x, T /*unused*/) {
  return std::tan(x);
}

template <Lanes V>
inline V Sin(V x) {
  const auto angle = Angle<V>::Of(x);
  const V sign = SignOf(BitXor(angle.QuadrantBit(1), x));
  const V result = BitXor(Select(angle.IsEven(), angle.sine, angle.cosine), sign);
  return Patch(angle.IsHuge(), result, &SlowSin<ScalarOf<V>>, x, x);
}

template <Lanes V>
inline V Cos(V x) {
  const auto angle = Angle<V>::Of(x);
  const V sign = SignOf(angle.QuadrantBit(1));
  const V result = BitXor(Select(angle.IsEven(), angle.cosine, Neg(angle.sine)), sign);
  return Patch(angle.IsHuge(), result, &SlowCos<ScalarOf<V>>, x, x);
}

template <Lanes V>
inline V Tan(V x) {
  const auto angle = Angle<V>::Of(x);
  return Patch(angle.IsHuge(), angle.Tangent(x), &SlowTan<ScalarOf<V>>, x, x);
}
