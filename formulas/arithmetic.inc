// Arithmetic that is simple but for its corners: NaN, signed zeros and exact remainders.

template <Lanes V>
inline V Maximum(V x, V y) {
  return Select(x == x, Max(x, y), x);  // NOLINT(misc-redundant-expression)
}

template <Lanes V>
inline V Minimum(V x, V y) {
  return Select(x == x, Min(x, y), x);  // NOLINT(misc-redundant-expression)
}

template <Lanes V>
inline V MulNoNan(V x, V y) {
  return Replace(x * y, y == 0, 0);
}

template <Lanes V>
inline V DivNoNan(V x, V y) {
  return Replace(x / y, y == 0, 0);
}

// Zeros and NaN are their own sign.
template <Lanes V>
inline V Sign(V x) {
  return Replace(Replace(x, x > 0, 1), x < 0, -1);
}

// A mask, which also tells -0 from +0 and reads the sign of NaN.
template <Lanes V>
inline auto Signbit(V x) {
  return CopySign(Splat(x, 1), x) < 0;
}

template <Lanes V>
inline V Rsqrt(V x) {
  return 1 / Sqrt(x);
}

template <Lanes V>
inline V Ceil(V x) {
  return Neg(Floor(Neg(x)));
}

template <Lanes V>
inline V Trunc(V x) {
  return BitOr(Floor(Abs(x)), SignOf(x));
}

template <typename T>
T SlowFloorMod(T x, T y) {
  const T remainder = std::fmod(x, y);
  if (remainder == 0) return std::copysign(T{0}, y);
  return (remainder < 0) == (y < 0) ? remainder : remainder + y;
}

template <typename T>
T SlowFloorDiv(T x, T y) {
  if (y == 0) return x / y;
  const T remainder = std::fmod(x, y);
  const bool borrows = remainder != 0 && (remainder < 0) != (y < 0);
  const T quotient = std::nearbyint((x - remainder) / y) - (borrows ? 1 : 0);
  return quotient == 0 ? std::copysign(T{0}, x / y) : quotient;
}

// Division that rounds down, as Python's. The rounded quotient can be one too high, which shows in
// the sign of the remainder.
template <Lanes V>
struct FloorDivision {
  FloorDivision(V x, V y) : y(y), quotient(Floor(x / y)), remainder(Fma(Neg(quotient), y, x)) {}

  auto Overshot() const { return BitXor(remainder, SignOf(y)) < 0; }
  auto Inexact() const { return (!(Abs(quotient) < FormatOf<V>::kIntegral)) | IsNan(remainder); }

  V y;
  V quotient;
  V remainder;
};

template <Lanes V>
inline V FloorDiv(V x, V y) {
  const FloorDivision<V> d(x, y);
  const V quotient = Select(d.Overshot(), d.quotient - 1, d.quotient);
  return Patch(d.Inexact(), quotient, &SlowFloorDiv<ScalarOf<V>>, x, y);
}

template <Lanes V>
inline V FloorMod(V x, V y) {
  const FloorDivision<V> d(x, y);
  const V remainder = CopySign(Select(d.Overshot(), d.remainder + y, d.remainder), y);
  return Patch(d.Inexact(), remainder, &SlowFloorMod<ScalarOf<V>>, x, y);
}

template <Lanes V>
inline V NextAfter(V x, V toward) {
  const V step = SplatBits(x, 1);
  const V sign = SignOf(x);
  const V moved = Select(Abs(x) < BitXor(toward, sign), BitAdd(x, step), BitSub(x, step));
  const V next = Select(x == 0, BitOr(step, SignOf(toward)), moved);
  return Select(IsNan(x) | IsNan(toward), x + toward, Select(x == toward, toward, next));
}

template <Lanes V>
inline V Hypot(V x, V y) {
  constexpr auto kInfinity = FormatOf<V>::kInfinity;
  constexpr auto kLarge = ByPrecision<V>(0x1p50, 0x1p450);
  constexpr auto kShift = ByPrecision<V>(0x1p90, 0x1p700);
  // Scaling by a power of 2 keeps the squares in range.
  const V larger = Max(Abs(x), Abs(y));
  const auto huge = larger > kLarge;
  const auto tiny = larger < 1 / kLarge;
  const V in = Replace(Replace(Splat(x, 1), huge, 1 / kShift), tiny, kShift);
  const V out = Replace(Replace(Splat(x, 1), huge, kShift), tiny, 1 / kShift);
  const V a = x * in;
  const V b = y * in;
  const V length = Sqrt(Fma(a, a, b * b)) * out;
  return Replace(length, (Abs(x) == kInfinity) | (Abs(y) == kInfinity), kInfinity);
}
