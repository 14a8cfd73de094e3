// The logarithm of the gamma function, and its derivative. For positive arguments, one polynomial
// serves up to 3, and one in 1 / x^2 from there on.

template <typename T>
T SlowLgamma(T x, T /*unused*/) {
  int sign = 0;  // std::lgamma writes this to a global.
  // Among the function's negative zeros, the C library can be five units off.
  if (sizeof(T) == sizeof(double) && x < -2 && x > -30)
    return static_cast<T>(::lgammal_r(x, &sign));
  return static_cast<T>(::lgamma_r(x, &sign));
}

// sin(pi f) / (pi f) for |f| <= 1/2, by its Taylor series.
template <Lanes V>
inline Wide<V> Sinc(V f) {
  constexpr auto kSeries = [] {
    constexpr long double kPi = std::numbers::pi_v<long double>;
    std::array<ScalarOf<V>, sizeof(ScalarOf<V>) == sizeof(float) ? 6 : 11> series{};
    long double term = 1;
    for (size_t k = 0; k < series.size(); ++k) {
      term *= -kPi * kPi / ((2 * k + 2) * (2 * k + 3));
      series[k] = static_cast<ScalarOf<V>>(term);
    }
    return series;
  }();
  const V square = f * f;
  return Wide<V>::Sum(Splat(f, 1), Polynomial(square, kSeries) * square);
}

// The pieces of lgamma(x), for positive x.
template <Lanes V>
struct LgammaParts {
  explicit LgammaParts(V x)
      : x(x), logarithm(WideLog(x)), middle(Middle(Select(x < 1, x - 1, x - 2))), rest(Rest()) {}

  // Factoring out the zeros keeps them exact. It is never -0.
  static V Middle(V t) {
    return Fma(Polynomial(t, CoefficientsOf<V>::kLgammaNear), Fma(t, t, t), 0);
  }

  V Rest() const {
    using C = CoefficientsOf<V>;
    const V inverse = 1 / x;
    const V series = Fma(Polynomial(inverse * inverse, C::kLgammaFar), inverse, C::kStirling[0]);
    return Fma(x - 0.5, logarithm.low, series);
  }

  // Below 1, lgamma(x) is lgamma(x + 1) - log(x).
  V Value() const {
    const V near = Select(x < 1, (middle - logarithm.high) - logarithm.low, middle);
    return Select(x < 3, near, Fma(x - 0.5, logarithm.high - 1, rest));
  }

  // lgamma(-x) is -lgamma(x) - log(x |sin(pi x)| / pi), where the terms that may cancel are added
  // first. It is not for integers.
  V Reflected() const {
    const V f = Abs(x - Round(x));
    const Wide<V> product = Wide<V>::Product(f, AtLeast(x, 1)) * Sinc(f);
    const Wide<V> other = WideLog(product.high);
    const V low = other.low + product.low / product.high;
    return Neg(Select(x < 3, (middle + other.high) + low,
                      Fma(x - 0.5, logarithm.high - 1, other.high) + (rest + low)));
  }

  V x;
  Wide<V> logarithm;
  V middle;  // lgamma(x) from 1 to 3, and lgamma(x + 1) below
  V rest;    // lgamma(x) - (x - 1/2) (logarithm.high - 1), from 3 on
};

// The same bits as Lgamma in half the time, if x is positive and finite.
template <Lanes V>
inline V LgammaOfPositive(V x) {
  return LgammaParts<V>(x).Value();
}

template <Lanes V>
inline V Lgamma(V x) {
  constexpr auto kInfinity = FormatOf<V>::kInfinity;
  const LgammaParts<V> parts(Abs(x));
  const V reflected = Replace(parts.Reflected(), x == Round(x), kInfinity);
  const auto cancels = Abs(reflected) < 0.5;
  return Patch(((x < 0) & cancels) | !(x < kInfinity), Select(x > 0, parts.Value(), reflected),
               &SlowLgamma<ScalarOf<V>>, x, x);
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
