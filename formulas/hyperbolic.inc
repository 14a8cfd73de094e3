// Hyperbolic functions and their inverses, arranged so that nothing cancels or overflows early.

// From here on, e^-x vanishes beside e^x.
template <Lanes V>
inline constexpr auto kOneSided = ByPrecision<V>(10, 20);

template <Lanes V>
inline V Tanh(V x) {
  const V size = AtMost(Abs(x), kOneSided<V>);
  const V grown = Expm1OfModerate(size + size);
  return BitOr(grown / (grown + 2), SignOf(x));
}

// e^size / 2, which is finite for a little longer than e^size.
template <Lanes V>
inline V HalfExp(V size) {
  const ExpReduction<V> e(AtMost(size, kExpOverflow<V>));
  return Scale(e.ExpOfRest(), e.n - 1);
}

template <Lanes V>
inline V Sinh(V x) {
  const V size = Abs(x);
  const V near = Fma(Polynomial(x * x, CoefficientsOf<V>::kSinh), x * x * x, x);
  const V half = HalfExp(size);
  return Select(size < 1, near, BitOr(half - 0.25 / half, SignOf(x)));
}

template <Lanes V>
inline V Cosh(V x) {
  const V half = HalfExp(Abs(x));
  return half + 0.25 / half;
}

// log(1 + excess), or log(2 size) where the size is so large that its square may overflow.
template <Lanes V>
inline V LogOfSum(V size, V excess) {
  const auto large = size > ByPrecision<V>(0x1p24, 0x1p53);
  const V logarithm = Log1p(Select(large, size, excess));
  return Select(large, logarithm + std::numbers::ln2, logarithm);
}

template <Lanes V>
inline V Asinh(V x) {
  const V size = Abs(x);
  const V excess = Fma(size, size / (Sqrt(Fma(x, x, 1)) + 1), size);
  return BitOr(LogOfSum(size, excess), SignOf(x));
}

template <Lanes V>
inline V Acosh(V x) {
  const V above = x - 1;
  const V result = LogOfSum(x, above + Sqrt(Fma(above, above, above + above)));
  return Replace(result, x < 1, FormatOf<V>::kNan);
}

template <Lanes V>
inline V Atanh(V x) {
  const V size = Abs(x);
  const V result = Log1p((size + size) / (1 - size)) * 0.5;
  return Replace(BitOr(result, SignOf(x)), size > 1, FormatOf<V>::kNan);
}
