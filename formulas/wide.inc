// Numbers that are carried as the sum of two, for nearly twice the precision.

template <Lanes V>
struct Wide {
  // Exact where |a| >= |b|, or a is 0.
  static Wide Sum(V a, V b) {
    const V high = a + b;
    return {high, (a - high) + b};
  }

  static Wide Product(V a, V b) {
    const V high = a * b;
    return {high, Fma(a, b, Neg(high))};
  }

  static Wide Constant(V like, long double value) {
    const auto high = static_cast<ScalarOf<V>>(value);
    return {Splat(like, high), Splat(like, static_cast<ScalarOf<V>>(value - high))};
  }

  static Wide Of(V x) { return {x, Splat(x, 0)}; }

  V Rounded() const { return high + low; }

  V high;
  V low;
};

template <Lanes V>
inline Wide<V> operator+(Wide<V> a, Wide<V> b) {
  const V high = a.high + b.high;
  const V from_b = high - a.high;
  return {high, ((a.high - (high - from_b)) + (b.high - from_b)) + (a.low + b.low)};
}

template <Lanes V>
inline Wide<V> operator-(Wide<V> a, Wide<V> b) {
  return a + Wide<V>{Neg(b.high), Neg(b.low)};
}

template <Lanes V>
inline Wide<V> operator*(Wide<V> a, Wide<V> b) {
  const auto product = Wide<V>::Product(a.high, b.high);
  return {product.high, Fma(a.high, b.low, Fma(a.low, b.high, product.low))};
}

// x + k for a positive k, and any x from -k on.
template <Lanes V>
inline Wide<V> WideSum(V x, int k) {
  return Wide<V>::Sum(AtLeast(x, k), AtMost(x, k));
}

// x^-s for s >= 1.
template <Lanes V>
inline Wide<V> InversePower(Wide<V> x, int s) {
  const V inverse = 1 / x.high;
  const V error = Fma(inverse, x.low, Fma(inverse, x.high, -1));
  const Wide<V> base{inverse, Neg(error) * inverse};
  Wide<V> power = base;
  for (unsigned bit = std::bit_floor(static_cast<unsigned>(s)) / 2; bit > 0; bit /= 2) {
    power = power * power;
    if ((s & bit) != 0) power = power * base;
  }
  return power;
}
