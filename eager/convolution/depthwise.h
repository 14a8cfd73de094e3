// The passes of a convolution in which each channel is a group of its own, a row at a time.
#pragma once

#include <cstddef>

#include "eager/convolution/convolution.h"
#include "eager/threads.h"

namespace tapeline {

template <typename T>
struct DepthwiseConvolution {
  size_t scratch_bytes() const;
  void Run(const T* first, const T* second, T* result, void* scratch) const;

  ConvolutionPass pass;
  Convolution convolution;
  Threads threads;
};

extern template struct DepthwiseConvolution<float>;
extern template struct DepthwiseConvolution<double>;

}  // namespace tapeline
