// The inner loops of depthwise convolution, compiled for each instruction set. Channels lie side by
// side in a vector, and the padding is never stored: a pixel beyond the image loads as zero.
#pragma once

#include <cstdint>

namespace tapeline {

// Tap t of the first window reads position `first + t * step`, of the `available` that an axis has.
struct DepthwiseTaps {
  int64_t count, first, step, available;
  int64_t filter_stride;  // In elements.
};

// A row of windows over one image. Each belongs to a pixel of another, which is called the row.
struct DepthwiseRow {
  DepthwiseTaps down, across;
  int64_t channels;
  int64_t windows, window_step;  // The step is in pixels of the image.
  int64_t row_stride;            // Between the row's pixels, in elements.
  bool is_cold;                  // Whether the next row is worth fetching ahead.
};

template <typename T>
struct DepthwiseLoops {
  // Sets each pixel of the row to the sum of its window times the filter.
  void (*correlate)(const DepthwiseRow& shape, const T* image, const T* filter, T* row);
  // Adds to the filter each window times its pixel of the row.
  void (*add_to_filter)(const DepthwiseRow& shape, const T* image, T* filter, const T* row);
};

// The best ones for this processor. T is float or double.
template <typename T>
const DepthwiseLoops<T>& GetDepthwiseLoops();
template <>
const DepthwiseLoops<float>& GetDepthwiseLoops();
template <>
const DepthwiseLoops<double>& GetDepthwiseLoops();

}  // namespace tapeline
