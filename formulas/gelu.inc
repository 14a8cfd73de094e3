// Gelu and its gradient. These overloads take the place of the composites on lanes: rounding
// x / sqrt(2) for Erfc would cost about x^2 units in the last place.

// The normal distribution's tail beyond a = |x| is e^(-a^2 / 2) times `ratio`.
template <Lanes V>
struct NormalTail {
  static constexpr auto kUnderflow = ByPrecision<V>(14.6, 38.8);

  explicit NormalTail(V x) : a(AtMost(Abs(x), kUnderflow)), ratio(Ratio(a)) {}

  static V Ratio(V a) {
    const V inverse = 1 / (a + 4);
    return Fma(Polynomial(Fma(a + a, inverse, -1), CoefficientsOf<V>::kNormalTail), a * inverse,
               2) *
           inverse;
  }

  V TimesExponential(V factor) const {
    const V half = a * -0.5;
    const V exponent = a * half;
    ExpReduction<V> e(exponent);
    e.r = e.r + Fma(a, half, Neg(exponent));
    return Scale(Replace(e.ExpOfRest() * factor, a == kUnderflow, 0), e.n);
  }

  V a;
  V ratio;
};

template <Lanes V>
inline V Gelu(const V& x) {
  const NormalTail<V> tail(x);
  return AtLeast(x, -0.0) - tail.TimesExponential(tail.a * tail.ratio);
}

template <Lanes V>
inline V GeluSlope(const V& x) {
  const NormalTail<V> tail(x);
  const V left = tail.TimesExponential(
      Fma(tail.a, -std::numbers::inv_sqrtpi / std::numbers::sqrt2, tail.ratio));
  return Select(x < 0, left, 1 - left);
}

template <Lanes V>
inline V GeluGrad(const V& x, const V& g) {
  return MulNoNan(GeluSlope(x), g);
}
