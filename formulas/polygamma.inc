// The derivatives of digamma, and digamma itself for negative numbers.

template <typename T>
T SlowPolygamma(T n, T x) {
  using Format = FloatFormat<T>;
  if (!(n >= 0) || n != std::floor(n) || !(x > -Format::kInfinity)) return Format::kNan;
  const bool is_odd = std::fmod(n, 2) == 1;
  const long double sign = is_odd ? 1 : -1;
  if (x <= 0 && x == std::floor(x)) {
    if (n > 0) return static_cast<T>(sign * Format::kInfinity);
    return x == 0 ? -1 / x : Format::kNan;
  }
  // The factorial has overflowed long before.
  const int s = n < 0x1p20 ? static_cast<int>(n) + 1 : 1 << 20;
  const auto zeta = x > 0    ? SlowZeta<long double>(s, x)
                    : is_odd ? SlowZetaOfNegative<long double>(s, x)
                             : static_cast<long double>(SlowZetaOfNegative<Quadruple>(s, x));
  return static_cast<T>(sign * std::tgamma(n + 1.0L) * zeta);
}

// For negative x, (pi / sin(pi x))^2 - trigamma(1 - x). The first term is six times the second or
// more, so nothing cancels.
template <Lanes V>
inline V Trigamma(V x) {
  const auto negative = x < 0;
  const V y = Select(negative, 1 - x, x);
  const V inverse = 1 / (y + 3);
  const V square = inverse * inverse;
  V sum =
      Fma(Fma(Polynomial(square, CoefficientsOf<V>::kTrigammaFar), inverse, 0.5), square, inverse);
  for (int k = 2; k >= 0; --k) {
    const V term = 1 / (y + k);
    sum = Fma(term, term, sum);
  }
  const V f = Abs(x - Round(x));
  const V pole = InversePower(Wide<V>::Of(f) * Sinc(f), 2).Rounded();
  const V result = Select(negative, pole - sum, sum);
  return Patch(!(result < FormatOf<V>::kInfinity), result, &SlowPolygamma<ScalarOf<V>>, Splat(x, 1),
               x);
}

// Up to here, factorials are exact in float64.
inline constexpr int kHighestVectorOrder = 20;

// polygamma(n, x) / zeta(n + 1, x).
inline double PolygammaFactor(int n) {
  double factor = -1;
  for (int k = 1; k <= n; ++k) factor *= -k;
  return factor;
}

// For an order from 2 to kHighestVectorOrder.
template <Lanes V>
inline V PolygammaOfPositive(int n, V x) {
  using Format = FormatOf<V>;
  constexpr int kSummed = sizeof(ScalarOf<V>) == sizeof(float) ? 4 : 12;
  const Wide<V> end = WideSum(x, kSummed);
  const Wide<V> tail = end * Wide<V>::Constant(x, 1.0L / n) + ZetaCorrections<7>(n + 1, end.high);
  V sum = Splat(x, 0);
  for (int k = kSummed - 1; k >= 0; --k) sum = sum + InversePower(WideSum(x, k), n + 1).Rounded();
  const V result =
      Fma(InversePower(end, n + 1).Rounded(), tail.Rounded(), sum) * PolygammaFactor(n);
  const auto usual = (x > 0) & (sum > Format::kSmallestNormal * Format::kIntegral) &
                     (Abs(result) < Format::kInfinity);
  return Patch(!usual, result, &SlowPolygamma<ScalarOf<V>>, Splat(x, n), x);
}

// For an order from 0 to kHighestVectorOrder.
template <Lanes V>
inline V PolygammaOfNegative(int n, V x) {
  const V result = ZetaOfNegative(n + 1, x) * PolygammaFactor(n);
  return Patch(!(Abs(result) < FormatOf<V>::kInfinity), result, &SlowPolygamma<ScalarOf<V>>,
               Splat(x, n), x);
}
