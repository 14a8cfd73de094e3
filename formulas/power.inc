// x^y. The exponential magnifies any error in y log(x), so that is carried as a sum of two numbers.

// log(x) for positive finite x, with about ten bits to spare.
template <Lanes V>
inline Wide<V> WideLog(V x) {
  using C = CoefficientsOf<V>;
  const auto [exponent, f] = LogReduction<V>::Of(x);
  const auto divisor = Wide<V>::Sum(Splat(x, 2), f);
  const V inverse = 1 / divisor.high;
  const V s = f * inverse;
  const V s_low = Fma(Neg(s), divisor.low, Fma(Neg(s), divisor.high, f)) * inverse;

  // 2 atanh(s) = 2s + s^3 (2/3 + s^2 P(s^2)).
  const auto square = Wide<V>::Product(s, s);
  const auto cube = Wide<V>::Product(square.high, s);
  const V series = Fma(Polynomial(square.high, C::kWideLog), square.high, C::kTwoThirds[1]);
  const auto factor = Wide<V>::Sum(Splat(x, C::kTwoThirds[0]), series);
  const auto cubic = Wide<V>::Product(cube.high, factor.high);
  const V cubic_low =
      Fma(Fma(square.low, s, cube.low), factor.high, Fma(cube.high, factor.low, cubic.low));
  const V slope = Fma(Fma(square.high, square.high, square.high), 2, 2);

  const auto rest = Wide<V>::Sum(s + s, cubic.high);
  const auto whole = Wide<V>::Product(exponent, Splat(x, C::kLn2[0]));
  const auto sum = Wide<V>::Sum(whole.high, rest.high);
  const V low = Fma(s_low, slope, cubic_low) + rest.low;
  return {sum.high, Fma(exponent, C::kLn2[1], whole.low) + sum.low + low};
}

template <Lanes V>
inline V Pow(V x, V y) {
  using Format = FormatOf<V>;
  const V size = Abs(x);
  const Wide<V> logarithm = WideLog(size);
  const auto product = Wide<V>::Product(WithLogLimits(size, logarithm.high), y);
  const auto underflows = product.high < kExpUnderflow<V>;
  ExpReduction<V> e(AtMost(AtLeast(product.high, kExpUnderflow<V>), kExpOverflow<V>));
  const auto moderate = Abs(product.high) <= -kExpUnderflow<V>;
  e.r = Select(moderate, e.r + Fma(logarithm.low, y, product.low), e.r);
  const V magnitude = Scale(Replace(e.ExpOfRest(), underflows, 0), e.n);

  const auto whole = Floor(y) == y;
  const V half = y * 0.5;
  const auto odd = whole & (Floor(half) < half);
  const V result = Select(odd, BitOr(magnitude, SignOf(x)), magnitude);
  const auto complex = (x < 0) & (x > -Format::kInfinity) & !whole;
  const auto one = (y == 0) | (x == 1) | ((size == 1) & (Abs(y) == Format::kInfinity));
  return Replace(Replace(result, complex, Format::kNan), one, 1);
}

// x^(kHalves / 2), with the corners of Pow.
template <Lanes V, int kHalves>
struct LiteralPower {
  static constexpr double kExponent = kHalves / 2.0;

  V operator()(V x) const {
    constexpr auto kInfinity = FormatOf<V>::kInfinity;
    if constexpr (kHalves == -1) {
      return 1 / LiteralPower<V, 1>()(x);
    } else if constexpr (kHalves < 0) {
      return LiteralPower<V, -kHalves>()(1 / x);
    } else if constexpr (kHalves == 1) {
      return Replace(Sqrt(x) + 0, x == -kInfinity, kInfinity);
    } else if constexpr (kHalves == 2) {
      return x;
    } else {
      return LiteralPower<V, kHalves - 2>()(x) * x;
    }
  }
};

// If x^y has a cheap form, calls `use` with a function that computes it from x, and gives true.
template <Lanes V, typename Use>
inline bool WithLiteralExponent(double y, Use use) {
  const auto offer = [&](auto power) {
    if (y == power.kExponent) use(power);
    return y == power.kExponent;
  };
  return offer(LiteralPower<V, 4>()) || offer(LiteralPower<V, 2>()) ||
         offer(LiteralPower<V, 6>()) || offer(LiteralPower<V, 1>()) ||
         offer(LiteralPower<V, -1>()) || offer(LiteralPower<V, -2>()) ||
         offer(LiteralPower<V, 8>()) || offer(LiteralPower<V, -4>());
}
