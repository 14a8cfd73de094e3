// Convolution and its adjoints as matrix products. The GEMM engine walks the windows where they
// are, so the only copy of the images is one with a border of zeros, and only if one is needed.

#include <algorithm>
#include <numeric>

#include "eager/gemm/gemm.h"
#include "eager/kernels/matrices.h"
#include "ops/window.h"

namespace tapeline {
namespace {

struct Convolution {
  Convolution(AttrSpan attrs, const View& images, const View& filter)
      : window(WindowAttrs::OfConvolution(attrs, filter.shape()).Resolve(images.shape())),
        batch(images.dim(0)),
        inputs(images.dim(3)),
        outputs(filter.dim(3)),
        groups(attrs[4].as_int()),
        group_inputs(filter.dim(2)),
        group_outputs(outputs / groups) {}

  // Depthwise, the groups are single channels, and lie side by side in a vector.
  bool is_depthwise() const { return groups > 1 && group_inputs == 1 && group_outputs == 1; }

  // `group` has the strides between groups, and `columns` the channels that each one makes.
  void SetGroups(GemmProblem& problem, const GemmAxis& group, int64_t columns) const {
    if (!is_depthwise()) problem.batch.Append(group);
    problem.columns = is_depthwise() ? GemmAxis{groups, 1, 1, 1} : GemmAxis{columns, 0, 1, 1};
  }

  Window window;
  int64_t batch, inputs, outputs;
  int64_t groups, group_inputs, group_outputs;
};

// `size` positions along an axis, of which the first `before` are padding.
struct Extent {
  int64_t before, size;
};

// Contiguous images, seen with zeros around them.
template <typename T>
class PaddedImages {
 public:
  PaddedImages(const View& images, Extent height, Extent width, ScratchLayout& layout)
      : images_(images),
        copies_(height.before > 0 || height.size > images.dim(1) || width.before > 0 ||
                width.size > images.dim(2)),
        height_(copies_ ? height : Extent{0, images.dim(1)}),
        width_(copies_ ? width : Extent{0, images.dim(2)}),
        copy_(layout.Add<T>(copies_ ? images.dim(0) * height_.size : 0, row_stride())) {}

  int64_t pixel_stride() const { return images_.dim(3); }
  int64_t row_stride() const { return width_.size * pixel_stride(); }
  int64_t image_stride() const { return height_.size * row_stride(); }

  const T* Prepare(const KernelArgs& args) const {
    if (!copies_) return images_.as<T>();
    T* const padded = copy_.In(args.scratch);
    const int64_t length = row_stride(), source_length = images_.dim(2) * pixel_stride();
    const int64_t left = std::min(width_.before * pixel_stride(), length);
    const int64_t middle = std::min(source_length, length - left);
    const auto pad_rows = [&](int64_t begin, int64_t end, int) {
      std::fill(padded + begin * length, padded + end * length, T{0});
      for (int64_t row = begin; row < end; ++row) {
        const int64_t y = row % height_.size - height_.before;
        if (y < 0 || y >= images_.dim(1)) continue;
        std::copy_n(images_.as<T>() + (row / height_.size * images_.dim(1) + y) * source_length,
                    middle, padded + row * length + left);
      }
    };
    args.threads.ParallelRanges(images_.dim(0) * height_.size, 4096 / (length + 1) + 1, pad_rows);
    return padded;
  }

 private:
  const View& images_;
  bool copies_;
  Extent height_, width_;
  ScratchLayout::Array<T> copy_;
};

// The images' windows are a matrix with an index for the output pixel and one for the filter tap.
// Summing over taps gives the convolution, and summing over pixels the filter's gradient.
template <typename T, bool kForFilter>
class WindowProduct {
 public:
  explicit WindowProduct(const KernelArgs& args)
      : args_(args),
        conv_(args.attrs, args.input(0), kForFilter ? args.output() : args.input(1)),
        images_(args.input(0), {conv_.window.height.before, conv_.window.height.reach()},
                {conv_.window.width.before, conv_.window.width.reach()}, layout_),
        gemm_(Describe(), args.threads),
        workspace_(layout_.Add<char>(gemm_.scratch_bytes())) {}

  size_t scratch_bytes() const { return layout_.bytes(); }

