// The sizes of a convolution, which its three passes share. All tensors are contiguous.
#pragma once

#include <cstdint>

#include "ops/window.h"

namespace tapeline {

enum class ConvolutionPass {
  kForward,         // From images and a filter to outputs.
  kImageGradient,   // From the outputs' gradient and a filter to images.
  kFilterGradient,  // From images and the outputs' gradient to a filter.
};

struct Convolution {
  Window window;
  int64_t batch;
  int64_t inputs, outputs;  // Channels.
  int64_t groups;

  int64_t group_inputs() const { return inputs / groups; }
  int64_t group_outputs() const { return outputs / groups; }
  int64_t filter_size() const {
    return window.height.size * window.width.size * group_inputs() * outputs;
  }
  bool is_depthwise() const { return groups > 1 && inputs == groups && outputs == groups; }
};

}  // namespace tapeline
