// Logarithms.

// x = 2^exponent * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
template <Lanes V>
struct LogReduction {
  // For a positive normal number.
  static LogReduction OfNormal(V x) {
    using Format = FormatOf<V>;
    using Bits = typename Format::Bits;
    constexpr auto kLow = std::bit_cast<Bits>(std::numbers::sqrt2_v<ScalarOf<V>> / 2);
    constexpr auto kOne = std::bit_cast<Bits>(ScalarOf<V>{1});
    const V moved = BitAdd(x, SplatBits(x, kOne - kLow));
    const V biased =
        BitOr(BitShiftRight(moved, Format::kFractionBits), Splat(x, Format::kIntegral));
    const V rest = BitAdd(BitAnd(moved, SplatBits(x, Format::kFractionMask)), SplatBits(x, kLow));
    return {biased - (Format::kIntegral + Format::kBias), rest - 1};
  }

  // For any positive finite number.
  static LogReduction Of(V x) {
    using Format = FormatOf<V>;
    const auto tiny = x < Format::kSmallestNormal;
    const LogReduction normal = OfNormal(Select(tiny, x * Format::kIntegral, x));
    return {Select(tiny, normal.exponent - Format::kFractionBits, normal.exponent), normal.f};
  }

  // log(1 + f) is 2 atanh(s) for s = f / (2 + f). Writing 2s as f - sf keeps the first term exact.
  V LogOfRest() const {
    const V s = f / (f + 2);
    const V square = s * s;
    return Fma(s, Fma(square, Polynomial(square, CoefficientsOf<V>::kLog), Neg(f)), f);
  }

  V exponent;
  V f;
};

// `result` where x is positive and finite, and what any logarithm gives elsewhere.
template <Lanes V>
inline V WithLogLimits(V x, V result) {
  using Format = FormatOf<V>;
  const V above = Select(x < Format::kInfinity, result, x);
  return Replace(Replace(above, x == 0, -Format::kInfinity), x < 0, Format::kNan);
}

template <Lanes V>
inline V Log(V x) {
  const auto parts = LogReduction<V>::Of(x);
  return WithLogLimits(x, Fma(parts.exponent, std::numbers::ln2, parts.LogOfRest()));
}

template <Lanes V>
inline V Log2(V x) {
  const auto parts = LogReduction<V>::Of(x);
  return WithLogLimits(x, Fma(parts.LogOfRest(), std::numbers::log2e, parts.exponent));
}

template <Lanes V>
inline V Log10(V x) {
  constexpr auto kLog10Of2 = CoefficientsOf<V>::kLog10Of2;
  const auto parts = LogReduction<V>::Of(x);
  const V rest = Fma(parts.LogOfRest(), std::numbers::log10e, parts.exponent * kLog10Of2[1]);
  return WithLogLimits(x, Fma(parts.exponent, kLog10Of2[0], rest));
}

template <Lanes V>
inline V Log1p(V x) {
  const V sum = x + 1;
  const V lost = (x - (sum - 1)) / sum;
  const auto parts = LogReduction<V>::OfNormal(sum);
  const V result = Fma(parts.exponent, std::numbers::ln2, parts.LogOfRest() + lost);
  return WithLogLimits(sum, BitOr(result, SignOf(x)));
}
