// The reduction loops for elements that are contiguous along the reduced axis, or across it.

#include <algorithm>

#include "eager/axes/reduce.h"
#include "eager/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/axes/reduce_vector.cc"
#include <hwy/foreach_target.h>

#include "eager/axes/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

template <typename Op, int kRows, typename T, typename Cursor>
Simd<T> CombineRows(const Cursor& cursor, const T* x, int64_t stride) {
  if constexpr (kRows == 1) {
    return cursor.Load(x);
  } else {
    return Op::Apply(CombineRows<Op, kRows / 2>(cursor, x, stride),
                     CombineRows<Op, kRows / 2>(cursor, x + kRows / 2 * stride, stride));
  }
}

template <typename Op, typename T>
void ReduceColumns(const T* x, int64_t count, int64_t length, int64_t stride, T* out) {
  constexpr int kRows = 8;
  // Wide rows are read a few at a time, which the prefetchers can follow. The rest, and narrow
  // ones, are read to the bottom with the total in a register.
  const int64_t banded = count * sizeof(T) > 256 ? length - length % kRows : 0;
  if (banded < length) {
    ForEachVector<T>(count, [&](auto cursor) HWY_ATTR {
      Simd<T> total = Op::template Identity<T>();
      int64_t j = banded;
      for (; j + kRows <= length; j += kRows) {
        total = Op::Apply(total, CombineRows<Op, kRows>(cursor, x + j * stride, stride));
      }
      for (; j < length; ++j) total = Op::Apply(total, cursor.Load(x + j * stride));
      cursor.Store(total, out);
    });
  } else {
    ForEachVector<T>(count,
                     [&](auto cursor) HWY_ATTR { cursor.Store(Op::template Identity<T>(), out); });
  }
  for (int64_t j = 0; j < banded; j += kRows) {
    ForEachVector<T>(count, [&](auto cursor) HWY_ATTR {
      const Simd<T> band = CombineRows<Op, kRows>(cursor, x + j * stride, stride);
      cursor.Store(Op::Apply(cursor.Load(out), band), out);
    });
  }
}

// FoldRow for every other element. The gap after the last one may not be readable.
template <typename Op, typename T>
Simd<T> FoldAlternates(const T* x, int64_t n) {
  constexpr int64_t kLanes = kLanesOf<T>, kAhead = 2048 / sizeof(T);
  const int64_t whole = (n - 1) / kLanes * kLanes;
  const Simd<T> most = Fold<Op, T>(whole, [x](auto cursor) HWY_ATTR {
    const T* const pair = x + 2 * cursor.at;
    Prefetch<2 * kLanes * sizeof(T)>(pair + kAhead);
#if HWY_TARGET == HWY_SCALAR
    return Simd<T>::Load(pair);
#else
    const typename Simd<T>::Tag d;
    return Simd<T>{hn::OddEven(hn::DupEven(hn::LoadU(d, pair + kLanes)), hn::LoadU(d, pair))};
#endif
  });
  T rest[kLanes];
  for (int64_t i = whole; i < n; ++i) rest[i - whole] = x[2 * i];
  return Op::Apply(most, FoldRow<Op>(rest, n - whole));
}

template <Combiner kCombiner, typename T>
HWY_FLATTEN void ReduceFloats(const ReduceBlock& block) {
  using Op = Combining<kCombiner>;
  const auto [in, results, count, step, length, stride] = block;
  const T* const x = static_cast<const T*>(in);
  T* const out = static_cast<T*>(results);
  if (step == 1) return ReduceColumns<Op>(x, count, length, stride, out);
  for (int64_t i = 0; i < count; ++i) {
    const T* const row = x + i * step;
    out[i] = FirstLane(stride == 2 ? FoldAlternates<Op>(row, length) : FoldRow<Op>(row, length));
  }
}

// Integers may be combined in any order, so the compiler can vectorise these itself.
template <Combiner kCombiner, typename T>
void ReduceIntegers(const ReduceBlock& block) {
  const auto [in, results, count, step, length, stride] = block;
  const T* __restrict const x = static_cast<const T*>(in);
  T* __restrict const out = static_cast<T*>(results);
  if (step == 1) {
    std::copy_n(x, count, out);
    for (int64_t j = 1; j < length; ++j) {
      for (int64_t i = 0; i < count; ++i) out[i] = Combine<kCombiner>(out[i], x[j * stride + i]);
    }
    return;
  }
  for (int64_t i = 0; i < count; ++i) {
    T total = IdentityOf<kCombiner, T>();
    for (int64_t j = 0; j < length; ++j) total = Combine<kCombiner>(total, x[i * step + j]);
    out[i] = total;
  }
}

template <Combiner kCombiner, typename T>
struct VectorLoops {
  static void Run(const ReduceBlock& block) {
    if constexpr (std::is_floating_point_v<T>) {
      ReduceFloats<kCombiner, T>(block);
    } else {
      ReduceIntegers<kCombiner, T>(block);
    }
  }
};

ReduceLoop FindLoop(Combiner combiner, DType dtype) {
  return SelectReduceLoop<VectorLoops>(combiner, dtype);
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(FindLoop);

ReduceLoop FindVectorReduceLoop(Combiner combiner, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(FindLoop)(combiner, dtype);
}

}  // namespace tapeline
#endif
