#include "eager/kernels/attention_softmax.h"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/attention_softmax.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "eager/gemm/first_lanes-inl.h"
#include "eager/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

template <typename T>
HWY_FLATTEN void Exponentiate(const Strip<T>& scores, T* inverse_sums) {
  const hn::ScalableTag<T> d;
  const auto masked = hn::Set(d, -std::numeric_limits<T>::infinity());
  const auto [data, rows, columns, stride] = scores;
  for (int64_t j = 0; j < columns; j += kLanesOf<T>) {
    const FirstLanes<T> lanes(columns - j);
    T* const end = data + j + rows * stride;
    // Whether or not the maximum skips a NaN, the NaN reaches the sum.
    auto max = masked;
    for (T* p = data + j; p != end; p += stride) max = hn::Max(lanes.Load(p), max);
    max = hn::IfThenZeroElse(max == masked, max);
    auto sum = hn::Zero(d);
    for (T* p = data + j; p != end; p += stride) {
      const auto power = formulas::ExpOfNonPositive(Simd<T>{lanes.Load(p) - max}).raw;
      hn::StoreU(power, d, p);
      sum += power;
    }
    hn::StoreU(hn::IfThenZeroElse(sum == hn::Zero(d), hn::Set(d, 1) / sum), d, inverse_sums + j);
  }
}

template <typename T>
void ScaleColumns(const Strip<T>& strip, const T* factors) {
  const hn::ScalableTag<T> d;
  const auto [data, rows, columns, stride] = strip;
  for (int64_t j = 0; j < columns; j += kLanesOf<T>) {
    const FirstLanes<T> lanes(columns - j);
    const auto factor = lanes.Load(factors + j);
    for (int64_t i = j; i < rows * stride; i += stride) {
      hn::StoreU(lanes.Load(data + i) * factor, d, data + i);
    }
  }
}

template <typename T>
void Backpropagate(const Strip<T>& weights, const T* inverse_sums, T* gradient, T scale) {
  const hn::ScalableTag<T> d;
  const auto [data, rows, columns, stride] = weights;
  for (int64_t j = 0; j < columns; j += kLanesOf<T>) {
    const FirstLanes<T> lanes(columns - j);
    const auto inverse = lanes.Load(inverse_sums + j);
    auto mean = hn::Zero(d);
    for (int64_t i = j; i < rows * stride; i += stride) {
      mean += lanes.Load(data + i) * lanes.Load(gradient + i);
    }
    mean *= inverse;
    for (int64_t i = j; i < rows * stride; i += stride) {
      const auto weight = lanes.Load(data + i) * inverse;
      hn::StoreU(weight, d, data + i);
      hn::StoreU((lanes.Load(gradient + i) - mean) * weight * hn::Set(d, scale), d, gradient + i);
    }
  }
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
