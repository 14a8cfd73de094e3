// Copies of an operand in the order in which tiles read it; microkernels.h describes them. Include
// this after hwy/highway.h in a file that Highway compiles for each target.

#if defined(TAPELINE_EAGER_GEMM_PACKING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TAPELINE_EAGER_GEMM_PACKING_INL_H_
#undef TAPELINE_EAGER_GEMM_PACKING_INL_H_
#else
#define TAPELINE_EAGER_GEMM_PACKING_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "eager/elementwise/box.h"
#include "eager/gemm/first_lanes-inl.h"
#include "eager/prefetch.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {

// A narrow tile's group fills 128 bits, which every instruction set can broadcast from memory.
template <typename T>
inline constexpr int kGroup = std::min<int>(16 / sizeof(T), kLanesOf<T>);

// Rewrites a matrix of kRows vectors column after column. Separating even lanes from odd ones
// rotates the bits of an element's index by one place, so log2(lanes) rounds put the column's
// first.
template <typename T, int kRows>
HWY_INLINE void Transpose([[maybe_unused]] VectorOf<T> (&rows)[kRows]) {
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<T> d;
  TL_UNROLLED for (int round = 1; round <= static_cast<int>(hwy::CeilLog2(kLanesOf<T>)); ++round) {
    VectorOf<T> next[kRows];
    TL_UNROLLED for (int i = 0; i < kRows / 2; ++i) {
      next[i] = hn::ConcatEven(d, rows[2 * i + 1], rows[2 * i]);
      next[kRows / 2 + i] = hn::ConcatOdd(d, rows[2 * i + 1], rows[2 * i]);
    }
    TL_UNROLLED for (int i = 0; i < kRows; ++i) rows[i] = next[i];
  }
#endif
}

#if HWY_TARGET == HWY_AVX2
// Transposes a whole square. Its loads exchange the halves of vectors, which saves slow shuffles.
template <typename T>
HWY_INLINE void TransposeSquare(const T* from, int64_t from_stride, T* to, int64_t to_stride) {
  const hn::ScalableTag<T> d;
  const hn::Half<decltype(d)> half;
  constexpr int kHalf = kLanesOf<T> / 2;
  TL_UNROLLED for (int first = 0; first < kLanesOf<T>; first += kHalf) {
    VectorOf<T> rows[kHalf];
    TL_UNROLLED for (int i = 0; i < kHalf; ++i) {
      rows[i] = hn::Combine(d, hn::LoadU(half, from + (kHalf + i) * from_stride + first),
                            hn::LoadU(half, from + i * from_stride + first));
    }
    TL_UNROLLED for (int size = 1; size < kHalf; size *= 2) {
      VectorOf<T> next[kHalf];
      TL_UNROLLED for (int i = 0; i < kHalf / 2; ++i) {
        next[2 * i] = hn::InterleaveLower(d, rows[i], rows[kHalf / 2 + i]);
        next[2 * i + 1] = hn::InterleaveUpper(d, rows[i], rows[kHalf / 2 + i]);
      }
      TL_UNROLLED for (int i = 0; i < kHalf; ++i) rows[i] = next[i];
    }
    TL_UNROLLED for (int i = 0; i < kHalf; ++i)
        hn::StoreU(rows[i], d, to + (first + i) * to_stride);
  }
}
#endif

template <typename T>
void PackTransposed(const T* from, int64_t column_stride, int64_t rows, int64_t columns, T* to,
                    int64_t to_stride) {
  constexpr int kLanes = kLanesOf<T>;
  for (int64_t j = 0; j < columns; j += kLanes) {
    const FirstLanes<T> across(columns - j);
    int64_t i = 0;
#if HWY_TARGET == HWY_AVX2
    for (; j + kLanes <= columns && i + kLanes <= rows; i += kLanes) {
      TransposeSquare(from + j * column_stride + i, column_stride, to + i * to_stride + j,
                      to_stride);
    }
#endif
    for (; i < rows; i += kLanes) {
      const FirstLanes<T> down(rows - i);
      VectorOf<T> square[kLanes];
      TL_UNROLLED for (int v = 0; v < kLanes; ++v) {
        square[v] = down.Load(from + std::min(j + v, columns - 1) * column_stride + i);
      }
      Transpose<T>(square);
      TL_UNROLLED for (int v = 0; v < kLanes; ++v) {
        if (i + v < rows) across.Store(square[v], to + (i + v) * to_stride + j);
      }
    }
  }
}

