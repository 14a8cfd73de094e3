// Any convolution's passes as matrix products. The GEMM engine walks the windows where they are, so
// the only copy of the images is one with a border of zeros, and only if one is needed.
#pragma once

#include <cstddef>

#include "eager/convolution/convolution.h"
#include "eager/threads.h"

namespace tapeline {

// `before` may be negative or large, so that a band of rows is a convolution of its own.
template <typename T>
struct DirectConvolution {
  size_t scratch_bytes() const;
  void Run(const T* first, const T* second, T* result, void* scratch) const;

  ConvolutionPass pass;
  Convolution convolution;
  Threads threads;
  bool outputs_are_cold = false;  // For a band of outputs that the caches cannot hold.
};

extern template struct DirectConvolution<float>;
extern template struct DirectConvolution<double>;

}  // namespace tapeline
