// A rectangle of contiguous NHWC images that may reach beyond them, where it is zero. It is a copy
// only if it does.
#pragma once

#include <algorithm>
#include <cstdint>

#include "eager/gemm/scratch.h"
#include "eager/threads.h"

namespace tapeline {

// The positions from `first` up to `first + size`, along an axis that has `available` of them.
struct Extent {
  int64_t first, size, available;

  bool overhangs() const { return first < 0 || first + size > available; }
};

template <typename T>
class PaddedImages {
 public:
  PaddedImages(int64_t count, Extent height, Extent width, int64_t channels, int64_t groups,
               ScratchLayout& layout)
      : count_(count),
        height_(height),
        width_(width),
        channels_(channels),
        copies_(height.overhangs() || width.overhangs()),
        pixel_stride_(copies_ && groups > 1 ? Staggered(channels) : channels),
        copy_(layout.Add<T>(copies_ ? count * height.size : 0, row_stride())) {}

  int64_t pixel_stride() const { return pixel_stride_; }
  int64_t row_stride() const { return (copies_ ? width_.size : width_.available) * pixel_stride_; }
  int64_t image_stride() const {
    return (copies_ ? height_.size : height_.available) * row_stride();
  }

  // How far a position of the images is from the rectangle's corner.
  int64_t Offset(int64_t y, int64_t x) const {
    return (y - height_.first) * row_stride() + (x - width_.first) * pixel_stride_;
  }

  // Gives the corner of the first image's rectangle.
  const T* Prepare(const T* images, void* scratch, Threads threads) const {
    if (!copies_) return images - Offset(0, 0);
    T* const padded = copy_.In(scratch);
    const int64_t length = row_stride();
    const int64_t left = std::clamp<int64_t>(-width_.first, 0, width_.size);
    const int64_t right = std::clamp<int64_t>(width_.available - width_.first, 0, width_.size);
    const auto pad_rows = [&](int64_t begin, int64_t end, int) {
      for (int64_t row = begin; row < end; ++row) {
        T* const to = padded + row * length;
        const int64_t image = row / height_.size, y = row % height_.size + height_.first;
        if (y < 0 || y >= height_.available || left >= right) {
          std::fill_n(to, length, T{0});
          continue;
        }
        const int64_t pixel = (image * height_.available + y) * width_.available + width_.first;
        const int64_t run = pixel_stride_ == channels_ ? right - left : 1;
        std::fill_n(to, left * pixel_stride_, T{0});
        for (int64_t x = left; x < right; x += run) {
          std::copy_n(images + (pixel + x) * channels_, run * channels_, to + x * pixel_stride_);
        }
        std::fill(to + right * pixel_stride_, to + length, T{0});
      }
    };
    threads.ParallelRanges(count_ * height_.size, 8192 / (length + 32) + 1, pad_rows);
    return padded;
  }

 private:
  // A group reads a little of many pixels. If those were a large power of two apart, they would
  // fall into a few sets of the cache.
  static int64_t Staggered(int64_t channels) {
    return channels * sizeof(T) % 256 == 0 ? channels + 64 / sizeof(T) : channels;
  }

  int64_t count_;
  Extent height_, width_;
  int64_t channels_;
  bool copies_;
  int64_t pixel_stride_;
  ScratchLayout::Array<T> copy_;
};

}  // namespace tapeline
