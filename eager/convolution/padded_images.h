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
  PaddedImages(int64_t count, Extent height, Extent width, int64_t channels, ScratchLayout& layout)
      : count_(count),
        height_(height),
        width_(width),
        channels_(channels),
        copies_(height.overhangs() || width.overhangs()),
        copy_(layout.Add<T>(copies_ ? count * height.size : 0, row_stride())) {}

  int64_t pixel_stride() const { return channels_; }
  int64_t row_stride() const { return (copies_ ? width_.size : width_.available) * channels_; }
  int64_t image_stride() const {
    return (copies_ ? height_.size : height_.available) * row_stride();
  }

  // How far a position of the images is from the rectangle's corner.
  int64_t Offset(int64_t y, int64_t x) const {
    return (y - height_.first) * row_stride() + (x - width_.first) * channels_;
  }

  // Gives the corner of the first image's rectangle.
  const T* Prepare(const T* images, void* scratch, Threads threads) const {
    if (!copies_) return images - Offset(0, 0);
    T* const padded = copy_.In(scratch);
    const int64_t length = row_stride();
    const int64_t left = std::clamp<int64_t>(-width_.first, 0, width_.size) * channels_;
    const int64_t right =
        std::clamp<int64_t>(width_.available - width_.first, 0, width_.size) * channels_;
    const auto pad_rows = [&](int64_t begin, int64_t end, int) {
      for (int64_t row = begin; row < end; ++row) {
        T* const to = padded + row * length;
        const int64_t image = row / height_.size, y = row % height_.size + height_.first;
        if (y < 0 || y >= height_.available || left >= right) {
          std::fill_n(to, length, T{0});
          continue;
        }
        const int64_t pixel = (image * height_.available + y) * width_.available + width_.first;
        std::fill_n(to, left, T{0});
        std::copy_n(images + (pixel * channels_ + left), right - left, to + left);
        std::fill(to + right, to + length, T{0});
      }
    };
    threads.ParallelRanges(count_ * height_.size, 8192 / (length + 32) + 1, pad_rows);
    return padded;
  }

 private:
  int64_t count_;
  Extent height_, width_;
  int64_t channels_;
  bool copies_;
  ScratchLayout::Array<T> copy_;
};

}  // namespace tapeline
