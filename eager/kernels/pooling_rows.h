// Which rows of a pooling each task owns, and which windows meet them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "eager/kernel.h"
#include "ops/window.h"

namespace tapeline {

// The positions from `begin` up to `end`.
struct Interval {
  int64_t begin, end;

  int64_t size() const { return end - begin; }
  Interval Within(Interval other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
};

inline Interval InputsOf(const WindowAxis& axis, int64_t output) {
  const int64_t begin = output * axis.stride - axis.before;
  return Interval{begin, begin + axis.size}.Within({0, axis.input});
}

inline Interval OutputsTouching(const WindowAxis& axis, Interval inputs) {
  const int64_t first = std::max<int64_t>(inputs.begin + axis.before - axis.size + axis.stride, 0);
  const int64_t end = std::min((inputs.end - 1 + axis.before) / axis.stride + 1, axis.output);
  return {std::min(first / axis.stride, end), end};
}

// Tasks own rows of the result. For a gradient that `spreads`, those are rows of the images, so
// overlapping windows are added by one thread and in a fixed order.
struct PoolingRows {
  PoolingRows(const KernelArgs& args, bool spreads)
      : images(spreads ? args.output() : args.input(0)),
        window(WindowAttrs::OfPooling(args.attrs).Resolve(images.shape())),
        channels(images.dim(3)),
        row_stride(images.dim(2) * channels),
        rows(spreads ? window.height.input : window.height.output),
        gathers(spreads && !(Tiles(window.height) && Tiles(window.width))) {
    const WindowAxis& height = window.height;
    const int64_t stride = std::min(height.stride, height.input);
    grain = (16 << 10) / std::max<int64_t>(row_stride * stride, 1) + 1;
    // A window that two tasks share is searched by both.
    if (spreads) grain = std::max<int64_t>(grain, gathers ? 12 : 1) * stride;
    if (!gathers) return;
    const int64_t touched = std::min((grain + height.size) / height.stride + 1, height.output);
    noted = touched * window.width.output * channels;
  }

  // Whether every position is in exactly one window, and every window is whole.
  static bool Tiles(const WindowAxis& axis) {
    return axis.size == axis.stride && axis.before == 0 && axis.reach() == axis.input;
  }

  const View& images;
  Window window;
  int64_t channels, row_stride;
  int64_t rows, grain;  // Of an image, and of a task.

  // Whether a gradient first notes each window's maximum and share, so that each pixel can gather
  // from its windows and be written once. A worker needs room for `noted` of each.
  bool gathers;
  int64_t noted = 0;
};

}  // namespace tapeline