  void Run() const {
    gemm_.Run(images_.Prepare(args_), args_.input(1).as<T>(), args_.output().as<T>(),
              workspace_.In(args_.scratch));
  }

 private:
  // Both the filter and the output are dense, with `outputs` elements for each position.
  GemmIndex IndexOf(const int64_t (&sizes)[3], const int64_t (&strides)[3], bool is_summed) const {
    const int64_t dense[] = {sizes[1] * sizes[2] * conv_.outputs, sizes[2] * conv_.outputs,
                             conv_.outputs};
    GemmIndex index;
    for (int i = 0; i < 3; ++i) {
      index.Append({sizes[i], strides[i], is_summed ? dense[i] : 0, is_summed ? 0 : dense[i]});
    }
    return index;
  }

  GemmProblem Describe() const {
    const auto& [height, width] = conv_.window;
    const int64_t row = images_.row_stride(), pixel = images_.pixel_stride();
    // A stride that is never taken may be large enough to overflow.
    const GemmIndex pixels =
        IndexOf({conv_.batch, height.output, width.output},
                {images_.image_stride(), std::min(height.stride, height.reach()) * row,
                 std::min(width.stride, width.reach()) * pixel},
                kForFilter);
    const GemmIndex taps = IndexOf({height.size, width.size, conv_.group_inputs},
                                   {height.dilation * row, width.dilation * pixel, 1}, !kForFilter);
    GemmProblem problem;
    problem.rows = kForFilter ? taps : pixels;
    problem.depth = kForFilter ? pixels : taps;
    conv_.SetGroups(problem,
                    {conv_.groups, conv_.group_inputs, conv_.group_outputs, conv_.group_outputs},
                    conv_.group_outputs);
    return problem;
  }

  const KernelArgs& args_;
  ScratchLayout layout_;
  Convolution conv_;
  PaddedImages<T> images_;
  Gemm<T> gemm_;
  ScratchLayout::Array<char> workspace_;
};

template <typename T>
using Forward = WindowProduct<T, false>;
template <typename T>
using FilterGradient = WindowProduct<T, true>;

// Input positions that are a stride apart meet the same taps, so each such phase is a convolution
// of the output's gradient with a stride of 1, and no zeros are multiplied.
struct Phase {
  Phase(const WindowAxis& axis, int64_t first)
      : first(first),
        positions((axis.input - first + axis.stride - 1) / axis.stride),
        tap_step(axis.stride / std::gcd(axis.stride, axis.dilation)),
        output_step(tap_step * axis.dilation / axis.stride) {
    const auto distance = [&] { return first + axis.before - first_tap * axis.dilation; };
    while (first_tap < axis.size && distance() % axis.stride != 0) ++first_tap;
    taps = (axis.size - first_tap + tap_step - 1) / tap_step;
    first_output = taps > 0 ? distance() / axis.stride - (taps - 1) * output_step : 0;
  }

  // The outputs that any phase reads.
  static Extent Outputs(const WindowAxis& axis) {
    const int64_t overhang = std::max<int64_t>((axis.size - 1) * axis.dilation - axis.before, 0);
    const int64_t before = overhang / axis.stride;
    return {before, before + (axis.input - 1 + axis.before) / axis.stride + 1};
  }

  // The taps are first_tap + t * tap_step. Position p meets the last of them at output
  // first_output + p, and each earlier one output_step further on.
  int64_t first, positions;
  int64_t tap_step, output_step;
  int64_t first_tap = 0, taps, first_output;
};

template <typename T>
class ImageGradient {
 public:
  explicit ImageGradient(const KernelArgs& args)
      : args_(args),
        conv_(args.attrs, args.output(), args.input(1)),
        height_(Phase::Outputs(conv_.window.height)),
        width_(Phase::Outputs(conv_.window.width)),
        dy_(args.input(0), height_, width_, layout_),
        filter_(layout_.Add<T>(args.input(1).size)),
        workspace_(layout_.Add<char>(0)) {}

  size_t scratch_bytes() const {
    size_t most = 0;
    ForEachPhase([&](const Phase&, const Phase&, const Gemm<T>& gemm) {
      most = std::max(most, gemm.scratch_bytes());
    });
    return layout_.bytes() + most;
  }

