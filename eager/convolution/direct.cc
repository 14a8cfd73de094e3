#include "eager/convolution/direct.h"

#include <algorithm>

#include "eager/convolution/padded_images.h"
#include "eager/convolution/phase.h"
#include "eager/gemm/gemm.h"
#include "eager/gemm/strided.h"

namespace tapeline {
namespace {

// Each group reads `from` channels and makes `to`.
void SetGroups(const Convolution& conv, int64_t from, int64_t to, GemmProblem& problem) {
  problem.batch.Append({conv.groups, from, to, to});
  problem.columns = {to, 0, 1, 1};
}

// The images' windows are a matrix with an index for the output pixel and one for the filter tap.
// Summing over taps gives the convolution, and summing over pixels the filter's gradient.
template <typename T>
class WindowProduct {
 public:
  explicit WindowProduct(const DirectConvolution<T>& job)
      : conv_(job.convolution),
        threads_(job.threads),
        images_(conv_.batch, Inputs(conv_.window.height), Inputs(conv_.window.width), conv_.inputs,
                conv_.groups, layout_),
        gemm_(Describe(job), threads_),
        workspace_(layout_.Add<char>(gemm_.scratch_bytes())) {}

  size_t scratch_bytes() const { return layout_.bytes(); }

  void Run(const T* images, const T* other, T* result, void* scratch) const {
    gemm_.Run(images_.Prepare(images, scratch, threads_), other, result, workspace_.In(scratch));
  }

 private:
  static Extent Inputs(const WindowAxis& axis) { return {-axis.before, axis.reach(), axis.input}; }

  // Both the filter and the outputs are dense, with `outputs` elements for each position.
  GemmIndex IndexOf(const int64_t (&sizes)[3], const int64_t (&strides)[3], bool is_summed) const {
    const int64_t dense[] = {sizes[1] * sizes[2] * conv_.outputs, sizes[2] * conv_.outputs,
                             conv_.outputs};
    GemmIndex index;
    for (int i = 0; i < 3; ++i) {
      index.Append({sizes[i], strides[i], is_summed ? dense[i] : 0, is_summed ? 0 : dense[i]});
    }
    return index;
  }

  GemmProblem Describe(const DirectConvolution<T>& job) const {
    const bool for_filter = job.pass == ConvolutionPass::kFilterGradient;
    const auto& [height, width] = conv_.window;
    const int64_t row = images_.row_stride(), pixel = images_.pixel_stride();
    // A stride that is never taken may be large enough to overflow.
    const GemmIndex pixels =
        IndexOf({conv_.batch, height.output, width.output},
                {images_.image_stride(), std::min(height.stride, height.reach()) * row,
                 std::min(width.stride, width.reach()) * pixel},
                for_filter);
    const GemmIndex taps = IndexOf({height.size, width.size, conv_.group_inputs()},
                                   {height.dilation * row, width.dilation * pixel, 1}, !for_filter);
    GemmProblem problem;
    problem.c_is_cold = !for_filter && job.outputs_are_cold;
    problem.rows = for_filter ? taps : pixels;
    problem.depth = for_filter ? pixels : taps;
    SetGroups(conv_, conv_.group_inputs(), conv_.group_outputs(), problem);
    return problem;
  }

  const Convolution& conv_;
  Threads threads_;
  ScratchLayout layout_;
  PaddedImages<T> images_;
  Gemm<T> gemm_;
  ScratchLayout::Array<char> workspace_;
};

// The outputs that any phase reads.
Extent OutputsRead(const WindowAxis& axis) {
  const int64_t lowest = axis.before - (axis.size - 1) * axis.dilation;
  const int64_t begin = (lowest > 0 ? lowest + axis.stride - 1 : lowest) / axis.stride;
  return {begin, (axis.input - 1 + axis.before) / axis.stride + 1 - begin, axis.output};
}

template <typename T>
class ImageGradient {
 public:
  explicit ImageGradient(const DirectConvolution<T>& job)
      : conv_(job.convolution),
        threads_(job.threads),
        dy_(conv_.batch, OutputsRead(conv_.window.height), OutputsRead(conv_.window.width),
            conv_.outputs, conv_.groups, layout_),
        filter_(layout_.Add<T>(conv_.filter_size())),
        workspace_(layout_.Add<char>(0)) {}

