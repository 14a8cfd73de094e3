// The reduction loops for floats that are contiguous along the reduced axis, or across it.

#include <algorithm>

#include "eager/axes/reduce.h"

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
  // Wide rows are read a few at a time, which the prefetchers can follow. Narrow ones are read to
  // the bottom, with the total in a register.
  const int64_t band = count * sizeof(T) > 256 ? kRows : length;
  for (int64_t top = 0; top < length; top += band) {
    const int64_t bottom = std::min(length, top + band);
    ForEachVector<T>(count, [&](auto cursor) HWY_ATTR {
      Simd<T> total = top == 0 ? Op::template Identity<T>() : cursor.Load(out);
      int64_t j = top;
      for (; j + kRows <= bottom; j += kRows) {
        total = Op::Apply(total, CombineRows<Op, kRows>(cursor, x + j * stride, stride));
      }
      for (; j < bottom; ++j) total = Op::Apply(total, cursor.Load(x + j * stride));
      cursor.Store(total, out);
    });
  }
}

template <Combiner kCombiner, typename T>
HWY_FLATTEN void ReduceVectors(const ReduceBlock& block) {
  using Op = Combining<kCombiner>;
  const auto [in, results, count, step, length, stride] = block;
  const T* const x = static_cast<const T*>(in);
  T* const out = static_cast<T*>(results);
  if (step == 1) return ReduceColumns<Op>(x, count, length, stride, out);
  for (int64_t i = 0; i < count; ++i) out[i] = FirstLane(FoldRow<Op>(x + i * step, length));
}

template <typename T>
constexpr ReduceLoop kLoops[] = {
    ReduceVectors<Combiner::kSum, T>, ReduceVectors<Combiner::kProd, T>,
    ReduceVectors<Combiner::kMax, T>, ReduceVectors<Combiner::kMin, T>};

ReduceLoop FindLoop(Combiner combiner, DType dtype) {
  return (dtype == DType::kFloat64 ? kLoops<double> : kLoops<float>)[static_cast<int>(combiner)];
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
