// The tiles that do most of a product on AVX2. A step down the depth has only twelve multiply-adds
// there, and each further instruction slows a core that another thread shares. So these take only
// whole tiles of whole vectors, and each layout has an unrolled loop of its own. Include this after
// hwy/highway.h in a file that Highway compiles for each target.

#if defined(TAPELINE_EAGER_GEMM_WHOLE_TILES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TAPELINE_EAGER_GEMM_WHOLE_TILES_INL_H_
#undef TAPELINE_EAGER_GEMM_WHOLE_TILES_INL_H_
#else
#define TAPELINE_EAGER_GEMM_WHOLE_TILES_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>

#include "eager/gemm/first_lanes-inl.h"
#include "eager/gemm/microkernels.h"
#include "eager/prefetch.h"

#if HWY_TARGET == HWY_AVX2
HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {

// A's way down the depth.
enum class Walk { kContiguous, kPacked, kStrided, kTable };

// Hides how a value was made, so that the compiler keeps it in one register and derives no others.
template <typename Integer>
HWY_INLINE Integer Opaque(Integer value) {
  asm volatile("" : "+r"(value));
  return value;
}

// Left to itself, the compiler reorders an unrolled tile and moves its sums until they spill.
HWY_INLINE __m256 MulAddInPlace(__m256 left, __m256 right, __m256 sum) {
  asm volatile("vfmadd231ps %2, %1, %0" : "+x"(sum) : "x"(left), "x"(right));
  return sum;
}
HWY_INLINE __m256d MulAddInPlace(__m256d left, __m256d right, __m256d sum) {
  asm volatile("vfmadd231pd %2, %1, %0" : "+x"(sum) : "x"(left), "x"(right));
  return sum;
}

// Computes the rows from `first` on, kRows at a time, while at least `least` are left, and returns
// the next row. With kPacks, a tile also leaves a dense copy of B in `panel`.
template <typename T, int kRows, int kVectors, Walk kWalk, bool kDenseB, bool kPacks = false>
HWY_INLINE int64_t WalkTiles(const Block<T>& block, int64_t first, int64_t least,
                             [[maybe_unused]] T* panel = nullptr) {
  const hn::ScalableTag<T> d;
  constexpr int kLanes = kLanesOf<T>;
  constexpr int kUnrolled = 4, kRowsAhead = 48;
  for (; block.rows - first >= least; first += kRows) {
    if (block.c_is_cold) PrefetchRowsOfC<kRows, kVectors * kLanes>(block, first);
    const T* a[kRows];
    const Offsets a_rows = {block.a_rows.stride, Opaque(block.a_rows.index + first)};
    TL_UNROLLED for (int i = 0; i < kRows; ++i) a[i] = Opaque(block.a + a_rows[i]);
    VectorOf<T> sums[kRows][kVectors];
    TL_UNROLLED for (int i = 0; i < kRows; ++i) {
      TL_UNROLLED for (int v = 0; v < kVectors; ++v) sums[i][v] = hn::Zero(d);
    }

    const T* b = block.b;
    const int64_t b_stride = block.b_stride;
    int64_t k = 0;
    const auto step = [&]() HWY_ATTR {
      VectorOf<T> right[kVectors];
      TL_UNROLLED for (int v = 0; v < kVectors; ++v) right[v] = hn::LoadU(d, b + v * kLanes);
      if constexpr (kPacks) {
        Prefetch<1>(b + kRowsAhead * b_stride + kVectors * kLanes - 1);
        TL_UNROLLED for (int v = 0; v < kVectors; ++v) hn::StoreU(right[v], d, panel + v * kLanes);
        panel += kVectors * kLanes;
      }
      const int64_t offset = kWalk == Walk::kTable ? block.a_depth.index[k] : k;
      TL_UNROLLED for (int i = 0; i < kRows; ++i) {
        const auto left = hn::Set(d, a[i][offset]);
        TL_UNROLLED for (int v = 0; v < kVectors; ++v) {
          sums[i][v].raw = MulAddInPlace(left.raw, right[v].raw, sums[i][v].raw);
        }
      }
      b = kDenseB ? b + kVectors * kLanes : Opaque(b + b_stride);
      k = kWalk == Walk::kStrided ? Opaque(k + block.a_depth.stride)
                                  : k + (kWalk == Walk::kPacked ? kStripWidth<T> : 1);
    };
    int64_t left = block.depth;
    for (; left % kUnrolled != 0; --left) step();
    for (; left != 0; left -= kUnrolled) {
      TL_UNROLLED for (int i = 0; i < kUnrolled; ++i) step();
      k = Opaque(k);
    }

    const Offsets c_rows = {block.c_rows.stride, Opaque(block.c_rows.index + first)};
    T* const c = block.c;
    const auto store = [&](const auto& finish) HWY_ATTR {
      TL_UNROLLED for (int i = 0; i < kRows; ++i) {
        T* const row = Opaque(c + c_rows[i]);
        TL_UNROLLED for (int v = 0; v < kVectors; ++v) {
          hn::StoreU(finish(sums[i][v], row + v * kLanes), d, row + v * kLanes);
        }
      }
    };
    if (block.accumulate) {
      store([d, sign = hn::Set(d, block.sign)](VectorOf<T> sum, const T* old)
                HWY_ATTR { return hn::MulAdd(sum, sign, hn::LoadU(d, old)); });
    } else {
      store([](VectorOf<T> sum, const T* /*old*/) HWY_ATTR { return sum; });
    }
  }
  return first;
}

template <typename T, int kVectors, Walk kWalk, bool kDenseB>
HWY_NOINLINE HWY_FLATTEN int64_t WalkWholeTiles(const Block<T>& block) {
  if constexpr (kVectors == 1) {
    return WalkTiles<T, 8, 1, kWalk, kDenseB>(block, 0, 8);
  } else {
    // Two rows alone would wait for their sums, so the last eight are two tiles of four.
    const int64_t next = WalkTiles<T, 6, 2, kWalk, kDenseB>(block, 0, block.rows % 6 == 2 ? 9 : 6);
    if (block.rows - next == 5) return next;
    return WalkTiles<T, 4, 2, kWalk, kDenseB>(block, next, 4);
  }
}

// Computes the first tile while it packs B, and returns what is left to do.
template <typename T>
HWY_NOINLINE HWY_FLATTEN Block<T> PackInFirstTile(Block<T> block, T* panel) {
  const int64_t next =
      WalkTiles<T, 6, 2, Walk::kContiguous, false, true>(block, 0, block.rows, panel);
  block.rows -= next;
  block.a_rows.index += next;
  block.c_rows.index += next;
  block.b = panel;
  block.b_stride = block.columns;
  return block;
}

// Computes the whole tiles of a panel of whole vectors, and returns the next row.
template <typename T, int kVectors, bool kDenseB>
int64_t MultiplyWholeTiles(const Block<T>& block) {
  const int64_t stride = block.a_depth.stride;
  if (block.a_depth.index != kConsecutive.data()) {
    return stride == 1 ? WalkWholeTiles<T, kVectors, Walk::kTable, kDenseB>(block) : 0;
  }
  if (stride == 1) return WalkWholeTiles<T, kVectors, Walk::kContiguous, kDenseB>(block);
  if (kDenseB && stride == kStripWidth<T>) {
    return WalkWholeTiles<T, kVectors, Walk::kPacked, true>(block);
  }
  return WalkWholeTiles<T, kVectors, Walk::kStrided, kDenseB>(block);
}

}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
