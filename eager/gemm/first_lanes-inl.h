// Loads and stores of the front of a vector, for the ragged end of a row. Include this after
// hwy/highway.h in a file that Highway compiles for each target.

#if defined(TAPELINE_EAGER_GEMM_FIRST_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TAPELINE_EAGER_GEMM_FIRST_LANES_INL_H_
#undef TAPELINE_EAGER_GEMM_FIRST_LANES_INL_H_
#else
#define TAPELINE_EAGER_GEMM_FIRST_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>

// An array of vectors stays in registers only if every loop over it is unrolled.
#define TL_UNROLLED _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using VectorOf = hn::Vec<hn::ScalableTag<T>>;

template <typename T>
inline constexpr int kLanesOf = hn::MaxLanes(hn::ScalableTag<T>());

// Stores fewer lanes than a vector has. On some AVX2 processors a masked store takes as long as
// ten plain ones.
template <typename D, typename T>
HWY_INLINE void StoreInPieces(D /*tag*/, [[maybe_unused]] hn::Vec<D> v, [[maybe_unused]] T* to,
                              [[maybe_unused]] int64_t count) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (constexpr int kHalf = hn::MaxLanes(D()) / 2; kHalf > 0) {
    const hn::Half<D> half;
    auto rest = hn::LowerHalf(half, v);
    if ((count & kHalf) != 0) {
      hn::StoreU(rest, half, to);
      rest = hn::UpperHalf(half, v);
    }
    StoreInPieces(half, rest, to + (count & kHalf), count);
  }
#endif
}

// The first `count` lanes, or all of them if there are fewer. Memory beyond is never touched, and
// loads as zero.
template <typename T>
class FirstLanes {
 public:
  // Whether this is as fast as an access to a whole vector.
  static constexpr bool kIsFree = HWY_TARGET == HWY_AVX3 || kLanesOf<T> == 1;

  HWY_INLINE explicit FirstLanes(int64_t count)
      : count_(std::min<int64_t>(count, kLanesOf<T>)), mask_(hn::FirstN(Tag(), count_)) {}

  HWY_INLINE VectorOf<T> Load(const T* from) const {
    if constexpr (kHasMaskedAccess) return hn::MaskedLoad(mask_, Tag(), from);
    if (kIsFree || count_ == kLanesOf<T>) return hn::LoadU(Tag(), from);
    T lanes[kLanesOf<T>];
    for (int i = 0; i < kLanesOf<T>; ++i) lanes[i] = i < count_ ? from[i] : T{0};
    return hn::LoadU(Tag(), lanes);
  }

  HWY_INLINE void Store(VectorOf<T> v, T* to) const {
    if (HWY_TARGET != HWY_AVX3 && count_ == kLanesOf<T>) return hn::StoreU(v, Tag(), to);
    if constexpr (HWY_TARGET == HWY_AVX3) return hn::BlendedStore(v, mask_, Tag(), to);
    if constexpr (HWY_TARGET == HWY_AVX2) return StoreInPieces(Tag(), v, to, count_);
    T lanes[kLanesOf<T>];
    hn::StoreU(v, Tag(), lanes);
    std::copy_n(lanes, count_, to);
  }

 private:
  using Tag = hn::ScalableTag<T>;
  static constexpr bool kHasMaskedAccess = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2;

  int64_t count_;
  hn::Mask<Tag> mask_;
};

}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
