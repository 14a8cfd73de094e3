#include "eager/gemm/microkernels.h"

#include <algorithm>

#include "eager/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/gemm/microkernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "eager/gemm/first_lanes-inl.h"
#include "eager/gemm/packing-inl.h"
#include "eager/gemm/whole_tiles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

// A tile's sums take three quarters of the registers: 24 of 32, or 12 of 16.
constexpr int kMaxVectors = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;
static_assert(kMaxVectors * sizeof(VectorOf<float>) <= kWidestPanelBytes);
constexpr int TileRows(int vectors) { return vectors == kMaxVectors ? 6 : 8; }

template <typename T, GemmMethod kMethod>
constexpr int kMostVectors =
    kMethod == GemmMethod::kNarrowTiles ? std::min(kMaxVectors, kGroup<T>) : kMaxVectors;

// Adds up each group of neighbouring lanes of some vectors, which leaves one vector.
template <typename T, int kVectors>
HWY_INLINE VectorOf<T> AddGroups(const VectorOf<T> (&vectors)[kVectors]) {
  VectorOf<T> sums[kGroup<T>];
  TL_UNROLLED for (int v = 0; v < kGroup<T>; ++v) sums[v] = vectors[std::min(v, kVectors - 1)];
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<T> d;
  TL_UNROLLED for (int count = kGroup<T> / 2; count > 0; count /= 2) {
    TL_UNROLLED for (int v = 0; v < count; ++v) {
      sums[v] = hn::ConcatEven(d, sums[2 * v + 1], sums[2 * v]) +
                hn::ConcatOdd(d, sums[2 * v + 1], sums[2 * v]);
    }
  }
#endif
  return sums[0];
}

// Computes the rows from `first` on, kRows at a time, while at least `least` are left, and returns
// the next row. A tile that overhangs the block repeats the last row, and does not store it.
template <typename T, GemmMethod kMethod, int kRows, int kVectors, bool kRagged>
HWY_INLINE int64_t MultiplyTiles(const Block<T>& block, int64_t first, int64_t least) {
  const hn::ScalableTag<T> d;
  constexpr int kLanes = kLanesOf<T>;
  constexpr bool kNarrow = kMethod == GemmMethod::kNarrowTiles;
  constexpr int kStep = kNarrow ? kGroup<T> : 1;
  // Only a large tile has instructions to spare.
  constexpr bool kPrefetches = !kNarrow && kRows * kVectors >= 16;
  constexpr int kAhead = 8;
  const FirstLanes<T> tail(block.columns * kStep - (kVectors - 1) * kLanes);
  const auto load = [&](const T* row, int v) HWY_ATTR {
    return kRagged && v == kVectors - 1 ? tail.Load(row + v * kLanes)
                                        : hn::LoadU(d, row + v * kLanes);
  };
  const auto store = [&](const VectorOf<T>(&sums)[kVectors], T* c, bool add, T sign) HWY_ATTR {
    if constexpr (kNarrow) {
      const FirstLanes<T> columns(block.columns);
      const auto sum = AddGroups<T>(sums);
      return columns.Store(add ? hn::MulAdd(sum, hn::Set(d, sign), columns.Load(c)) : sum, c);
    }
    TL_UNROLLED for (int v = 0; v < kVectors; ++v) {
      const auto sum = add ? hn::MulAdd(sums[v], hn::Set(d, sign), load(c, v)) : sums[v];
      if (!kRagged || v < kVectors - 1) {
        hn::StoreU(sum, d, c + v * kLanes);
      } else {
        tail.Store(sum, c + v * kLanes);
      }
    }
  };

  for (; block.rows - first >= least; first += kRows) {
    const int64_t rows = block.rows - first;
    const T* a[kRows];
    VectorOf<T> sums[kRows][kVectors];
    TL_UNROLLED for (int i = 0; i < kRows; ++i) {
      a[i] = i == 0 || HWY_LIKELY(i < rows) ? block.a + block.a_rows[first + i]
                                            : a[std::max(i - 1, 0)];
      TL_UNROLLED for (int v = 0; v < kVectors; ++v) sums[i][v] = hn::Zero(d);
    }

    // The next tile's rows are fetched in turn, one for each step down the depth.
    const T* next[kAhead];
    if constexpr (kPrefetches) {
      TL_UNROLLED for (int i = 0; i < kAhead; ++i) {
        next[i] = block.a + block.a_rows[first + std::min<int64_t>(kRows + i, rows - 1)];
      }
    }

    if (kPrefetches && block.c_is_cold) PrefetchRowsOfC<kRows, kVectors * kLanes>(block, first);

    const T* b = block.b;
    const int64_t* index = block.a_depth.index;
    const int64_t* const end = index + block.depth;
    do {
      const int64_t k = *index * block.a_depth.stride;
      if constexpr (kPrefetches) {
        Prefetch<1>(next[reinterpret_cast<uintptr_t>(index) / sizeof(*index) % kAhead] + k);
      }
      VectorOf<T> right[kVectors];
      TL_UNROLLED for (int v = 0; v < kVectors; ++v) right[v] = load(b, v);
      TL_UNROLLED for (int i = 0; i < kRows; ++i) {
        const auto left = kNarrow ? hn::LoadDup128(d, a[i] + k) : hn::Set(d, a[i][k]);
        TL_UNROLLED for (int v = 0; v < kVectors; ++v) {
          sums[i][v] = hn::MulAdd(left, right[v], sums[i][v]);
        }
      }
      b += block.b_stride;
      index += kStep;
    } while (index != end);

    const Offsets c_rows = block.c_rows;
    T* const c = block.c;
    if (block.accumulate) {
      const T sign = block.sign;
      TL_UNROLLED for (int i = 0; i < kRows; ++i) {
        if (HWY_LIKELY(i < rows)) store(sums[i], c + c_rows[first + i], true, sign);
      }
    } else {
      TL_UNROLLED for (int i = 0; i < kRows; ++i) {
        if (HWY_LIKELY(i < rows)) store(sums[i], c + c_rows[first + i], false, 1);
      }
    }
  }
  return first;
}

