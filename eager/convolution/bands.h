// A direct convolution, cut into bands of rows that each stay in one core's cache from their
// padding to their last group. That matters when the filter is small, and memory sets the speed.
#pragma once

#include <cstddef>
#include <cstdint>

#include "eager/convolution/direct.h"
#include "eager/gemm/scratch.h"

namespace tapeline {

template <typename T>
class BandedConvolution {
 public:
  explicit BandedConvolution(const DirectConvolution<T>& whole);

  size_t scratch_bytes() const { return layout_.bytes(); }
  void Run(const T* first, const T* second, T* result, void* scratch) const;

 private:
  // A band is some whole images, or some rows of one. They are rows of the outputs, except in the
  // images' gradient.
  struct Band {
    int64_t image, row;
    DirectConvolution<T> job;
  };
  Band BandAt(int64_t index) const;

  DirectConvolution<T> whole_;
  int64_t rows_;
  int64_t band_images_, band_rows_;
  int64_t bands_per_image_ = 1, bands_ = 1;
  size_t band_bytes_ = 0;
  ScratchLayout layout_;
  ScratchLayout::Array<char> workers_;
  ScratchLayout::Array<T> partial_filters_;
};

extern template class BandedConvolution<float>;
extern template class BandedConvolution<double>;

}  // namespace tapeline
