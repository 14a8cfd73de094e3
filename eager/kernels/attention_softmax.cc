#include "eager/kernels/attention_softmax.h"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/attention_softmax.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "eager/elementwise/pairs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

template <typename T>
void Put(Simd<T> v, T* to) {
  v.Store(to);
}

template <typename T>
void Put(Pair<Simd<T>> v, T* to) {
  v.low.Store(to);
  v.high.Store(to + Simd<T>::kCount);
}

// Calls `body(column, load)` for each pair of vectors across a strip, and for one that is left.
template <typename T, typename Body>
void ForColumns(const Strip<T>& strip, Body body) {
  constexpr int kCount = Simd<T>::kCount;
  int64_t j = 0;
  for (; j + 2 * kCount <= strip.columns; j += 2 * kCount) {
    body(j, [](const T* p) HWY_ATTR { return Both(Simd<T>::Load(p), Simd<T>::Load(p + kCount)); });
  }
  if (j < strip.columns) body(j, [](const T* p) HWY_ATTR { return Simd<T>::Load(p); });
}

template <typename T>
HWY_FLATTEN void Exponentiate(const Strip<T>& scores, T* inverse_sums) {
  ForColumns(scores, [&](int64_t j, auto load) HWY_ATTR {
    const int64_t stride = scores.stride;
    T* const begin = scores.data + j;
    T* const end = begin + scores.rows * stride;
    // Whether or not the maximum skips a NaN, the NaN reaches the sum.
    auto max = load(begin);
#pragma GCC unroll 4
    for (T* p = begin; p != end; p += stride) max = Max(load(p), max);
    const auto zero = formulas::Splat(max, 0);
    max = Select(max == formulas::Splat(max, -std::numeric_limits<T>::infinity()), zero, max);
    auto sum = zero;
    for (T* p = begin; p != end; p += stride) {
      const auto power = formulas::ExpOfNonPositive(load(p) - max);
      Put(power, p);
      sum = sum + power;
    }
    Put(Select(sum == zero, zero, formulas::Splat(max, 1) / sum), inverse_sums + j);
  });
}

template <typename T>
HWY_FLATTEN void ScaleColumns(const Strip<T>& strip, const T* factors) {
  ForColumns(strip, [&](int64_t j, auto load) HWY_ATTR {
    const auto factor = load(factors + j);
    const int64_t stride = strip.stride;
    T* const end = strip.data + j + strip.rows * stride;
    for (T* p = strip.data + j; p != end; p += stride) Put(load(p) * factor, p);
  });
}

template <typename T>
HWY_FLATTEN void Backpropagate(const Strip<T>& weights, const T* inverse_sums, T* gradient,
                               T scale) {
  ForColumns(weights, [&](int64_t j, auto load) HWY_ATTR {
    T* const powers = weights.data + j;
    T* const slopes = gradient + j;
    const int64_t stride = weights.stride, end = weights.rows * stride;
    const auto inverse = load(inverse_sums + j);
    const auto factor = formulas::Splat(inverse, scale);
    auto mean = formulas::Splat(inverse, 0);
    for (int64_t i = 0; i != end; i += stride) mean = mean + load(powers + i) * load(slopes + i);
    mean = mean * inverse;
    for (int64_t i = 0; i != end; i += stride) {
      const auto weight = load(powers + i) * inverse;
      Put(weight, powers + i);
      Put((load(slopes + i) - mean) * weight * factor, slopes + i);
    }
  });
}

template <typename T>
constexpr StripKernels<T> kStripKernels = {Exponentiate<T>, ScaleColumns<T>, Backpropagate<T>};

const StripKernels<float>* FloatStripKernels() { return &kStripKernels<float>; }
const StripKernels<double>* DoubleStripKernels() { return &kStripKernels<double>; }

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(FloatStripKernels);
HWY_EXPORT(DoubleStripKernels);

template <>
const StripKernels<float>& GetStripKernels() {
  return *HWY_DYNAMIC_DISPATCH(FloatStripKernels)();
}

template <>
const StripKernels<double>& GetStripKernels() {
  return *HWY_DYNAMIC_DISPATCH(DoubleStripKernels)();
}

}  // namespace tapeline
#endif
