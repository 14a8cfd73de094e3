// Two SIMD registers as one lane type. A long formula is a chain of dependent steps, too long for
// the processor to overlap with the next vector's, so this interleaves two chains. Include it after
// hwy/highway.h in a file that Highway compiles for each target.

#if defined(TAPELINE_EAGER_ELEMENTWISE_PAIRS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TAPELINE_EAGER_ELEMENTWISE_PAIRS_INL_H_
#undef TAPELINE_EAGER_ELEMENTWISE_PAIRS_INL_H_
#else
#define TAPELINE_EAGER_ELEMENTWISE_PAIRS_INL_H_
#endif

#include <hwy/highway.h>

#include "eager/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {

// Of vectors or of masks.
template <typename Half>
struct Pair {
  using Scalar = typename Half::Scalar;

  Half low;
  Half high;
};

template <typename T>
struct Pair<SimdMask<T>> {
  SimdMask<T> low;
  SimdMask<T> high;
};

template <typename Half>
Pair<Half> Both(Half low, Half high) {
  return {low, high};
}

// clang-format off
template <typename H> auto operator+(Pair<H> a, Pair<H> b) { return Both(a.low + b.low, a.high + b.high); }
template <typename H> auto operator-(Pair<H> a, Pair<H> b) { return Both(a.low - b.low, a.high - b.high); }
template <typename H> auto operator*(Pair<H> a, Pair<H> b) { return Both(a.low * b.low, a.high * b.high); }
template <typename H> auto operator/(Pair<H> a, Pair<H> b) { return Both(a.low / b.low, a.high / b.high); }
template <typename H> auto operator<(Pair<H> a, Pair<H> b) { return Both(a.low < b.low, a.high < b.high); }
template <typename H> auto operator<=(Pair<H> a, Pair<H> b) { return Both(a.low <= b.low, a.high <= b.high); }
template <typename H> auto operator==(Pair<H> a, Pair<H> b) { return Both(a.low == b.low, a.high == b.high); }
template <typename H> auto operator&(Pair<H> a, Pair<H> b) { return Both(a.low & b.low, a.high & b.high); }
template <typename H> auto operator|(Pair<H> a, Pair<H> b) { return Both(a.low | b.low, a.high | b.high); }
template <typename H> auto operator!(Pair<H> a) { return Both(!a.low, !a.high); }
template <typename H> auto SplatBits(Pair<H> a, uint64_t bits) { return Both(SplatBits(a.low, bits), SplatBits(a.low, bits)); }
template <typename H> auto BitShiftLeft(Pair<H> a, int n) { return Both(BitShiftLeft(a.low, n), BitShiftLeft(a.high, n)); }
template <typename H> auto BitShiftRight(Pair<H> a, int n) { return Both(BitShiftRight(a.low, n), BitShiftRight(a.high, n)); }
// clang-format on

#define TL_ON_BOTH(function)                              \
  template <typename... Halves>                           \
  auto function(Pair<Halves>... x) {                      \
    return Both(function(x.low...), function(x.high...)); \
  }
TL_ON_BOTH(BitAdd)
TL_ON_BOTH(BitAnd)
TL_ON_BOTH(BitOr)
TL_ON_BOTH(BitSub)
TL_ON_BOTH(BitXor)
TL_ON_BOTH(Floor)
TL_ON_BOTH(Max)
TL_ON_BOTH(Min)
TL_ON_BOTH(MulAdd)
TL_ON_BOTH(Select)
#undef TL_ON_BOTH

template <Lanes Half>
bool ScalesInHardware(Pair<Half> like) {
  using formulas::ScalesInHardware;
  return ScalesInHardware(like.low);
}

template <Lanes Half>
Pair<Half> Scale(Pair<Half> x, Pair<Half> n) {
  using formulas::Scale;
  return {Scale(x.low, n.low), Scale(x.high, n.high)};
}

}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
