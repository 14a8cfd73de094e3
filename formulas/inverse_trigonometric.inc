// Arcsine, arccosine and arctangent.

// turns * pi / 2 + angle, for 0 to 2 turns.
template <Lanes V>
inline V PlusQuarterTurns(V turns, V angle) {
  constexpr auto kHalfPi = CoefficientsOf<V>::kHalfPi;
  return Fma(turns, kHalfPi[0], Fma(turns, kHalfPi[1], angle));
}

// asin(size) up to 1/2. Beyond, where the slope grows without bound, half of acos(size).
template <Lanes V>
inline V AsinOrHalfAcos(V size) {
  const auto far = size > 0.5;
  const V square = Select(far, Fma(size, -0.5, 0.5), size * size);
  const V s = Select(far, Sqrt(square), size);
  return Fma(Polynomial(square, CoefficientsOf<V>::kAsin), square * s, s);
}

template <Lanes V>
inline V Asin(V x) {
  const V size = Abs(x);
  const V angle = AsinOrHalfAcos(size);
  return BitOr(Select(size > 0.5, PlusQuarterTurns(Splat(x, 1), angle * -2), angle), SignOf(x));
}

template <Lanes V>
inline V Acos(V x) {
  const V size = Abs(x);
  const V angle = BitOr(AsinOrHalfAcos(size), SignOf(x));
  const V turns = Replace(Replace(Splat(x, 1), x > 0.5, 0), x < -0.5, 2);
  return PlusQuarterTurns(turns, Select(size > 0.5, angle + angle, Neg(angle)));
}

// For |t| <= 1.
template <Lanes V>
inline V AtanOfSmall(V t) {
  const V square = t * t;
  return Fma(Polynomial(square, CoefficientsOf<V>::kAtan), square * t, t);
}

template <Lanes V>
inline V Atan(V x) {
  const V size = Abs(x);
  const auto steep = size > 1;
  const V angle = AtanOfSmall(Select(steep, -1 / size, size));
  return BitOr(Select(steep, PlusQuarterTurns(Splat(x, 1), angle), angle), SignOf(x));
}

template <Lanes V>
inline V Atan2(V y, V x) {
  const V rise = Abs(y);
  const V run = Abs(x);
  const auto steep = run < rise;
  const V ratio = Select(steep, Neg(run), rise) / Select(steep, rise, run);
  // Two infinities make a diagonal, and two zeros lie on the x axis.
  const V t = Select(rise == run, Sign(rise), ratio);
  const V turns = Replace(Replace(Splat(x, 0), Signbit(x), 2), steep, 1);
  return CopySign(PlusQuarterTurns(turns, BitXor(AtanOfSmall(t), SignOf(x))), y);
}
