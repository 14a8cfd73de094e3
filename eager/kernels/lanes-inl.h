// A SIMD register as a lane type, and the formulas compiled for it. Include this after
// hwy/highway.h in a file that Highway compiles for each target, and mark the loop that uses it
// HWY_FLATTEN. For example, `formulas::Exp(Simd<float>{v}).raw` is the exponential of a vector.

#if defined(TAPELINE_EAGER_KERNELS_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TAPELINE_EAGER_KERNELS_LANES_INL_H_
#undef TAPELINE_EAGER_KERNELS_LANES_INL_H_
#else
#define TAPELINE_EAGER_KERNELS_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include "formulas/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
struct SimdMask {
  hn::Mask<hn::ScalableTag<T>> raw;
};

template <typename T>
struct Simd {
  using Scalar = T;
  using Tag = hn::ScalableTag<T>;
  using BitsTag = hn::RebindToUnsigned<Tag>;
  static constexpr int kCount = hn::MaxLanes(Tag());

  static Simd Broadcast(T value) { return {hn::Set(Tag(), value)}; }
  static Simd Load(const T* from) { return {hn::LoadU(Tag(), from)}; }
  static Simd FromBits(hn::Vec<BitsTag> bits) { return {hn::BitCast(Tag(), bits)}; }
  void Store(T* to) const { hn::StoreU(raw, Tag(), to); }
  hn::Vec<BitsTag> bits() const { return hn::BitCast(BitsTag(), raw); }

  hn::Vec<Tag> raw;
};

// clang-format off
template <typename T> Simd<T> operator+(Simd<T> a, Simd<T> b) { return {a.raw + b.raw}; }
template <typename T> Simd<T> operator-(Simd<T> a, Simd<T> b) { return {a.raw - b.raw}; }
template <typename T> Simd<T> operator*(Simd<T> a, Simd<T> b) { return {a.raw * b.raw}; }
template <typename T> Simd<T> operator/(Simd<T> a, Simd<T> b) { return {a.raw / b.raw}; }
template <typename T> SimdMask<T> operator<(Simd<T> a, Simd<T> b) { return {a.raw < b.raw}; }
template <typename T> SimdMask<T> operator<=(Simd<T> a, Simd<T> b) { return {a.raw <= b.raw}; }
template <typename T> SimdMask<T> operator==(Simd<T> a, Simd<T> b) { return {a.raw == b.raw}; }
template <typename T> SimdMask<T> operator&(SimdMask<T> a, SimdMask<T> b) { return {hn::And(a.raw, b.raw)}; }
template <typename T> SimdMask<T> operator|(SimdMask<T> a, SimdMask<T> b) { return {hn::Or(a.raw, b.raw)}; }
template <typename T> SimdMask<T> operator!(SimdMask<T> a) { return {hn::Not(a.raw)}; }
template <typename T> Simd<T> BitAnd(Simd<T> a, Simd<T> b) { return {hn::And(a.raw, b.raw)}; }
template <typename T> Simd<T> BitOr(Simd<T> a, Simd<T> b) { return {hn::Or(a.raw, b.raw)}; }
template <typename T> Simd<T> BitXor(Simd<T> a, Simd<T> b) { return {hn::Xor(a.raw, b.raw)}; }
template <typename T> Simd<T> BitAdd(Simd<T> a, Simd<T> b) { return a.FromBits(a.bits() + b.bits()); }
template <typename T> Simd<T> BitSub(Simd<T> a, Simd<T> b) { return a.FromBits(a.bits() - b.bits()); }
template <typename T> Simd<T> BitShiftLeft(Simd<T> a, int n) { return a.FromBits(hn::ShiftLeftSame(a.bits(), n)); }
template <typename T> Simd<T> BitShiftRight(Simd<T> a, int n) { return a.FromBits(hn::ShiftRightSame(a.bits(), n)); }
// clang-format on

template <typename T>
Simd<T> SplatBits(Simd<T> /*like*/, uint64_t bits) {
  return Simd<T>::Broadcast(std::bit_cast<T>(static_cast<hwy::MakeUnsigned<T>>(bits)));
}

template <typename T>
Simd<T> Select(SimdMask<T> mask, Simd<T> if_true, Simd<T> if_false) {
  return {hn::IfThenElse(mask.raw, if_true.raw, if_false.raw)};
}

