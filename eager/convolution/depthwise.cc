#include "eager/convolution/depthwise.h"

#include <algorithm>

#include "eager/convolution/depthwise_rows.h"
#include "eager/convolution/phase.h"
#include "eager/gemm/scratch.h"
#include "eager/prefetch.h"

namespace tapeline {
namespace {

// How many rows, each with a window for each column of the outputs, make a task worth sharing.
int64_t RowsPerTask(const Convolution& conv) {
  return (128 << 10) / (conv.window.width.output + 8) / conv.filter_size() + 1;
}

// The filter's gradient is summed in this many parts of the outputs' rows.
int64_t CountParts(const Convolution& conv) {
  const int64_t rows = conv.batch * conv.window.height.output;
  return std::clamp<int64_t>(rows / std::max<int64_t>(RowsPerTask(conv), 4), 1, 32);
}

template <typename T>
bool HasColdImages(const Convolution& conv) {
  return IsCold(conv.batch * conv.window.height.input * conv.window.width.input * conv.inputs *
                sizeof(T));
}

// Calls visit(shape, image, row) for some rows of the outputs, counted through the batch, with the
// offsets of the image and of the row.
template <typename T, typename Visitor>
void ForEachOutputRow(const Convolution& conv, int64_t begin, int64_t end, const Visitor& visit) {
  const auto& [height, width] = conv.window;
  const int64_t channels = conv.inputs;
  DepthwiseRow shape = {
      .down = {height.size, 0, height.dilation, height.input, width.size * channels},
      .across = {width.size, -width.before, width.dilation, width.input, channels},
      .channels = channels,
      .windows = width.output,
      .window_step = std::min(width.stride, width.reach()),
      .row_stride = channels,
      .is_cold = HasColdImages<T>(conv)};
  for (int64_t row = begin; row < end; ++row) {
    shape.down.first = row % height.output * height.stride - height.before;
    visit(shape, row / height.output * height.input * width.input * channels,
          row * width.output * channels);
  }
}

// Computes some rows of the images' gradient, counted through the batch.
template <typename T>
void SpreadToRows(const Convolution& conv, int64_t begin, int64_t end, const T* dy, const T* filter,
                  T* dx) {
  const auto& [height, width] = conv.window;
  const int64_t channels = conv.inputs, filter_row = width.size * channels;
  const auto reversed = [](const Phase& phase, const WindowAxis& axis, int64_t stride) {
    return DepthwiseTaps{phase.taps, phase.first_output, phase.output_step, axis.output,
                         -phase.tap_step * stride};
  };
  const auto correlate = GetDepthwiseLoops<T>().correlate;
  const int64_t phases = std::min(width.stride, width.input);
  for (int64_t row = begin; row < end; ++row) {
    const Phase y(height, row % height.input);
    const T* const image = dy + row / height.input * height.output * width.output * channels;
    for (int64_t column = 0; column < phases; ++column) {
      const Phase x(width, column);
      const int64_t last_tap =
          y.taps * x.taps > 0 ? y.TapFromEnd(0) * filter_row + x.TapFromEnd(0) * channels : 0;
      correlate({reversed(y, height, filter_row), reversed(x, width, channels), channels,
                 x.positions, 1, phases * channels, HasColdImages<T>(conv)},
                image, filter + last_tap, dx + (row * width.input + column) * channels);
    }
  }
}

}  // namespace

template <typename T>
size_t DepthwiseConvolution<T>::scratch_bytes() const {
  if (pass != ConvolutionPass::kFilterGradient) return 0;
  return (CountParts(convolution) - 1) * convolution.filter_size() * sizeof(T);
}

template <typename T>
void DepthwiseConvolution<T>::Run(const T* first, const T* second, T* result, void* scratch) const {
  const Convolution& conv = convolution;
  const DepthwiseLoops<T>& loops = GetDepthwiseLoops<T>();
  const int64_t rows = conv.batch * conv.window.height.output;
  switch (pass) {
    case ConvolutionPass::kForward:
      return threads.ParallelRanges(rows, RowsPerTask(conv), [&](int64_t begin, int64_t end, int) {
        ForEachOutputRow<T>(conv, begin, end, [&](const auto& shape, int64_t image, int64_t row) {
          loops.correlate(shape, first + image, second, result + row);
        });
      });
    case ConvolutionPass::kImageGradient:
      return threads.ParallelRanges(conv.batch * conv.window.height.input, RowsPerTask(conv),
                                    [&](int64_t begin, int64_t end, int) {
                                      SpreadToRows(conv, begin, end, first, second, result);
                                    });
    case ConvolutionPass::kFilterGradient:
      const int64_t parts = CountParts(conv), size = conv.filter_size();
      T* const partial_filters = static_cast<T*>(scratch);
      threads.ParallelFor(parts, [&](int64_t part, int) {
        T* const sums = part == 0 ? result : partial_filters + (part - 1) * size;
        std::fill_n(sums, size, T{0});
        ForEachOutputRow<T>(conv, rows * part / parts, rows * (part + 1) / parts,
                            [&](const auto& shape, int64_t image, int64_t row) {
                              loops.add_to_filter(shape, first + image, sums, second + row);
                            });
      });
      return AddParts(result, partial_filters, parts - 1, size, threads);
  }
}

template struct DepthwiseConvolution<float>;
template struct DepthwiseConvolution<double>;

}  // namespace tapeline
