// The vector loops of fused attention. They work down the columns of a strip that has a row for
// each key and a column for each query, so no sum crosses the lanes of a vector.
#pragma once

#include <cstdint>

namespace tapeline {

template <typename T>
struct Strip {
  T* data;
  int64_t rows;             // Not zero.
  int64_t columns, stride;  // Whole numbers of vectors.
};

template <typename T>
struct StripKernels {
  // Replaces each score by the exponential of its distance below its column's maximum, and stores
  // one over the column's sum. That is 0 for a column of nothing but -Inf.
  void (*exponentiate)(const Strip<T>& scores, T* inverse_sums);

  // Multiplies each column by its factor.
  void (*scale)(const Strip<T>& strip, const T* factors);

  // Given what `exponentiate` left, and the weights' gradient in a strip of the same layout,
  // replaces them by the weights and by the scores' gradient times `scale`.
  void (*backpropagate)(const Strip<T>& weights, const T* inverse_sums, T* gradient, T scale);
};

template <typename T>
const StripKernels<T>& GetStripKernels();
template <>
const StripKernels<float>& GetStripKernels();
template <>
const StripKernels<double>& GetStripKernels();

}  // namespace tapeline