template <typename T, GemmMethod kMethod, int kVectors, bool kRagged>
HWY_NOINLINE HWY_FLATTEN void MultiplyPanel(const Block<T>& block) {
  // The taps of a 3x3 filter on one channel: alone, the ninth would take as long as the others.
  if constexpr (kMethod == GemmMethod::kTiles && kVectors == 1) {
    if (block.rows == 9) {
      MultiplyTiles<T, kMethod, 9, kVectors, kRagged>(block, 0, 1);
      return;
    }
  }
  // A pair of rows keeps the multipliers busy only if it is wide.
  constexpr int kLeastForTallTile = kVectors > 2 ? 5 : 3;
  constexpr int kRows = TileRows(kVectors);
  int64_t next = 0;
#if HWY_TARGET == HWY_AVX2
  if constexpr (kMethod == GemmMethod::kTiles && !kRagged) {
    next = block.b_stride == kVectors * kLanesOf<T> ? MultiplyWholeTiles<T, kVectors, true>(block)
                                                    : MultiplyWholeTiles<T, kVectors, false>(block);
  }
#endif
  next = MultiplyTiles<T, kMethod, kRows, kVectors, kRagged>(block, next, kLeastForTallTile);
  MultiplyTiles<T, kMethod, 2, kVectors, kRagged>(block, next, 1);
}

template <typename T, GemmMethod kMethod, int kVectors = kMostVectors<T, kMethod>>
void Multiply(const Block<T>& block) {
  const int64_t width = block.columns * (kMethod == GemmMethod::kNarrowTiles ? kGroup<T> : 1);
  if constexpr (kVectors > 1) {
    if (width <= (kVectors - 1) * kLanesOf<T>) return Multiply<T, kMethod, kVectors - 1>(block);
  }
  if constexpr (!FirstLanes<T>::kIsFree) {
    if (width % kLanesOf<T> == 0) return MultiplyPanel<T, kMethod, kVectors, false>(block);
  }
  MultiplyPanel<T, kMethod, kVectors, true>(block);
}

#if HWY_TARGET == HWY_AVX2
template <typename T>
constexpr auto kPackAndMultiply = +[](const Block<T>& block, T* panel) HWY_ATTR {
  Multiply<T, GemmMethod::kTiles>(PackInFirstTile(block, panel));
};
#else
template <typename T>
constexpr std::nullptr_t kPackAndMultiply = nullptr;
#endif

