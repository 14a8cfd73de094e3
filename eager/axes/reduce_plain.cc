// The reduction loops for any strides.

#include <algorithm>
#include <cstdlib>
#include <type_traits>

#include "eager/axes/reduce.h"

namespace tapeline {
namespace {

template <Combiner kCombiner, typename T>
T CombineFour(const T* x, int64_t stride) {
  return Combine<kCombiner>(Combine<kCombiner>(x[0], x[stride]),
                            Combine<kCombiner>(x[2 * stride], x[3 * stride]));
}

template <Combiner kCombiner, typename T>
T ReduceRow(const T* x, int64_t length, int64_t stride) {
  using Total = std::conditional_t<std::is_floating_point_v<T>, double, T>;
  Total total = IdentityOf<kCombiner, Total>();
  int64_t j = 0;
  if constexpr (std::is_floating_point_v<T>) {
    for (; j + 4 <= length; j += 4) {
      total = Combine<kCombiner, Total>(total, CombineFour<kCombiner>(x + j * stride, stride));
    }
  }
  for (; j < length; ++j) total = Combine<kCombiner, Total>(total, x[j * stride]);
  return static_cast<T>(total);
}

// Each of `count` results takes in kTerms elements, one after another.
template <Combiner kCombiner, int kTerms, typename T>
void TakeIn(const T* x, int64_t step, int64_t stride, T* __restrict out, int64_t count) {
  for (int64_t i = 0; i < count; ++i, x += step) {
    T total = out[i];
#pragma GCC unroll 3
    for (int j = 0; j < kTerms; ++j) total = Combine<kCombiner>(total, x[j * stride]);
    out[i] = total;
  }
}

template <Combiner kCombiner, typename T>
void ReducePlain(const ReduceBlock& block) {
  const auto [in, results, count, step, length, stride] = block;
  const T* const x = static_cast<const T*>(in);
  T* __restrict const out = static_cast<T*>(results);
  if (count < 4 || (length > 8 && std::abs(stride) < std::abs(step))) {
    for (int64_t i = 0; i < count; ++i) out[i] = ReduceRow<kCombiner>(x + i * step, length, stride);
    return;
  }
  std::fill_n(out, count, IdentityOf<kCombiner, T>());
  int64_t j = 0;
  if constexpr (std::is_floating_point_v<T>) {
    for (; j + 4 <= length; j += 4) {
      for (int64_t i = 0; i < count; ++i) {
        out[i] =
            Combine<kCombiner>(out[i], CombineFour<kCombiner>(x + i * step + j * stride, stride));
      }
    }
  }
  for (; j + 3 <= length; j += 3) TakeIn<kCombiner, 3>(x + j * stride, step, stride, out, count);
  if (length - j == 2) TakeIn<kCombiner, 2>(x + j * stride, step, stride, out, count);
  if (length - j == 1) TakeIn<kCombiner, 1>(x + j * stride, step, stride, out, count);
}

template <Combiner kCombiner, typename T>
struct PlainLoops {
  static constexpr ReduceLoop Run = ReducePlain<kCombiner, T>;
};

// The least of no bytes would be 255, which is not a bool.
void ReduceAll(const ReduceBlock& block) {
  if (block.length > 0) return ReducePlain<Combiner::kMin, uint8_t>(block);
  std::fill_n(static_cast<bool*>(block.out), block.count, true);
}

}  // namespace

ReduceLoop FindPlainReduceLoop(Combiner combiner, DType dtype) {
  if (dtype == DType::kBool && combiner == Combiner::kMin) return ReduceAll;
  return SelectReduceLoop<PlainLoops>(combiner, dtype);
}

}  // namespace tapeline
