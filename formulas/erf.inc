// The error function and its complement.

template <Lanes V>
inline V Erf(V x) {
  using C = CoefficientsOf<V>;
  const V size = Abs(x);
  const V near = Fma(Polynomial(x * x, C::kErfNear), x, x);
  const ExpReduction<V> tail(Polynomial(AtMost(size, ByPrecision<V>(4, 6)) - 1, C::kLogErfc));
  const V far = Fma(tail.ExpOfRest(), Neg(PowerOfTwo(tail.n)), 1);
  return Select(size >= 1, BitOr(far, SignOf(x)), near);
}

// erfc(a) is e^(-a^2) (1 + p) / (1 + 2a), where p is small and varies slowly over all a >= 0.
template <Lanes V>
inline V Erfc(V x) {
  constexpr auto kCentre = ByPrecision<V>(2, 4);
  constexpr auto kUnderflow = ByPrecision<V>(10.1, 27.3);
  const V a = AtMost(Abs(x), kUnderflow);
  const V u = a / (a + kCentre);
  const V inverse = 1 / Fma(a, 2, 1);
  const V factor = Fma(Polynomial(Fma(u, 2, -1), CoefficientsOf<V>::kErfc), u * inverse, inverse);
  const V minus_square = Neg(a) * a;
  ExpReduction<V> e(minus_square);
  e.r = e.r - Fma(a, a, minus_square);  // What rounding the square lost.
  const V tail = Scale(Replace(Fma(factor, e.Expm1OfRest(), factor), a == kUnderflow, 0), e.n);
  return Select(x < 0, 2 - tail, tail);
}