  size_t scratch_bytes() const {
    size_t most = 0;
    ForEachPhase([&](const Phase&, const Phase&, const Gemm<T>& gemm) {
      most = std::max(most, gemm.scratch_bytes());
    });
    return layout_.bytes() + most;
  }

  void Run(const T* dy, const T* filter, T* dx, void* scratch) const {
    const T* const padded = dy_.Prepare(dy, scratch, threads_);
    T* const taps = filter_.In(scratch);
    ForEachPhase([&](const Phase& y, const Phase& x, const Gemm<T>& gemm) {
      GatherTaps(y, x, filter, taps);
      const int64_t start = y.taps * x.taps > 0 ? dy_.Offset(y.first_output, x.first_output) : 0;
      gemm.Run(padded + start, taps,
               dx + (y.first * conv_.window.width.input + x.first) * conv_.inputs,
               workspace_.In(scratch));
    });
  }

 private:
  template <typename Visitor>
  void ForEachPhase(const Visitor& visit) const {
    const auto& [height, width] = conv_.window;
    for (int64_t i = 0; i < std::min(height.stride, height.input); ++i) {
      for (int64_t j = 0; j < std::min(width.stride, width.input); ++j) {
        const Phase y(height, i), x(width, j);
        visit(y, x, Gemm<T>(Describe(y, x), threads_));
      }
    }
  }

  // Copies a phase's taps in reverse order, which reads `dy` forwards, and each one transposed:
  // a row for each output of a group, and a column for each input.
  void GatherTaps(const Phase& y, const Phase& x, const T* filter, T* gathered) const {
    const int64_t inputs = conv_.group_inputs(), outputs = conv_.group_outputs();
    const int64_t tap_size = inputs * conv_.outputs;
    const auto gather = [&](int64_t begin, int64_t end, int) {
      const SerialGemm<T> serial;
      for (int64_t tap = begin; tap < end; ++tap) {
        const int64_t i = y.TapFromEnd(tap / x.taps), j = x.TapFromEnd(tap % x.taps);
        const T* const from = filter + (i * conv_.window.width.size + j) * tap_size;
        T* const to = gathered + tap * tap_size;
        for (int64_t group = 0; group < conv_.groups; ++group) {
          serial.Copy({from + group * outputs, 1, conv_.outputs},
                      {to + group * inputs, conv_.inputs}, outputs, inputs);
        }
      }
    };
    if (tap_size > 0) threads_.ParallelRanges(y.taps * x.taps, (32 << 10) / tap_size + 1, gather);
  }

  GemmProblem Describe(const Phase& y, const Phase& x) const {
    const auto& [height, width] = conv_.window;
    const int64_t row = dy_.row_stride(), pixel = dy_.pixel_stride();
    const int64_t channels = conv_.inputs, tap_size = conv_.group_outputs() * channels;
    GemmProblem problem;
    problem.rows = {
        {conv_.batch, dy_.image_stride(), 0, height.input * width.input * channels},
        {y.positions, row, 0, std::min(height.stride, height.input) * width.input * channels},
        {x.positions, pixel, 0, std::min(width.stride, width.input) * channels}};
    problem.depth = {{y.taps, y.taps > 1 ? y.output_step * row : 0, x.taps * tap_size, 0},
                     {x.taps, x.taps > 1 ? x.output_step * pixel : 0, tap_size, 0},
                     {conv_.group_outputs(), 1, channels, 0}};
    SetGroups(conv_, conv_.group_outputs(), conv_.group_inputs(), problem);
    return problem;
  }

  const Convolution& conv_;
  Threads threads_;
  ScratchLayout layout_;
  PaddedImages<T> dy_;
  ScratchLayout::Array<T> filter_;
  ScratchLayout::Array<char> workspace_;  // Comes last, since each phase needs a different amount.
};

}  // namespace

template <typename T>
size_t DirectConvolution<T>::scratch_bytes() const {
  return pass == ConvolutionPass::kImageGradient ? ImageGradient<T>(*this).scratch_bytes()
                                                 : WindowProduct<T>(*this).scratch_bytes();
}

template <typename T>
void DirectConvolution<T>::Run(const T* first, const T* second, T* result, void* scratch) const {
  pass == ConvolutionPass::kImageGradient
      ? ImageGradient<T>(*this).Run(first, second, result, scratch)
      : WindowProduct<T>(*this).Run(first, second, result, scratch);
}

template struct DirectConvolution<float>;
template struct DirectConvolution<double>;

}  // namespace tapeline
