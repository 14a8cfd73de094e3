#include "eager/convolution/bands.h"

#include <algorithm>

#include "eager/gemm/rounding.h"
#include "eager/prefetch.h"

namespace tapeline {
namespace {

// Of the images and the outputs together.
constexpr int64_t kBandBytes = 384 << 10;
// Each band prepares the filter again, or writes a gradient of its own for it.
constexpr int64_t kMaxFilterBytes = 80 << 10;

}  // namespace

template <typename T>
BandedConvolution<T>::BandedConvolution(const DirectConvolution<T>& whole) : whole_(whole) {
  const Convolution& conv = whole.convolution;
  const auto& [height, width] = conv.window;
  const bool for_images = whole.pass == ConvolutionPass::kImageGradient;
  rows_ = for_images ? height.input : height.output;
  band_images_ = conv.batch;
  band_rows_ = rows_;

  const int64_t input_bytes = height.input * width.input * conv.inputs * sizeof(T);
  const int64_t output_bytes = height.output * width.output * conv.outputs * sizeof(T);
  whole_.outputs_are_cold = IsCold(output_bytes * conv.batch);
  const int64_t image_bytes = input_bytes + output_bytes;
  const int64_t filter_bytes = conv.filter_size() * sizeof(T);
  const int64_t span = (height.size - 1) * height.dilation + 1;
  const bool rereads = conv.groups > 1 || height.size * width.size > 1;
  if (rereads && filter_bytes > 0 && filter_bytes <= kMaxFilterBytes && rows_ > 0 &&
      (for_images ? output_bytes : input_bytes) * conv.batch > 3 * kBandBytes) {
    band_images_ = std::max<int64_t>(kBandBytes / image_bytes, 1);
    // Neighbouring bands both copy the rows that their windows share.
    const int64_t least = for_images ? 2 * span : CeilDiv(2 * span, height.stride);
    band_rows_ = std::min(std::max(CeilDiv(rows_, CeilDiv(image_bytes, kBandBytes)), least), rows_);
    bands_per_image_ = CeilDiv(rows_, band_rows_);
    bands_ = CeilDiv(conv.batch, band_images_) * bands_per_image_;
  }

  // Only the last band can differ from all of the first image's.
  for (int64_t i = 0; i < bands_per_image_; ++i) {
    band_bytes_ = std::max(band_bytes_, BandAt(i).job.scratch_bytes());
  }
  if (bands_ > 1) band_bytes_ = std::max(band_bytes_, BandAt(bands_ - 1).job.scratch_bytes());
  workers_ = layout_.Add<char>(band_bytes_, std::min<int64_t>(bands_, whole.threads.count()));
  partial_filters_ = layout_.Add<T>(
      conv.filter_size(), whole.pass == ConvolutionPass::kFilterGradient ? bands_ - 1 : 0);
}

template <typename T>
auto BandedConvolution<T>::BandAt(int64_t index) const -> Band {
  Band band = {index / bands_per_image_ * band_images_, index % bands_per_image_ * band_rows_,
               whole_};
  if (bands_ > 1) band.job.threads = Threads(1);
  Convolution& conv = band.job.convolution;
  WindowAxis& height = conv.window.height;
  conv.batch = std::min(band_images_, conv.batch - band.image);
  const bool for_images = whole_.pass == ConvolutionPass::kImageGradient;
  (for_images ? height.input : height.output) = std::min(band_rows_, rows_ - band.row);
  height.before += for_images ? band.row : -band.row * height.stride;
  return band;
}

template <typename T>
void BandedConvolution<T>::Run(const T* first, const T* second, T* result, void* scratch) const {
  const Convolution& conv = whole_.convolution;
  const Window& window = conv.window;
  T* const partial_filters = partial_filters_.In(scratch);
  whole_.threads.ParallelFor(bands_, [&](int64_t index, int worker) {
    const Band band = BandAt(index);
    const auto in_images = [&](int64_t row) {
      return (band.image * window.height.input + row) * window.width.input * conv.inputs;
    };
    const auto in_outputs = [&](int64_t row) {
      return (band.image * window.height.output + row) * window.width.output * conv.outputs;
    };
    void* const memory = workers_.In(scratch) + worker * band_bytes_;
    switch (whole_.pass) {
      case ConvolutionPass::kForward:
        return band.job.Run(first + in_images(0), second, result + in_outputs(band.row), memory);
      case ConvolutionPass::kImageGradient:
        return band.job.Run(first + in_outputs(0), second, result + in_images(band.row), memory);
      case ConvolutionPass::kFilterGradient:
        T* const sums = index == 0 ? result : partial_filters + (index - 1) * conv.filter_size();
        return band.job.Run(first + in_images(0), second + in_outputs(band.row), sums, memory);
    }
  });
  if (whole_.pass == ConvolutionPass::kFilterGradient) {
    AddParts(result, partial_filters, bands_ - 1, conv.filter_size(), whole_.threads);
  }
}

template class BandedConvolution<float>;
template class BandedConvolution<double>;

}  // namespace tapeline
