// Elementwise composites. These use only what is also an op, so V may be lanes, which gives a fused
// loop, or an expression (ops/math.h), which gives the decomposition. Differentiating the latter
// must give the right slope at every kink, so they choose a side with Select and not with Maximum.

template <typename V>
inline V Square(const V& x) {
  return x * x;
}

template <typename V>
inline V Reciprocal(const V& x) {
  return 1 / x;
}

template <typename V>
inline V Clip(const V& x, const V& low, const V& high) {
  return Minimum(Maximum(x, low), high);
}

template <typename V>
inline V LogAddExp(const V& x, const V& y) {
  const auto descending = y < x;
  const V high = Select(descending, x, y);
  const V sum = high + Log1p(Exp(Select(descending, y, x) - high));
  return Select(Abs(high) < std::numeric_limits<double>::infinity(), sum, Maximum(x, y));
}

template <typename V>
inline V Relu(const V& x) {
  return Replace(x, x <= 0, 0);
}

template <typename V>
inline V LeakyRelu(const V& x, const V& slope) {
  return Select(x > 0, x, x * slope);
}

template <typename V>
inline V Elu(const V& x, const V& alpha) {
  return Select(x > 0, x, Expm1(x) * alpha);
}

template <typename V>
inline V Softplus(const V& x) {
  const auto positive = x > 0;
  const V tail = Log1p(Exp(Select(positive, Neg(x), x)));
  return Select(positive, x + tail, tail);
}

template <typename V>
inline V Silu(const V& x) {
  return MulNoNan(x, Sigmoid(x));
}

// Erfc keeps the lower tail, which 1 + Erf would cancel.
template <typename V>
inline V NormalCdf(const V& x) {
  return Erfc(x * (-std::numbers::sqrt2 / 2)) * 0.5;
}

template <typename V>
inline V Gelu(const V& x) {
  return MulNoNan(x, NormalCdf(x));
}

// Each of the rest is a derivative times the cotangent g, at the input x or the output y.

template <typename V>
inline V AbsGrad(const V& x, const V& g) {
  return MulNoNan(Sign(x), g);
}

template <typename V>
inline V LogGrad(const V& x, const V& g) {
  return MulNoNan(1 / x, g);
}

template <typename V>
inline V SqrtGrad(const V& y, const V& g) {
  return MulNoNan(0.5 / y, g);
}

template <typename V>
inline V SinGrad(const V& x, const V& g) {
  return MulNoNan(Cos(x), g);
}

template <typename V>
inline V CosGrad(const V& x, const V& g) {
  return MulNoNan(Neg(Sin(x)), g);
}

template <typename V>
inline V TanhGrad(const V& y, const V& g) {
  return MulNoNan(1 - y * y, g);
}

template <typename V>
inline V SigmoidGrad(const V& y, const V& g) {
  return MulNoNan(y * (1 - y), g);
}

template <typename V>
inline V ReluGrad(const V& y, const V& g) {
  return Replace(g, y <= 0, 0);
}

template <typename V>
inline V LeakyReluGrad(const V& x, const V& g, const V& slope) {
  return Select(x > 0, g, MulNoNan(slope, g));
}

template <typename V>
inline V EluGrad(const V& x, const V& g, const V& alpha) {
  return Select(x > 0, g, MulNoNan(Exp(x) * alpha, g));
}

template <typename V>
inline V SiluGrad(const V& x, const V& g) {
  const V s = Sigmoid(x);
  return MulNoNan(s + MulNoNan(x, s * (1 - s)), g);
}

template <typename V>
inline V GeluGrad(const V& x, const V& g) {
  const V density = Exp(x * x * -0.5) * (std::numbers::inv_sqrtpi / std::numbers::sqrt2);
  return MulNoNan(NormalCdf(x) + MulNoNan(x, density), g);
}

template <typename V>
inline V DivisorGrad(const V& divisor, const V& y, const V& g) {
  return MulNoNan(Neg(y / divisor), g);
}

// The share of x in Maximum(x, other).
template <typename V>
inline V MaximumGrad(const V& x, const V& other, const V& g) {
  return Select(Equal(x, other), g * 0.5, Replace(g, x < other, 0));
}

// The share of x in LogAddExp(x, other). Equal infinities tie, as in Maximum.
template <typename V>
inline V LogAddExpGrad(const V& x, const V& other, const V& g) {
  const V lead = x - other;
  const auto finite = Abs(x) < std::numeric_limits<double>::infinity();
  return MulNoNan(Sigmoid(Select(finite, lead, Replace(lead, Equal(x, other), 0))), g);
}

// `lowered` is x^(exponent - 1).
template <typename V>
inline V PowGradFrom(const V& lowered, const V& exponent, const V& g) {
  return MulNoNan(MulNoNan(lowered, exponent), g);
}

template <typename V>
inline V PowGrad(const V& x, const V& exponent, const V& g) {
  return PowGradFrom(Pow(x, exponent - 1), exponent, g);
}
