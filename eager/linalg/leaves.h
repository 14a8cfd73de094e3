// The unblocked steps to which factorize.h cuts its work down, compiled for each instruction set.
#pragma once

#include <cstdint>

#include "eager/gemm/strided.h"

namespace tapeline {

// The most columns that are eliminated, or rows that are substituted, in one step.
inline constexpr int64_t kLeaf = 16;

// T is float or double.
template <typename T>
struct Leaves {
  // The best ones for this processor.
  static const Leaves& Get();

  // As Factorize::Lu, for a tall matrix that is stored by columns. Each column ends on a multiple
  // of 64 bytes, and owns the memory back to the multiple before its start.
  void (*eliminate)(T* columns, int64_t pitch, int64_t rows, int64_t width, int64_t* pivots);

  // As Factorize::SolveLower.
  void (*substitute)(Strided<const T> l, bool unit_diagonal, Strided<T> x, int64_t n,
                     int64_t columns);
};

template <>
const Leaves<float>& Leaves<float>::Get();
template <>
const Leaves<double>& Leaves<double>::Get();

}  // namespace tapeline
