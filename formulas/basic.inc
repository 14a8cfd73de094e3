// The vocabulary of the other formulas: constants as operands, signs, polynomials and powers of 2.

template <Lanes V>
inline V Splat(V like, ScalarOf<V> value) {
  return SplatBits(like, std::bit_cast<typename FormatOf<V>::Bits>(value));
}

// Lets an operand be either lanes or a constant.
template <Lanes V, typename Operand>
inline V AsLanes(V like, Operand operand) {
  if constexpr (Lanes<Operand>) {
    return operand;
  } else {
    return Splat(like, static_cast<ScalarOf<V>>(operand));
  }
}

// clang-format off
template <Lanes V> inline V operator+(V a, ScalarOf<V> b) { return a + Splat(a, b); }
template <Lanes V> inline V operator-(V a, ScalarOf<V> b) { return a - Splat(a, b); }
template <Lanes V> inline V operator*(V a, ScalarOf<V> b) { return a * Splat(a, b); }
template <Lanes V> inline V operator-(ScalarOf<V> a, V b) { return Splat(b, a) - b; }
template <Lanes V> inline V operator/(ScalarOf<V> a, V b) { return Splat(b, a) / b; }
template <Lanes V> inline auto operator==(V a, ScalarOf<V> b) { return a == Splat(a, b); }
template <Lanes V> inline auto operator<(V a, ScalarOf<V> b) { return a < Splat(a, b); }
template <Lanes V> inline auto operator<=(V a, ScalarOf<V> b) { return a <= Splat(a, b); }
template <Lanes V> inline auto operator>(V a, ScalarOf<V> b) { return Splat(a, b) < a; }
template <Lanes V> inline auto operator>=(V a, ScalarOf<V> b) { return Splat(a, b) <= a; }
// clang-format on

template <Lanes V, typename B, typename C>
inline V Fma(V a, B b, C c) {
  return MulAdd(a, AsLanes(a, b), AsLanes(a, c));
}

// `x`, but `value` where `mask` holds.
template <Lanes V, typename Mask>
inline V Replace(V x, Mask mask, ScalarOf<V> value) {
  return Select(mask, Splat(x, value), x);
}

// Both bounds let NaN through.
template <Lanes V>
inline V AtLeast(V x, ScalarOf<V> bound) {
  return Max(Splat(x, bound), x);
}

template <Lanes V>
inline V AtMost(V x, ScalarOf<V> bound) {
  return Min(Splat(x, bound), x);
}

template <Lanes V>
inline auto IsNan(V x) {
  return !(x == x);  // NOLINT(misc-redundant-expression)
}

template <Lanes V>
inline auto Equal(V x, V y) {
  return x == y;
}

template <Lanes V>
inline V SmallestNormal(V like) {
  return Splat(like, FormatOf<V>::kSmallestNormal);
}

// -0 where the sign bit of x is set, else +0.
template <Lanes V>
inline V SignOf(V x) {
  return BitAnd(x, SplatBits(x, FormatOf<V>::kSignMask));
}

template <Lanes V>
inline V Neg(V x) {
  return BitXor(x, SplatBits(x, FormatOf<V>::kSignMask));
}

template <Lanes V>
inline V Abs(V x) {
  return BitAnd(x, SplatBits(x, FormatOf<V>::kSignMask - 1));
}

template <Lanes V>
inline V CopySign(V magnitude, V sign) {
  return BitOr(Abs(magnitude), SignOf(sign));
}

// The sum of c[kFirst + i * kStep] * x^i, by Horner's rule.
template <size_t kFirst, size_t kStep, Lanes V, size_t kSize>
inline V Horner(V x, const std::array<ScalarOf<V>, kSize>& c) {
  if constexpr (kFirst + kStep >= kSize) {
    return Splat(x, c[kFirst]);
  } else {
    return Fma(Horner<kFirst + kStep, kStep>(x, c), x, c[kFirst]);
  }
}

// The sum of c[i] * x^i. A long one runs as two chains, to halve its latency.
template <Lanes V, size_t kSize>
inline V Polynomial(V x, const std::array<ScalarOf<V>, kSize>& c) {
  if constexpr (kSize <= 8) {
    return Horner<0, 1>(x, c);
  } else {
    const V square = x * x;
    return Fma(Fma(Horner<2, 2>(square, c), x, Horner<1, 2>(square, c)), x, c[0]);
  }
}

// 2^n, for an integer n that gives a normal number.
template <Lanes V>
inline V PowerOfTwo(V n) {
  using Format = FormatOf<V>;
  return BitShiftLeft(n + (Format::kRounder + Format::kBias), Format::kFractionBits);
}

template <Lanes V>
inline bool ScalesInHardware(V /*like*/) {
  return false;
}

// x * 2^n rounded once, for x of moderate size and an integer n up to 1.5 times the largest
// exponent in size. Two factors let the result overflow or be subnormal.
template <Lanes V>
inline V Scale(V x, V n) {
  using Format = FormatOf<V>;
  const V both = n + (Format::kRounder + 2 * Format::kBias);
  const V half = BitShiftRight(both, 1);
  return x * BitShiftLeft(half, Format::kFractionBits) *
         BitShiftLeft(BitSub(both, half), Format::kFractionBits);
}
