#include "eager/linalg/leaves.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/linalg/leaves.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "eager/gemm/first_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

// The rows from `first` to the end of a column, as aligned vectors. The front one starts earlier.
template <typename T>
struct AlignedRows {
  HWY_INLINE AlignedRows(int64_t first, int64_t rows)
      : begin(first - ((first - rows) & (kLanesOf<T> - 1))),
        end(rows),
        before(hn::FirstN(hn::ScalableTag<T>(), first - begin)) {}

  int64_t begin, end;
  hn::Mask<hn::ScalableTag<T>> before;  // The front vector's lanes that are not among the rows.
};

// The earliest row, from `first` on, of the greatest magnitude. With a NaN it may be any of them.
template <typename T>
HWY_INLINE int64_t FindPivot(const T* column, int64_t first, int64_t end) {
  const hn::ScalableTag<T> d;
  const AlignedRows<T> rows(first, end);
  const auto magnitudes = [&](int64_t i) HWY_ATTR { return hn::Abs(hn::Load(d, column + i)); };
  const auto front = hn::IfThenElse(rows.before, hn::Set(d, -1), magnitudes(rows.begin));
  auto most = front;
  for (int64_t i = rows.begin + kLanesOf<T>; i < end; i += kLanesOf<T>) {
    most = hn::Max(most, magnitudes(i));
  }
  most = hn::MaxOfLanes(d, most);
  for (int64_t i = rows.begin; i < end; i += kLanesOf<T>) {
    const int64_t lane = hn::FindFirstTrue(d, (i == rows.begin ? front : magnitudes(i)) == most);
    if (lane >= 0) return std::max(first, i + lane);
  }
  return first;
}

template <typename T>
HWY_FLATTEN void Eliminate(T* columns, int64_t pitch, int64_t height, int64_t width,
                           int64_t* pivots) {
  const hn::ScalableTag<T> d;
  for (int64_t j = 0; j < width; ++j) {
    T* const column = columns + j * pitch;
    const int64_t pivot = pivots[j] = FindPivot(column, j, height);
    T row[kLeaf];
    for (int64_t k = 0; k < width; ++k) {
      row[k] = columns[k * pitch + j] =
          std::exchange(columns[k * pitch + pivot], columns[k * pitch + j]);
    }
    if (j + 1 == height) return;

    const auto divisor = hn::Set(d, row[j] != 0 ? row[j] : 1);
    const auto update = [&](int64_t i, auto choose) HWY_ATTR {
      const auto elements = hn::Load(d, column + i), multipliers = elements / divisor;
      hn::Store(choose(elements, multipliers), d, column + i);
      T* other = column + i;
      for (int64_t k = j + 1; k < width; ++k) {
        const auto old = hn::Load(d, other += pitch);
        hn::Store(choose(old, hn::NegMulAdd(multipliers, hn::Set(d, row[k]), old)), d, other);
      }
    };
    const AlignedRows<T> below(j + 1, height);
    update(below.begin,
           [&](auto old, auto next) HWY_ATTR { return hn::IfThenElse(below.before, old, next); });
    for (int64_t i = below.begin + kLanesOf<T>; i < height; i += kLanesOf<T>) {
      update(i, [](auto, auto next) HWY_ATTR { return next; });
    }
  }
}

// Solves kVectors vectors of columns side by side, so that their chains of arithmetic overlap.
template <typename T, int kVectors>
HWY_INLINE void SubstituteVectors(Strided<const T> l, bool unit_diagonal, Strided<T> x, int64_t n,
                                  int64_t columns) {
  const hn::ScalableTag<T> d;
  const FirstLanes<T> lanes(columns);
  VectorOf<T> solved[kLeaf][kVectors];
  for (int64_t i = 0; i < n; ++i) {
    VectorOf<T> rest[kVectors];
    TL_UNROLLED for (int v = 0; v < kVectors; ++v) rest[v] = lanes.Load(&x(i, 0) + v * kLanesOf<T>);
    for (int64_t k = 0; k < i; ++k) {
      const auto factor = hn::Set(d, l(i, k));
      TL_UNROLLED for (int v = 0; v < kVectors; ++v) {
        rest[v] = hn::NegMulAdd(factor, solved[k][v], rest[v]);
      }
    }
    TL_UNROLLED for (int v = 0; v < kVectors; ++v) {
      solved[i][v] = unit_diagonal ? rest[v] : rest[v] / hn::Set(d, l(i, i));
    }
  }
  // Short rows share a vector's span, and a load of one would wait for a store to another.
  for (int64_t i = 0; i < n; ++i) {
    TL_UNROLLED for (int v = 0; v < kVectors; ++v) {
      lanes.Store(solved[i][v], &x(i, 0) + v * kLanesOf<T>);
    }
  }
}

template <typename T>
HWY_FLATTEN void Substitute(Strided<const T> l, bool unit_diagonal, Strided<T> x, int64_t n,
                            int64_t columns) {
  int64_t j = 0;
  for (; columns - j >= 4 * kLanesOf<T>; j += 4 * kLanesOf<T>) {
    SubstituteVectors<T, 4>(l, unit_diagonal, x.From(0, j), n, columns - j);
  }
  for (; j < columns; j += kLanesOf<T>) {
    SubstituteVectors<T, 1>(l, unit_diagonal, x.From(0, j), n, columns - j);
  }
}

template <typename T>
constexpr Leaves<T> kLeaves = {Eliminate<T>, Substitute<T>};

const Leaves<float>* FloatLeaves() { return &kLeaves<float>; }
const Leaves<double>* DoubleLeaves() { return &kLeaves<double>; }

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(FloatLeaves);
HWY_EXPORT(DoubleLeaves);

template <>
const Leaves<float>& Leaves<float>::Get() {
  return *HWY_DYNAMIC_DISPATCH(FloatLeaves)();
}

template <>
const Leaves<double>& Leaves<double>::Get() {
  return *HWY_DYNAMIC_DISPATCH(DoubleLeaves)();
}

}  // namespace tapeline
#endif
