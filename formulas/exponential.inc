// The exponential function, and those that are one step from it.

// Below the first, e^x rounds to 0. Above the second, even e^x / 2 overflows.
template <Lanes V>
inline constexpr auto kExpUnderflow = ByPrecision<V>(-104, -746);
template <Lanes V>
inline constexpr auto kExpOverflow = ByPrecision<V>(90, 711);

// x = n log(2) + r, with an integer n and |r| <= log(2) / 2.
template <Lanes V>
struct ExpReduction {
  explicit ExpReduction(V x, ScalarOf<V> rounder = FormatOf<V>::kRounder)
      : rounded(Fma(x, std::numbers::log2e, rounder)),
        n(rounded - rounder),
        r(Fma(n, -CoefficientsOf<V>::kLn2[1], Fma(n, -CoefficientsOf<V>::kLn2[0], x))) {}

  V ExpOfRest() const { return Fma(Fma(Polynomial(r, CoefficientsOf<V>::kExp), r, 1), r, 1); }
  V Expm1OfRest() const { return Fma(Polynomial(r, CoefficientsOf<V>::kExp), r * r, r); }

  V rounded;  // n plus the rounder
  V n;
  V r;
};

template <Lanes V>
inline V ExpBelowOverflow(V x) {
  const ExpReduction<V> e(AtLeast(x, kExpUnderflow<V>));
  // Scaling a zero spares masked inputs an underflow, which some processors handle in microcode.
  return Scale(Replace(e.ExpOfRest(), x < kExpUnderflow<V>, 0), e.n);
}

template <Lanes V>
inline V Exp(V x) {
  return ExpBelowOverflow(AtMost(x, kExpOverflow<V>));
}

// The bits of Exp in fewer steps, where x is at most 40, as in softmax. The power of two is raised
// until it is always a normal number, and the polynomial is lowered by as much.
template <Lanes V>
inline V ExpOfNonPositive(V x) {
  if (ScalesInHardware(x)) return ExpBelowOverflow(x);
  using Format = FormatOf<V>;
  constexpr ScalarOf<V> kLowering = 0x1p-65;
  constexpr auto kLowered = [] {
    auto c = CoefficientsOf<V>::kExp;
    for (auto& each : c) each *= kLowering;
    return c;
  }();
  // The sum that is rounded to n then ends in the power's exponent field.
  constexpr ScalarOf<V> kRounder = Format::kRounder + (Format::kBias + 65);
  const ExpReduction<V> e(AtLeast(x, kExpUnderflow<V>), kRounder);
  const V lowered = Fma(Fma(Polynomial(e.r, kLowered), e.r, kLowering), e.r, kLowering);
  return Replace(lowered, x < kExpUnderflow<V>, 0) * BitShiftLeft(e.rounded, Format::kFractionBits);
}

// e^x - 1 where e^x is far from both overflow and underflow.
template <Lanes V>
inline V Expm1OfModerate(V x) {
  const ExpReduction<V> e(x);
  const V power = PowerOfTwo(e.n);
  return Fma(power, e.Expm1OfRest(), power - 1);
}

template <Lanes V>
inline V Expm1(V x) {
  const ExpReduction<V> e(AtMost(AtLeast(x, -40), kExpOverflow<V>));
  // Past 2^64 the 1 is lost anyway, and the rest of the power may overflow by itself.
  const V n = AtMost(e.n, 64);
  const V power = PowerOfTwo(n);
  return CopySign(Fma(power, e.Expm1OfRest(), power - 1) * PowerOfTwo(e.n - n), x);
}

template <Lanes V>
inline V Sigmoid(V x) {
  const ExpReduction<V> e(AtLeast(Neg(Abs(x)), kExpUnderflow<V>));
  const V rest = Replace(e.ExpOfRest(), Abs(x) > -kExpUnderflow<V>, 0);
  // Scaling comes last, because dividing a subnormal number is slow.
  const V ratio = Replace(rest, x > 0, 1) / (Scale(rest, e.n) + 1);
  return Select(x > 0, ratio, Scale(ratio, e.n));
}