template <typename T, typename Function, typename... Operands>
Simd<T> MapLanes(Function function, Simd<T> first, Operands... others) {
  const auto spill = [](Simd<T> lanes) HWY_ATTR {
    std::array<T, Simd<T>::kCount> values;
    lanes.Store(values.data());
    return values;
  };
  auto values = spill(first);
  for (int i = 0; i < Simd<T>::kCount; ++i) values[i] = function(values[i], spill(others)[i]...);
  return Simd<T>::Load(values.data());
}

// Highway's portable targets neither fuse nor keep every corner of IEEE 754.
// clang-format off
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
template <typename T> Simd<T> MulAdd(Simd<T> a, Simd<T> b, Simd<T> c) { return MapLanes([](T x, T y, T z) { return std::fma(x, y, z); }, a, b, c); }
template <typename T> Simd<T> Sqrt(Simd<T> a) { return MapLanes([](T x) { return std::sqrt(x); }, a); }
template <typename T> Simd<T> Round(Simd<T> a) { return MapLanes([](T x) { return std::nearbyint(x); }, a); }
template <typename T> Simd<T> Floor(Simd<T> a) { return MapLanes([](T x) { return std::floor(x); }, a); }
#else
template <typename T> Simd<T> MulAdd(Simd<T> a, Simd<T> b, Simd<T> c) { return {hn::MulAdd(a.raw, b.raw, c.raw)}; }
template <typename T> Simd<T> Sqrt(Simd<T> a) { return {hn::Sqrt(a.raw)}; }
template <typename T> Simd<T> Round(Simd<T> a) { return {hn::Round(a.raw)}; }
template <typename T> Simd<T> Floor(Simd<T> a) { return {hn::Floor(a.raw)}; }
#endif

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
template <typename T> Simd<T> Min(Simd<T> a, Simd<T> b) { return {hn::Min(a.raw, b.raw)}; }
template <typename T> Simd<T> Max(Simd<T> a, Simd<T> b) { return {hn::Max(a.raw, b.raw)}; }
#else
template <typename T> Simd<T> Min(Simd<T> a, Simd<T> b) { return Select(a < b, a, b); }
template <typename T> Simd<T> Max(Simd<T> a, Simd<T> b) { return Select(b < a, a, b); }
#endif

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
template <typename T> bool ScalesInHardware(Simd<T> /*like*/) { return true; }
inline Simd<float> Scale(Simd<float> x, Simd<float> n) { return {{_mm512_scalef_ps(x.raw.raw, n.raw.raw)}}; }
inline Simd<double> Scale(Simd<double> x, Simd<double> n) { return {{_mm512_scalef_pd(x.raw.raw, n.raw.raw)}}; }
#endif
// clang-format on

template <typename T>
HWY_NOINLINE void PatchInMemory(const T* rare, T* result, T (*slow)(T, T), const T* x, const T* y) {
  for (int i = 0; i < Simd<T>::kCount; ++i) {
    if (rare[i] != 0) result[i] = slow(x[i], y[i]);
  }
}

template <typename T>
Simd<T> Patch(SimdMask<T> rare, Simd<T> result, T (*slow)(T, T), Simd<T> x, Simd<T> y) {
  if (HWY_LIKELY(hn::AllFalse(typename Simd<T>::Tag(), rare.raw))) return result;
  T spilled[4][Simd<T>::kCount];
  Select(rare, Simd<T>::Broadcast(1), Simd<T>::Broadcast(0)).Store(spilled[0]);
  result.Store(spilled[1]);
  x.Store(spilled[2]);
  y.Store(spilled[3]);
  PatchInMemory(spilled[0], spilled[1], slow, spilled[2], spilled[3]);
  return Simd<T>::Load(spilled[1]);
}

template <typename T, T (*kSlow)(T, T)>
HWY_NOINLINE HWY_FLATTEN void MapInMemory(T* HWY_RESTRICT x, const T* HWY_RESTRICT y) {
  for (int i = 0; i < Simd<T>::kCount; ++i) x[i] = kSlow(x[i], y[i]);
}

template <typename T, T (*kSlow)(T, T)>
Simd<T> Patch(SimdMask<T> rare, Simd<T> result, BranchFree<T, kSlow> /*slow*/, Simd<T> x,
              Simd<T> y) {
  if (HWY_LIKELY(hn::AllFalse(typename Simd<T>::Tag(), rare.raw))) return result;
  T spilled[2][Simd<T>::kCount];
  x.Store(spilled[0]);
  y.Store(spilled[1]);
  MapInMemory<T, kSlow>(spilled[0], spilled[1]);
  return Select(rare, Simd<T>::Load(spilled[0]), result);
}

namespace formulas {
#include "formulas/all.inc"
}  // namespace formulas

}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