  void Run() const {
    const T* const dy = dy_.Prepare(args_);
    ForEachPhase([&](const Phase& y, const Phase& x, const Gemm<T>& gemm) {
      const int64_t start = (height_.before + y.first_output) * dy_.row_stride() +
                            (width_.before + x.first_output) * dy_.pixel_stride();
      T* const dx =
          args_.output().as<T>() + (y.first * conv_.window.width.input + x.first) * conv_.inputs;
      gemm.Run(dy + start, GatherTaps(y, x), dx, workspace_.In(args_.scratch));
    });
  }

 private:
  template <typename Visitor>
  void ForEachPhase(const Visitor& visit) const {
    const auto& [height, width] = conv_.window;
    for (int64_t i = 0; i < std::min(height.stride, height.input); ++i) {
      for (int64_t j = 0; j < std::min(width.stride, width.input); ++j) {
        const Phase y(height, i), x(width, j);
        visit(y, x, Gemm<T>(Describe(y, x), args_.threads));
      }
    }
  }

  // Copies a phase's taps in reverse order, which reads `dy` forwards, and each one transposed:
  // a row for each output of a group, and a column for each input.
  const T* GatherTaps(const Phase& y, const Phase& x) const {
    T* const gathered = filter_.In(args_.scratch);
    const int64_t tap_size = conv_.group_inputs * conv_.outputs;
    const auto gather = [&](int64_t begin, int64_t end, int) {
      const SerialGemm<T> serial;
      for (int64_t tap = begin; tap < end; ++tap) {
        const int64_t i = y.first_tap + (y.taps - 1 - tap / x.taps) * y.tap_step;
        const int64_t j = x.first_tap + (x.taps - 1 - tap % x.taps) * x.tap_step;
        const T* const from = args_.input(1).as<T>() + (i * conv_.window.width.size + j) * tap_size;
        T* const to = gathered + tap * tap_size;
        if (conv_.is_depthwise()) {
          std::copy_n(from, tap_size, to);
          continue;
        }
        for (int64_t group = 0; group < conv_.groups; ++group) {
          serial.Copy({from + group * conv_.group_outputs, 1, conv_.outputs},
                      {to + group * conv_.group_inputs, conv_.inputs}, conv_.group_outputs,
                      conv_.group_inputs);
        }
      }
    };
    args_.threads.ParallelRanges(y.taps * x.taps, (32 << 10) / (tap_size + 1) + 1, gather);
    return gathered;
  }

  GemmProblem Describe(const Phase& y, const Phase& x) const {
    const auto& [height, width] = conv_.window;
    const int64_t row = dy_.row_stride(), pixel = dy_.pixel_stride();
    const int64_t channels = conv_.inputs, tap_size = conv_.group_outputs * channels;
    GemmProblem problem;
    problem.rows = {
        {conv_.batch, dy_.image_stride(), 0, height.input * width.input * channels},
        {y.positions, row, 0, std::min(height.stride, height.input) * width.input * channels},
        {x.positions, pixel, 0, std::min(width.stride, width.input) * channels}};
    problem.depth = {{y.taps, y.taps > 1 ? y.output_step * row : 0, x.taps * tap_size, 0},
                     {x.taps, x.taps > 1 ? x.output_step * pixel : 0, tap_size, 0},
                     {conv_.group_outputs, 1, channels, 0}};
    conv_.SetGroups(problem,
                    {conv_.groups, conv_.group_outputs, conv_.group_inputs, conv_.group_inputs},
                    conv_.group_inputs);
    return problem;
  }

  const KernelArgs& args_;
  ScratchLayout layout_;
  Convolution conv_;
  Extent height_, width_;
  PaddedImages<T> dy_;
  ScratchLayout::Array<T> filter_;
  ScratchLayout::Array<char> workspace_;  // Comes last, since each phase needs a different amount.
};

const DefineKernel kConv2D("Conv2D", FloatKernel<Forward>(kAllInputs));
const DefineKernel kBackpropInput("Conv2DBackpropInput", FloatKernel<ImageGradient>(kAllInputs));
const DefineKernel kBackpropFilter("Conv2DBackpropFilter", FloatKernel<FilterGradient>(kAllInputs));

}  // namespace
}  // namespace tapeline
