// The passes of a 3x3 float32 convolution by Winograd's method, which needs 4/9 of the
// multiplications. Its transforms only add and halve, so its error is about that of a direct sum.
#pragma once

#include <cstddef>

#include "eager/convolution/convolution.h"
#include "eager/threads.h"

namespace tapeline {

struct WinogradConvolution {
  // Whether the method applies, and there is enough work to pay for the transforms.
  static bool Suits(const Convolution& convolution);

  size_t scratch_bytes() const;

  // Gives false, with the result undefined, if any of it is not finite: the transforms subtract
  // inputs from each other, so they would turn an infinity into NaN. It also declines a filter
  // whose taps differ widely in size, which would lose accuracy.
  bool Run(const float* first, const float* second, float* result, void* scratch) const;

  ConvolutionPass pass;
  Convolution convolution;
  Threads threads;
};

}  // namespace tapeline
