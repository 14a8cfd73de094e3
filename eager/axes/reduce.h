// Reducing a view of any layout along any of its axes.
//
// Each pass shrinks one axis by a bounded factor, and the next works on its results. Rounding
// errors therefore grow with the logarithm of the size, and the order of the arithmetic is set by
// the layout alone, however many threads share it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/view.h"
#include "eager/axes/nest.h"
#include "eager/threads.h"

namespace tapeline {

enum class Combiner : uint8_t { kSum, kProd, kMax, kMin };

template <Combiner kCombiner, typename T>
constexpr T IdentityOf() {
  using Limits = std::numeric_limits<T>;
  if constexpr (kCombiner == Combiner::kMax) {
    return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  } else if constexpr (kCombiner == Combiner::kMin) {
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  } else {
    return kCombiner == Combiner::kProd ? 1 : 0;
  }
}

// Sums and products of integers must be unsigned. NaN propagates.
template <Combiner kCombiner, typename T>
T Combine(T a, T b) {
  if constexpr (kCombiner == Combiner::kSum) {
    return static_cast<T>(a + b);
  } else if constexpr (kCombiner == Combiner::kProd) {
    return static_cast<T>(1U * a * b);  // narrow types would be promoted to int, and overflow
  } else {
    const T extreme = (kCombiner == Combiner::kMax ? a > b : a < b) ? a : b;
    return a == a ? extreme : a;  // NOLINT(misc-redundant-expression)
  }
}

// out[i] combines in[i * step + j * stride] over every j below `length`, for i below `count`.
struct ReduceBlock {
  const void* in;
  void* out;
  int64_t count;
  int64_t step;
  int64_t length;
  int64_t stride;
};
using ReduceLoop = void (*)(const ReduceBlock& block);

// Loops<kCombiner, T>::Run for the type that does a dtype's arithmetic. It is not a 16-bit float.
template <template <Combiner, typename> class Loops>
ReduceLoop SelectReduceLoop(Combiner combiner, DType dtype) {
  return VisitArithmetic(dtype, [&]<typename T>() -> ReduceLoop {
    using enum Combiner;
    if constexpr (std::is_unsigned_v<T>) {
      if (IsSigned(dtype) && combiner == kMax) return Loops<kMax, std::make_signed_t<T>>::Run;
      if (IsSigned(dtype) && combiner == kMin) return Loops<kMin, std::make_signed_t<T>>::Run;
    }
    static constexpr ReduceLoop kLoops[] = {Loops<kSum, T>::Run, Loops<kProd, T>::Run,
                                            Loops<kMax, T>::Run, Loops<kMin, T>::Run};
    return kLoops[static_cast<int>(combiner)];
  });
}

// The loop for any strides, and the one for a block whose step or stride is 1. For floats, that
// also takes a stride of 2.
ReduceLoop FindPlainReduceLoop(Combiner combiner, DType dtype);
ReduceLoop FindVectorReduceLoop(Combiner combiner, DType dtype);

// `axes` has a bit for each axis to reduce. `out` is contiguous and not empty.
size_t ReduceScratchSize(const View& x, uint32_t axes);
void Reduce(Combiner combiner, const View& x, uint32_t axes, const View& out, Threads threads,
            void* scratch);

}  // namespace tapeline
