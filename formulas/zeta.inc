// Hurwitz's zeta function, the sum of (x + k)^-s over k >= 0, by the Euler-Maclaurin formula. It is
// polygamma(s - 1, x) but for a factor. For s = 1, where the sum diverges, its finite part is
// meant.

// Enough for the difference of two numbers that agree in every bit of a double.
#if LDBL_MANT_DIG >= 113
using Quadruple = long double;
#else
using Quadruple = __float128;
#endif

// B(2j) / (2j)! from j = 1, where B are the Bernoulli numbers.
template <typename T>
inline constexpr auto kEulerMaclaurin = [] {
  constexpr int64_t kBernoulli[][2] = {
      {1, 6}, {-1, 30},     {1, 42},      {-1, 30},       {5, 66},       {-691, 2730},
      {7, 6}, {-3617, 510}, {43867, 798}, {-174611, 330}, {854513, 138}, {-236364091, 2730}};
  std::array<T, std::size(kBernoulli)> ratios{};
  Quadruple factorial = 1;
  for (size_t j = 0; j < ratios.size(); ++j) {
    factorial *= (2 * j + 1) * (2 * j + 2);
    ratios[j] = static_cast<T>(kBernoulli[j][0] / (kBernoulli[j][1] * factorial));
  }
  return ratios;
}();

// log((1 + s) / (1 - s)), for |s| up to 1/3.
template <typename T>
constexpr T LogOfRatio(T s) {
  T sum = 0;
  T power = 2 * s;
  for (int k = 1; sum + power != sum; k += 2, power *= s * s) sum += power / k;
  return sum;
}

// The C library has no logarithm for every T.
template <typename T>
T LogBySeries(T x) {
  constexpr T kLn2 = LogOfRatio(T{1} / 3);
  const int exponent = std::ilogb(static_cast<long double>(x) * std::numbers::sqrt2);
  const T power = std::ldexp(1.0L, exponent);
  return exponent * kLn2 + LogOfRatio((x - power) / (x + power));
}

// For a positive x, to the precision of T.
template <typename T>
constexpr T SlowZeta(int s, T x) {
  const auto power = [s](T base) {
    T product = 1;
    for (int rest = s; rest > 0; rest /= 2, base *= base) product *= rest % 2 == 0 ? 1 : base;
    return 1 / product;
  };
  T sum = 0;
  int k = 0;
  for (; k < 40 && x + k < 40 + 2 * s; ++k) sum += power(x + k);
  x += k;
  const T term = power(x);
  if (term == 0) return sum;
  sum += (s == 1 ? -LogBySeries(x) : term * x / (s - 1)) + term / 2;
  const T square = 1 / (x * x);
  T derivative = term * s / x;
  for (const T correction : kEulerMaclaurin<T>) {
    sum += correction * derivative;
    derivative *= static_cast<T>(s + 1) * (s + 2) * square;
    s += 2;
  }
  return sum;
}

// For a negative x that is not whole: the terms on either side of zero, less those beyond x. They
// cancel if s is odd.
template <typename T>
T SlowZetaOfNegative(int s, long double x) {
  const T fraction = -x - std::floor(-x);
  const T left = SlowZeta(s, fraction);
  const T right = SlowZeta(s, 1 - fraction);
  const T beyond = SlowZeta(s, 1 - T{x});
  return s % 2 == 0 ? right + left - beyond : right - left + beyond;
}

// The terms of the formula from `end` on, over end^-s and without the first, end / (s - 1).
template <size_t kTerms, Lanes V>
inline Wide<V> ZetaCorrections(int s, V end) {
  std::array<ScalarOf<V>, kTerms> corrections;
  double rising = s;
  for (int j = 0; j < std::ssize(corrections); ++j) {
    corrections[j] = static_cast<ScalarOf<V>>(kEulerMaclaurin<double>[j] * rising);
    rising *= (s + 2 * j + 1) * (s + 2 * j + 2);
  }
  const V inverse = 1 / end;
  return Wide<V>::Sum(Splat(end, 0.5), Polynomial(inverse * inverse, corrections) * inverse);
}

// zeta(s, x + shift), whose error is about a thousandth of a unit in the last place of 1. For s = 1
// that is `sum` - log(`end`).
template <Lanes V>
struct WideZeta {
  static constexpr int kSummed = 9;

  static WideZeta Of(int s, V x, int shift) {
    const auto base = [&](int k) {
      return k + shift == 0 ? Wide<V>::Of(x) : WideSum(x, k + shift);
    };
    const Wide<V> end = base(kSummed);
    Wide<V> tail = ZetaCorrections<sizeof(ScalarOf<V>) == sizeof(float) ? 5 : 12>(s, end.high);
    if (s > 1) tail = tail + end * Wide<V>::Constant(x, 1.0L / (s - 1));
    Wide<V> sum = tail * InversePower(end, s);
    for (int k = kSummed - 1; k >= 0; --k) sum = sum + InversePower(base(k), s);
    return {sum, end};
  }

  Wide<V> sum;
  Wide<V> end;
};

// pi cot(pi x), as accurate as WideZeta. It is the sum of 1 / (x + k) over all whole k. The nearest
// are added in pairs, and the rest make a power series.
template <Lanes V>
inline Wide<V> PiCotPi(V x) {
  static constexpr int kPairs = 3;
  constexpr long double kFirst = SlowZeta(2, kPairs + 1.0L);
  constexpr auto kSeries = [] {
    std::array<ScalarOf<V>, sizeof(ScalarOf<V>) == sizeof(float) ? 5 : 10> series{};
    for (int j = 0; j < std::ssize(series); ++j) {
      series[j] = static_cast<ScalarOf<V>>(-SlowZeta(2 * j + 4, kPairs + 1.0L));
    }
    return series;
  }();
  const V f = x - Round(x);
  const auto square = Wide<V>::Product(f, f);
  Wide<V> sum =
      Wide<V>::Constant(x, -kFirst) + Wide<V>::Of(Polynomial(square.high, kSeries) * square.high);
  for (int k = kPairs; k > 0; --k)
    sum = sum + InversePower(square + Wide<V>::Constant(x, -k * k), 1);
  return InversePower(Wide<V>::Of(f), 1) + sum * Wide<V>::Of(f + f);
}

template <Lanes V>
inline V NanIfUnder(Wide<V> sum, V least) {
  return Replace(sum.Rounded(), Abs(sum.Rounded()) < least, FormatOf<V>::kNan);
}

// As SlowZetaOfNegative, but NaN where too much cancels.
template <Lanes V>
inline V ZetaOfNegative(int s, V x) {
  const V size = Neg(x);
  const auto beyond = WideZeta<V>::Of(s, size, 1);
  if (s == 1) {
    const Wide<V> logarithm =
        WideLog(beyond.end.high) + Wide<V>::Of(beyond.end.low / beyond.end.high);
    return NanIfUnder(PiCotPi(x) + beyond.sum - logarithm, Splat(x, 0x1p-8));
  }
  const V fraction = size - Floor(size);
  const auto left = WideZeta<V>::Of(s, fraction, 0);
  const auto right = WideZeta<V>::Of(s, Neg(fraction), 1);
  if (s % 2 == 0) return (right.sum + left.sum - beyond.sum).Rounded();
  return NanIfUnder(right.sum - left.sum + beyond.sum, left.sum.high * 0x1p-11);
}
