// Sorting a few vectors of unsigned integers in registers, by a bitonic network. Include this after
// hwy/highway.h in a file that Highway compiles for each target.

#if defined(TAPELINE_EAGER_AXES_SORTING_NETWORK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TAPELINE_EAGER_AXES_SORTING_NETWORK_INL_H_
#undef TAPELINE_EAGER_AXES_SORTING_NETWORK_INL_H_
#else
#define TAPELINE_EAGER_AXES_SORTING_NETWORK_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "eager/gemm/first_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {

// Places are numbered down the vectors first, and then across the lanes, so that most steps compare
// whole vectors and need no shuffle.
template <typename Word, int kVectors, typename = std::make_integer_sequence<int, kLanesOf<Word>>>
class Network;

template <typename Word, int kVectors, int... kLane>
class Network<Word, kVectors, std::integer_sequence<int, kLane...>> {
 public:
  // `n` fills more than half of the vectors. `to` may be `from`.
  static HWY_NOINLINE void Sort(const Word* from, Word* to, int64_t n) {
    const hn::ScalableTag<Word> d;
    Vector v[kVectors];
    TL_UNROLLED for (int i = 0; i < kVectors; ++i) {
      const int first = i * kLanes;
      const int64_t count = i < kVectors / 2 ? kLanes : std::min<int64_t>(n - first, kLanes);
      auto lanes = hn::Set(d, std::numeric_limits<Word>::max());
      if (count > 0) {
        lanes =
            hn::IfThenElse(hn::FirstN(d, count), FirstLanes<Word>(count).Load(from + first), lanes);
      }
      v[i] = __builtin_bit_cast(Vector, lanes);
    }
    SortRuns<kVectors * kLanes>(v);
    TL_UNROLLED for (int round = 1; round < kVectors; round *= 2) Interleave(v);
    TL_UNROLLED for (int i = 0; i < kVectors; ++i) {
      const auto lanes = __builtin_bit_cast(VectorOf<Word>, v[i]);
      if (i < kVectors / 2) {
        hn::StoreU(lanes, d, to + i * kLanes);
      } else if (i * kLanes < n) {
        FirstLanes<Word>(n - i * kLanes).Store(lanes, to + i * kLanes);
      }
    }
  }

 private:
  static constexpr int kLanes = sizeof...(kLane);
  // The compiler's own vectors have shuffles of two sources, which Highway's lack.
  using Vector [[gnu::vector_size(sizeof(VectorOf<Word>))]] = Word;

  // Orders each pair of places whose numbers differ in these bits.
  template <unsigned kBits>
  static HWY_INLINE void Exchange(Vector* v) {
    constexpr int kDown = kBits % kVectors;
    constexpr int kAcross = kBits / kVectors;
    constexpr int kUpper = std::bit_floor(kBits) / kVectors;
    TL_UNROLLED for (int i = 0; i < kVectors; ++i) {
      if ((i ^ kDown) < i) continue;
      const Vector a = v[i];
      const Vector b = __builtin_shufflevector(v[i ^ kDown], v[i ^ kDown], (kLane ^ kAcross)...);
      const Vector low = a < b ? a : b;
      const Vector high = a < b ? b : a;
      v[i ^ kDown] = __builtin_shufflevector(
          high, low, ((kLane ^ kAcross) + ((kLane ^ kAcross) & kUpper ? kLanes : 0))...);
      v[i] = __builtin_shufflevector(low, high, (kLane + (kLane & kUpper ? kLanes : 0))...);
    }
  }

  template <int kDistance>
  static HWY_INLINE void Merge(Vector* v) {
    if constexpr (kDistance > 0) {
      Exchange<kDistance>(v);
      Merge<kDistance / 2>(v);
    }
  }

  template <int kLength>
  static HWY_INLINE void SortRuns(Vector* v) {
    if constexpr (kLength > 1) {
      SortRuns<kLength / 2>(v);
      Exchange<kLength - 1>(v);
      Merge<kLength / 4>(v);
    }
  }

  // A perfect shuffle. One for each bit of a vector's number puts the places in memory's order.
  static HWY_INLINE void Interleave(Vector* v) {
    if constexpr (kLanes > 1 && kVectors > 1) {
      Vector mixed[kVectors];
      TL_UNROLLED for (int i = 0; i < kVectors / 2; ++i) {
        const Vector a = v[i];
        const Vector b = v[i + kVectors / 2];
        mixed[2 * i] = __builtin_shufflevector(a, b, (kLane / 2 + kLane % 2 * kLanes)...);
        mixed[2 * i + 1] =
            __builtin_shufflevector(a, b, ((kLanes + kLane) / 2 + kLane % 2 * kLanes)...);
      }
      TL_UNROLLED for (int i = 0; i < kVectors; ++i) v[i] = mixed[i];
    }
  }
};

// Half of the registers.
inline constexpr int kNetworkVectors = HWY_TARGET == HWY_AVX3 ? 16 : 8;

template <typename Word>
inline constexpr int kLongestNetwork = kNetworkVectors * kLanesOf<Word>;

// Sorts at least one word, and at most kLongestNetwork.
template <int kVectors = 1, typename Word>
HWY_INLINE void SortByNetwork(const Word* from, Word* to, int64_t n) {
  if constexpr (kVectors < kNetworkVectors) {
    if (n > kVectors * kLanesOf<Word>) return SortByNetwork<2 * kVectors>(from, to, n);
  }
  Network<Word, kVectors>::Sort(from, to, n);
}

}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
