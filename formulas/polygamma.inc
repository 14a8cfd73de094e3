// The derivatives of digamma.

template <typename T>
T SlowPolygamma(T n, T x) {
  using Format = FloatFormat<T>;
  if (!(n >= 0) || n != std::floor(n) || !(x > -Format::kInfinity)) return Format::kNan;
  const long double s = n + 1.0L;
  const long double sign = std::fmod(s, 2) == 0 ? 1 : -1;
  if (x <= 0 && x == std::floor(x)) {
    if (n > 0) return static_cast<T>(sign * Format::kInfinity);
    return x == 0 ? -1 / x : Format::kNan;
  }
  const long double wide = x;
  // For negative x, the sum over all integers k, less the terms that come before x.
  const long double zeta = x > 0 ? HurwitzZeta(s, wide)
                                 : HurwitzZeta(s, wide - std::floor(wide)) +
                                       sign * HurwitzZeta(s, std::ceil(wide) - wide) -
                                       sign * HurwitzZeta(s, 1 - wide);
  return static_cast<T>(sign * std::tgamma(s) * zeta);
}

// x + k for any two sizes, if both are positive.
template <Lanes V>
inline Wide<V> WideSum(V x, int k) {
  return Wide<V>::Sum(AtLeast(x, k), AtMost(x, k));
}

// x^-s for s >= 1, rounded about once.
template <Lanes V>
inline V InversePower(Wide<V> x, int s) {
  const V inverse = 1 / x.high;
  const V error = Fma(inverse, x.low, Fma(inverse, x.high, -1));
  const Wide<V> base{inverse, Neg(error) * inverse};
  Wide<V> power = base;
  for (unsigned bit = std::bit_floor(static_cast<unsigned>(s)) / 2; bit > 0; bit /= 2) {
    power = WideProduct(power, power);
    if ((s & bit) != 0) power = WideProduct(power, base);
  }
  return power.high + power.low;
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
  const V pole = InversePower(WideProduct(Wide<V>{f, Splat(x, 0)}, Sinc(f)), 2);
  const V result = Select(negative, pole - sum, sum);
  return Patch(!(result < FormatOf<V>::kInfinity), result, &SlowPolygamma<ScalarOf<V>>, Splat(x, 1),
               x);
}

// Up to here, factorials are exact in float64.
inline constexpr int kHighestVectorOrder = 20;

// As HurwitzZeta, for an order from 2 to kHighestVectorOrder.
template <Lanes V>
inline V PolygammaOfOrder(int n, V x) {
  using Format = FormatOf<V>;
  using T = ScalarOf<V>;
  constexpr int kTerms = sizeof(T) == sizeof(float) ? 4 : 12;
  V sum = Splat(x, 0);
  for (int k = kTerms - 1; k >= 0; --k) sum = sum + InversePower(WideSum(x, k), n + 1);

  double lower_factorial = 1;
  for (int k = 2; k < n; ++k) lower_factorial *= k;
  const double factorial = lower_factorial * n;
  std::array<T, kEulerMaclaurin.size()> corrections;
  double rising = factorial * (n + 1);
  for (int j = 0; j < std::ssize(corrections); ++j) {
    corrections[j] = static_cast<T>(static_cast<double>(kEulerMaclaurin[j]) * rising);
    rising *= (n + 2 * j + 2) * (n + 2 * j + 3);
  }
  const Wide<V> y = WideSum(x, kTerms);
  const V inverse = 1 / y.high;
  const V series = Fma(Polynomial(inverse * inverse, corrections), inverse, factorial / 2);
  const V tail = Fma(y.high, lower_factorial, Fma(y.low, lower_factorial, series));
  const V size = Fma(InversePower(y, n + 1), tail, sum * factorial);
  const auto usual =
      (x > 0) & (sum > Format::kSmallestNormal * Format::kIntegral) & (size < Format::kInfinity);
  return Patch(!usual, n % 2 == 0 ? Neg(size) : size, &SlowPolygamma<T>, Splat(x, n), x);
}
