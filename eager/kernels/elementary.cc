// Loops of the elementary and special functions.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/elementary.cc"
#include <hwy/foreach_target.h>

#include "eager/elementwise/loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

// Kept out of the loops, whose registers it would crowd.
template <typename T>
HWY_FLATTEN HWY_NOINLINE Simd<T> LgammaOfAny(Simd<T> x) {
  return formulas::Lgamma(x);
}

template <typename T>
Simd<T> Lgamma(Simd<T> x) {
  const bool is_usual = InEveryLane((Simd<T>::Broadcast(0) < x) &
                                    (x < Simd<T>::Broadcast(FloatFormat<T>::kInfinity)));
  return is_usual ? formulas::LgammaOfPositive(x) : LgammaOfAny(x);
}

template <typename T>
HWY_FLATTEN HWY_NOINLINE Simd<T> PolygammaOfPositive(int n, Simd<T> x) {
  return n == 0 ? formulas::DigammaOfPositive(x) : formulas::PolygammaOfPositive(n, x);
}

// The lanes of the other sign get a number that takes no slow path.
template <typename T>
HWY_FLATTEN HWY_NOINLINE Simd<T> PolygammaOfAny(int n, Simd<T> x) {
  const SimdMask<T> negative = x < Simd<T>::Broadcast(0);
  const Simd<T> left = formulas::Replace(x, !negative, -0.25);
  return Select(
      negative,
      n == 0 ? formulas::PolygammaOfNegative(0, left) : formulas::PolygammaOfNegative(n, left),
      PolygammaOfPositive(n, formulas::Replace(x, negative, 1)));
}

// Negative numbers take ten times as long, so they are collected into vectors of their own.
template <typename T>
bool DigammaLoop(void* out, const void* const* in, uint32_t scalars, int64_t n) {
  constexpr auto kOfPositive = [](Simd<T> x) HWY_ATTR {
    return formulas::DigammaOfPositive(formulas::Replace(x, x < Simd<T>::Broadcast(0), 1));
  };
  constexpr auto kOfNegative = [](Simd<T> x)
                                   HWY_ATTR { return formulas::PolygammaOfNegative(0, x); };
  constexpr int kChunk = 256;
  for (int64_t first = 0; first < n; first += kChunk) {
    const int count = static_cast<int>(std::min<int64_t>(kChunk, n - first));
    const T* const x = static_cast<const T*>(in[0]) + (scalars ? 0 : first);
    T* const y = static_cast<T*>(out) + first;
    T negatives[kChunk];
    int places[kChunk], found = 0;
    for (int i = 0; i < count; ++i) {
      const T value = negatives[found] = x[scalars ? 0 : i];
      places[found] = i;
      found += value < 0 ? 1 : 0;
    }
    const void* const sources[] = {x, negatives};
    kLaneLoop<T, 1, decltype(kOfPositive)>(y, sources, scalars, count);
    kLaneLoop<T, 1, decltype(kOfNegative)>(negatives, sources + 1, 0, found);
    for (int i = 0; i < found; ++i) y[places[i]] = negatives[i];
  }
  return true;
}

template <typename T>
HWY_FLATTEN HWY_NOINLINE Simd<T> PolygammaOfOneOrder(T n, Simd<T> x) {
  if (n == 1) return formulas::Trigamma(x);
  if (!(n >= 0 && n <= formulas::kHighestVectorOrder) || n != static_cast<int>(n)) {
    return MapLanes(formulas::SlowPolygamma<T>, Simd<T>::Broadcast(n), x);
  }
  const bool is_usual = InEveryLane(!(x < Simd<T>::Broadcast(0)));
  return is_usual ? PolygammaOfPositive(static_cast<int>(n), x)
                  : PolygammaOfAny(static_cast<int>(n), x);
}

// Orders seldom differ between lanes. If they do, each is computed in turn.
template <typename T>
Simd<T> Polygamma(Simd<T> n, Simd<T> x) {
  const T first = hn::GetLane(n.raw);
  if (InEveryLane(n == Simd<T>::Broadcast(first))) return PolygammaOfOneOrder(first, x);
  T orders[Simd<T>::kCount];
  n.Store(orders);
  Simd<T> result = n;  // NaN stays
  for (const T& order : orders) {
    if (std::find<const T*>(orders, &order, order) != &order) continue;
    result = Select(n == Simd<T>::Broadcast(order), PolygammaOfOneOrder(order, x), result);
  }
  return result;
}

void DefineElementary() {
  DefineLoops("Sqrt", Floats<1>([](auto x) HWY_ATTR { return Sqrt(x); }));
  DefineLoops("Rsqrt", Floats<1>(TL_FORMULA(Rsqrt)), kCostly);
  DefineLoops("Hypot", Floats<2>(TL_FORMULA(Hypot)), kCostly);
  DefineLoops("Exp", Floats<1>(TL_FORMULA(Exp)), kCostly);
  DefineLoops("Expm1", Floats<1>(TL_FORMULA(Expm1)), kCostly);
  DefineLoops("Log", Floats<1>(TL_FORMULA(Log)), kCostly);
  DefineLoops("Log1p", Floats<1>(TL_FORMULA(Log1p)), kCostly);
  DefineLoops("Log2", Floats<1>(TL_FORMULA(Log2)), kCostly);
  DefineLoops("Log10", Floats<1>(TL_FORMULA(Log10)), kCostly);
  DefineLoops("LogAddExp", Floats<2>(TL_FORMULA(LogAddExp)), kCostly);
  DefineLoops("Sin", Floats<1>(TL_FORMULA(Sin)), kCostly);
  DefineLoops("Cos", Floats<1>(TL_FORMULA(Cos)), kCostly);
  DefineLoops("Tan", Floats<1>(TL_FORMULA(Tan)), kCostly);
  DefineLoops("Asin", Floats<1>(TL_FORMULA(Asin)), kCostly);
  DefineLoops("Acos", Floats<1>(TL_FORMULA(Acos)), kCostly);
  DefineLoops("Atan", Floats<1>(TL_FORMULA(Atan)), kCostly);
  DefineLoops("Atan2", Floats<2>(TL_FORMULA(Atan2)), kCostly);
  DefineLoops("Sinh", Floats<1>(TL_FORMULA(Sinh)), kCostly);
  DefineLoops("Cosh", Floats<1>(TL_FORMULA(Cosh)), kCostly);
  DefineLoops("Tanh", Floats<1>(TL_FORMULA(Tanh)), kCostly);
  DefineLoops("Asinh", Floats<1>(TL_FORMULA(Asinh)), kCostly);
  DefineLoops("Acosh", Floats<1>(TL_FORMULA(Acosh)), kCostly);
  DefineLoops("Atanh", Floats<1>(TL_FORMULA(Atanh)), kCostly);
  DefineLoops("Erf", Floats<1>(TL_FORMULA(Erf)), kCostly);
  DefineLoops("Erfc", Floats<1>(TL_FORMULA(Erfc)), kCostly);
  DefineLoops("Lgamma", Floats<1>([](auto x) HWY_ATTR { return Lgamma(x); }), kCostly);
  DefineLoops("Digamma",
              Only({{DType::kFloat32, DigammaLoop<float>}, {DType::kFloat64, DigammaLoop<double>}}),
              kCostly);
  DefineLoops("Polygamma", Floats<2>([](auto n, auto x) HWY_ATTR { return Polygamma(n, x); }),
              kCostly);
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineElementary)
#endif
