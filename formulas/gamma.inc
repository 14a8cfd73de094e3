// The logarithm of the gamma function, and its derivatives. For positive arguments, one
// polynomial serves up to 3, and one in 1 / x^2 from there on.

template <typename T>
T SlowLgamma(T x, T /*unused*/) {
  int sign = 0;  // std::lgamma writes this to a global.
  // Among the function's negative zeros, the C library can be five units off.
  if (sizeof(T) == sizeof(double) && x < -2 && x > -30)
    return static_cast<T>(::lgammal_r(x, &sign));
  return static_cast<T>(::lgamma_r(x, &sign));
}

// The sum of (x + k)^-s over k >= 0 for positive x, by the Euler-Maclaurin formula. For s = 1,
// where the sum diverges, its finite part: -digamma(x).
inline long double HurwitzZeta(long double s, long double x) {
  // B(2j) / (2j)!, from the Bernoulli numbers.
  constexpr std::array<long double, 7> kCorrections = {1.0L / 12,         -1.0L / 720,
                                                       1.0L / 30240,      -1.0L / 1209600,
                                                       1.0L / 47900160,   -691.0L / 1307674368000,
                                                       1.0L / 74724249600};
  long double sum = 0;
  for (int k = 0; k < 32 && x < 16 + 2 * s; ++k) {
    sum += s == 1 ? 1 / x : std::pow(x, -s);
    x += 1;
  }
  const long double term = std::pow(x, -s);
  sum += (s == 1 ? -std::log(x) : std::pow(x, 1 - s) / (s - 1)) + term / 2;
  long double derivative = term * s / x;
  for (const long double correction : kCorrections) {
    sum += correction * derivative;
    derivative *= (s + 1) * (s + 2) / (x * x);
    s += 2;
  }
  return sum;
}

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

template <Lanes V>
inline V Lgamma(V x) {
  using C = CoefficientsOf<V>;
  const Wide<V> logarithm = WideLog(x);
  // Below 1, lgamma(x) is lgamma(x + 1) - log(x). Factoring out the zeros keeps them exact.
  const auto below = x < 1;
  const V t = Select(below, x - 1, x - 2);
  const V middle = Fma(Polynomial(t, C::kLgammaNear), Fma(t, t, t), 0);  // Never -0.
  const V near = Select(below, (middle - logarithm.high) - logarithm.low, middle);

  const V inverse = 1 / x;
  const V series = Fma(Polynomial(inverse * inverse, C::kLgammaFar), inverse, C::kStirling[0]);
  const V far = Fma(x - 0.5, logarithm.high - 1, Fma(x - 0.5, logarithm.low, series));
  const auto usual = (x > 0) & (x < FormatOf<V>::kInfinity);
  return Patch(!usual, Select(x < 3, near, far), &SlowLgamma<ScalarOf<V>>, x, x);
}

template <Lanes V>
inline V DigammaOfPositive(V x) {
  using C = CoefficientsOf<V>;
  const V inverse = 1 / x;
  // Below 1, digamma(x) is digamma(x + 1) - 1 / x.
  const auto below = x < 1;
  const V t = Select(below, x - 1, x - 2);
  const V factor = Polynomial(t, C::kDigammaNear);
  const V middle = Fma(factor, t - C::kDigammaZero[0], factor * -C::kDigammaZero[1]);
  const V near = Select(below, middle - inverse, middle);
  const V series = Fma(Polynomial(inverse * inverse, C::kDigammaFar), inverse, 0.5);
  const V far = Fma(Neg(series), inverse, Log(x));
  return Select(x < 3, near, far);
}

// For negative x, digamma(1 - x) - pi cot(pi x). The integers, where that has poles, give NaN.
template <Lanes V>
inline V Digamma(V x) {
  const auto negative = x < 0;
  const V direct = DigammaOfPositive(Select(negative, 1 - x, x));
  const V fraction = x - Round(x);
  const V reflected =
      direct - std::numbers::pi / Angle<V>::Of(fraction * std::numbers::pi).Tangent(fraction);
  return Select(negative, Replace(reflected, fraction == 0, FormatOf<V>::kNan), direct);
}

// The n-th derivative of digamma. The first, which gradients need, is vectorised.
template <Lanes V>
inline V Polygamma(V n, V x) {
  const V inverse = 1 / (x + 3);
  const V square = inverse * inverse;
  V sum =
      Fma(Fma(Polynomial(square, CoefficientsOf<V>::kTrigammaFar), inverse, 0.5), square, inverse);
  for (int k = 2; k >= 0; --k) {
    const V term = 1 / (x + k);
    sum = Fma(term, term, sum);
  }
  return Patch(!((n == 1) & (x > 0)), sum, &SlowPolygamma<ScalarOf<V>>, n, x);
}
