// The optimisers' update rules. As in composites.inc, V may be lanes or an expression. A rule takes
// the values that it updates, the gradient, and then scalars.

// An average of gradients that have become zero would otherwise settle on a subnormal number for
// good, and slow every later step.
template <typename V>
inline V FlushSubnormal(const V& x) {
  return Replace(x, Abs(x) < SmallestNormal(x), 0);
}

struct AdamRule {
  static constexpr size_t kUpdated = 3;
  static constexpr size_t kScalars = 3;

  // `step_size` and `scale` hold the bias corrections, and `decay` the learning rate.
  template <typename V>
  std::array<V, kUpdated> operator()(const V& parameter, const V& mean, const V& mean_square,
                                     const V& gradient, const V& step_size, const V& scale,
                                     const V& decay) const {
    const V m = FlushSubnormal(mean * beta1 + gradient * (1 - beta1));
    const V v = FlushSubnormal(mean_square * beta2 + gradient * gradient * (1 - beta2));
    const V step = m * step_size / (Sqrt(v) * scale + epsilon);
    return {parameter - (MulNoNan(parameter, decay) + step), m, v};
  }

  template <typename Attrs>
  static AdamRule From(const Attrs& attrs) {
    return {attrs[0].as_float(), attrs[1].as_float(), attrs[2].as_float()};
  }

  double beta1;
  double beta2;
  double epsilon;
};

struct MomentumRule {
  static constexpr size_t kUpdated = 2;
  static constexpr size_t kScalars = 1;

  template <typename V>
  std::array<V, kUpdated> operator()(const V& parameter, const V& velocity, const V& gradient,
                                     const V& learning_rate) const {
    const V g = weight_decay == 0 ? gradient : gradient + parameter * weight_decay;
    const V v = FlushSubnormal(velocity * momentum + g);
    return {parameter - (nesterov ? g + v * momentum : v) * learning_rate, v};
  }

  template <typename Attrs>
  static MomentumRule From(const Attrs& attrs) {
    return {attrs[0].as_float(), attrs[1].as_bool(), attrs[2].as_float()};
  }

  double momentum;
  bool nesterov;
  double weight_decay;
};