// The dot products of kRows rows with one column, each in kChains independent sums.
template <typename T, int kRows, int kChains>
HWY_INLINE void DotTile(const Block<T>& block, int64_t first, int64_t column) {
  const hn::ScalableTag<T> d;
  constexpr int kLanes = kLanesOf<T>;
  const T* const b = block.b + column * block.b_stride;
  const T* a[kRows];
  VectorOf<T> sums[kRows][kChains];
  TL_UNROLLED for (int i = 0; i < kRows; ++i) {
    a[i] = block.a + block.a_rows[first + i];
    TL_UNROLLED for (int s = 0; s < kChains; ++s) sums[i][s] = hn::Zero(d);
  }
  int64_t k = 0;
  for (; k + kChains * kLanes <= block.depth; k += kChains * kLanes) {
    TL_UNROLLED for (int s = 0; s < kChains; ++s) {
      const auto right = hn::LoadU(d, b + k + s * kLanes);
      TL_UNROLLED for (int i = 0; i < kRows; ++i) {
        sums[i][s] = hn::MulAdd(hn::LoadU(d, a[i] + k + s * kLanes), right, sums[i][s]);
      }
    }
  }
  for (; k < block.depth; k += kLanes) {
    const FirstLanes<T> lanes(block.depth - k);
    const auto right = lanes.Load(b + k);
    TL_UNROLLED for (int i = 0; i < kRows; ++i) {
      sums[i][0] = hn::MulAdd(lanes.Load(a[i] + k), right, sums[i][0]);
    }
  }
  TL_UNROLLED for (int i = 0; i < kRows; ++i) {
    TL_UNROLLED for (int s = 1; s < kChains; ++s) sums[i][0] += sums[i][s];
    const T sum = hn::GetLane(hn::SumOfLanes(d, sums[i][0]));
    T& c = block.c[block.c_rows[first + i] + column];
    c = block.accumulate ? c + block.sign * sum : sum;
  }
}

template <typename T>
void Dots(const Block<T>& block) {
  int64_t i = 0;
  for (; i + 4 <= block.rows; i += 4) {
    for (int64_t j = 0; j < block.columns; ++j) DotTile<T, 4, 2>(block, i, j);
  }
  for (; i < block.rows; ++i) {
    for (int64_t j = 0; j < block.columns; ++j) DotTile<T, 1, 4>(block, i, j);
  }
}

template <typename T>
void SumParts(const T* first, const T* parts, int64_t count, int64_t stride, int64_t size, T* to) {
  const hn::ScalableTag<T> d;
  for (int64_t part = 0; part < count; ++part, first = to, parts += stride) {
    int64_t i = 0;
    for (; i + kLanesOf<T> <= size; i += kLanesOf<T>) {
      hn::StoreU(hn::LoadU(d, first + i) + hn::LoadU(d, parts + i), d, to + i);
    }
    for (; i < size; ++i) to[i] = first[i] + parts[i];
  }
}

template <typename T>
constexpr Microkernels<T> kMicrokernels = {
    {sizeof(T), kLanesOf<T>, kMaxVectors * kLanesOf<T>, kGroup<T>,
     kMostVectors<T, GemmMethod::kNarrowTiles> * kLanesOf<T> / kGroup<T>, HWY_TARGET == HWY_AVX2},
    {Multiply<T, GemmMethod::kTiles>, Multiply<T, GemmMethod::kNarrowTiles>, Dots<T>},
    kPackAndMultiply<T>,
    Pack<T>,
    PackStrips<T>,
    PackGroups<T>,
    SumParts<T>};

const Microkernels<float>* FloatMicrokernels() { return &kMicrokernels<float>; }
const Microkernels<double>* DoubleMicrokernels() { return &kMicrokernels<double>; }

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(FloatMicrokernels);
HWY_EXPORT(DoubleMicrokernels);

template <>
const Microkernels<float>& GetMicrokernels() {
  return *HWY_DYNAMIC_DISPATCH(FloatMicrokernels)();
}

template <>
const Microkernels<double>& GetMicrokernels() {
  return *HWY_DYNAMIC_DISPATCH(DoubleMicrokernels)();
}

}  // namespace tapeline
#endif