// Neither stride is 1. The source is read along the shorter one.
template <typename T>
void PackWithGaps(const T* from, int64_t row_stride, int64_t column_stride, int64_t rows,
                  int64_t columns, T* to, int64_t to_stride) {
  if (std::abs(column_stride) <= std::abs(row_stride)) {
    const RowCopier copy = ChooseRowCopier(column_stride, sizeof(T));
    for (int64_t i = 0; i < rows; ++i)
      copy(from + i * row_stride, column_stride, to + i * to_stride, columns);
    return;
  }
  const RowCopier copy = ChooseRowCopier(row_stride, sizeof(T));
  constexpr int64_t kAcross = 64 / sizeof(T), kDown = 128;
  alignas(64) T strip[kAcross * kDown];
  for (int64_t j = 0; j < columns; j += kAcross) {
    for (int64_t i = 0; i < rows; i += kDown) {
      const int64_t across = std::min(kAcross, columns - j), down = std::min(kDown, rows - i);
      for (int64_t c = 0; c < across; ++c) {
        copy(from + i * row_stride + (j + c) * column_stride, row_stride, strip + c * kDown, down);
      }
      PackTransposed(strip, kDown, down, across, to + i * to_stride + j, to_stride);
    }
  }
}

template <typename T>
void Pack(const T* from, int64_t row_stride, int64_t column_stride, int64_t rows, int64_t columns,
          T* to, int64_t to_stride) {
  const hn::ScalableTag<T> d;
  if (column_stride == 1 || columns == 1) {
    const int64_t whole = columns / kLanesOf<T> * kLanesOf<T>;
    const FirstLanes<T> tail(columns - whole);
    for (int64_t i = 0; i < rows; ++i, from += row_stride, to += to_stride) {
      for (int64_t j = 0; j < whole; j += kLanesOf<T>) {
        Prefetch<1>(from + 16 * row_stride + j);
        hn::StoreU(hn::LoadU(d, from + j), d, to + j);
      }
      if (whole == columns) continue;
      Prefetch<1>(from + 16 * row_stride + whole);
      tail.Store(tail.Load(from + whole), to + whole);
    }
  } else if (row_stride == 1 && rows * columns > 4 * kLanesOf<T>) {
    PackTransposed(from, column_stride, rows, columns, to, to_stride);
  } else if (std::min(rows, columns) >= 16) {
    PackWithGaps(from, row_stride, column_stride, rows, columns, to, to_stride);
  } else {
    for (int64_t i = 0; i < rows; ++i, from += row_stride, to += to_stride) {
      for (int64_t j = 0; j < columns; ++j) to[j] = from[j * column_stride];
    }
  }
}

template <typename T>
void PackStrips(const T* from, int64_t row_stride, int64_t rows, int64_t strips, int64_t width,
                T* to) {
  const hn::ScalableTag<T> d;
  // The source is read along its rows, which the processor foresees, a few rows at a time.
  const auto copy = [&]<int kRows>(int64_t first) HWY_ATTR {
    const T* source = from + first * row_stride;
    T* strip = to + first * width;
    for (int64_t s = 0; s < strips; ++s, source += width, strip += rows * width) {
      for (int64_t j = 0; j < width; j += kLanesOf<T>) {
        TL_UNROLLED for (int i = 0; i < kRows; ++i) {
          hn::StoreU(hn::LoadU(d, source + i * row_stride + j), d, strip + i * width + j);
        }
      }
    }
  };
  int64_t i = 0;
  for (; i + 4 <= rows; i += 4) copy.template operator()<4>(i);
  for (; i < rows; ++i) copy.template operator()<1>(i);
}

template <typename T>
void PackGroups(const T* from, int64_t row_stride, int64_t column_stride, int64_t rows,
                int64_t columns, T* to) {
  const FirstLanes<T> across(columns);
  for (int64_t i = 0; i < rows; i += kGroup<T>, to += kGroup<T> * kLanesOf<T>) {
    if (column_stride != 1) {
      Pack(from + i * row_stride, column_stride, row_stride, columns, kGroup<T>, to, kGroup<T>);
      continue;
    }
    VectorOf<T> group[kGroup<T>];
    TL_UNROLLED for (int v = 0; v < kGroup<T>; ++v) group[v] =
        across.Load(from + (i + v) * row_stride);
    Transpose<T>(group);
    TL_UNROLLED for (int v = 0; v < kGroup<T>; ++v) {
      hn::StoreU(group[v], hn::ScalableTag<T>(), to + v * kLanesOf<T>);
    }
  }
}

}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
