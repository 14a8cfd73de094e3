#include "eager/convolution/winograd.h"

#include <algorithm>
#include <atomic>

#include "eager/convolution/winograd_transforms.h"
#include "eager/gemm/rounding.h"
#include "eager/gemm/scratch.h"
#include "eager/gemm/strided.h"

namespace tapeline {
namespace {

// Channels are taken in blocks of this many, so that a task's points stay in its core's cache.
constexpr int64_t kChannelBlock = 64;

// Room for the points of some items. Rows are whole cache lines, and one more line between the
// points keeps them from all falling into the same sets of the cache.
class PointArray {
 public:
  PointArray(int64_t items, int64_t channels, ScratchLayout& layout, int64_t copies = 1)
      : item_stride_(RoundUp(channels, 16)),
        point_stride_((items * item_stride_) | 16),
        array_(layout.Add<float>(kWinogradPoints * point_stride_, copies)) {}

  Points In(void* scratch, int64_t copy = 0, int64_t item = 0) const {
    return {array_.In(scratch) + copy * kWinogradPoints * point_stride_ + item * item_stride_,
            point_stride_, item_stride_};
  }

 private:
  int64_t item_stride_, point_stride_;
  ScratchLayout::Array<float> array_;
};

Strided<float> AtPoint(Points points, int point) {
  return {points.data + point * points.point_stride, points.item_stride};
}

// The transforms mix a filter's taps, so the rounding of a strong tap reaches the results of a weak
// one. A large pixel would then show through a tap that is zero, as in a shift or a causal mask.
class TapBalance {
 public:
  // Each tap is a matrix, and each of its rows, or else columns, is weighed by itself.
  TapBalance(int64_t rows, int64_t columns, bool by_row, ScratchLayout& layout)
      : rows_(rows),
        columns_(columns),
        count_(by_row ? rows : columns),
        weigh_(by_row ? GetWinogradTransforms().weigh_rows : GetWinogradTransforms().weigh_columns),
        weights_(layout.Add<float>(count_, kTaps)) {}

  bool Holds(const float* filter, void* scratch, Threads threads) const {
    float* const weights = weights_.In(scratch);
    const int64_t size = rows_ * columns_;
    (size > kChannelBlock * kChannelBlock ? threads : Threads(1))
        .ParallelFor(kTaps, [&](int64_t tap, int) {
          weigh_(filter + tap * size, rows_, columns_, weights + tap * count_);
        });
    for (int64_t i = 0; i < count_; ++i) {
      float least = weights[i], most = least;
      for (int tap = 1; tap < kTaps; ++tap) {
        least = std::min(least, weights[tap * count_ + i]);
        most = std::max(most, weights[tap * count_ + i]);
      }
      if (most > kGreatestRatio * least) return false;
    }
    return true;
  }

 private:
  static constexpr int kTaps = 9;
  static constexpr float kGreatestRatio = 16;

  int64_t rows_, columns_, count_;
  decltype(WinogradTransforms::weigh_rows) weigh_;
  ScratchLayout::Array<float> weights_;
};

// What is read and what is written, for a correlation in which each pixel of `to` sees the 3x3 of
// `from` that starts `top` and `left` away.
struct Grids {
  static Grids Of(const Convolution& conv, bool backwards) {
    const auto& [height, width] = conv.window;
    TileGrid images = {0, 0, height.input, width.input, conv.inputs, 0, 0};
    TileGrid outputs = {0, 0, height.output, width.output, conv.outputs, 0, 0};
    Grids grids = backwards ? Grids{outputs, images} : Grids{images, outputs};
    grids.from.rows = grids.to.rows = CeilDiv(grids.to.height, 2);
    grids.from.columns = grids.to.columns = CeilDiv(grids.to.width, 2);
    grids.from.top = backwards ? height.before - 2 : -height.before;
    grids.from.left = backwards ? width.before - 2 : -width.before;
    grids.tiles = conv.batch * grids.to.rows * grids.to.columns;
    return grids;
  }

  TileGrid from, to;
  int64_t tiles = 0;
};

// The forward pass, or the images' gradient, which is the same with the filter turned round.
class Correlation {
 public:
  explicit Correlation(const WinogradConvolution& job)
      : threads_(job.threads),
        backwards_(job.pass == ConvolutionPass::kImageGradient),
        grids_(Grids::Of(job.convolution, backwards_)),
        depth_(grids_.from.channels),
        columns_(grids_.to.channels),
        blocks_(CeilDiv(columns_, kChannelBlock)),
        run_(TilesPerRun()),
        filter_(depth_, std::min(columns_, kChannelBlock), layout_, blocks_),
        inputs_(run_, depth_, layout_, threads_.count()),
        products_(run_, std::min(columns_, kChannelBlock), layout_, threads_.count()),
        balance_(job.convolution.inputs, job.convolution.outputs, backwards_, layout_) {}

  size_t scratch_bytes() const { return layout_.bytes(); }

  bool Run(const float* from, const float* filter, float* to, void* scratch) const {
    if (!balance_.Holds(filter, scratch, threads_)) return false;
    TransformFilter(filter, scratch);
    std::atomic<bool> finite = true;
    // With few runs of tiles, each block of channels is a task of its own.
    const int64_t runs = CeilDiv(grids_.tiles, run_), parts = runs < 8 ? blocks_ : 1;
    threads_.ParallelFor(runs * parts, [&](int64_t task, int worker) {
      const int64_t first = task % runs * run_, tiles = std::min(run_, grids_.tiles - first);
      const Points inputs = inputs_.In(scratch, worker), products = products_.In(scratch, worker);
      transforms_.from_inputs(grids_.from, {first, tiles, depth_}, from, inputs);
      for (int64_t block = task / runs; block < blocks_; block += parts) {
        const int64_t columns = std::min(kChannelBlock, columns_ - block * kChannelBlock);
        for (int point = 0; point < kWinogradPoints; ++point) {
          gemm_.Multiply(AtPoint(inputs, point), AtPoint(filter_.In(scratch, block), point),
                         AtPoint(products, point), tiles, depth_, columns, false);
        }
        if (!transforms_.to_outputs(grids_.to, {first, tiles, columns}, products,
                                    to + block * kChannelBlock)) {
          finite = false;
        }
      }
    });
    return finite;
  }

 private:
  // A filter that does not fit the cache is read again for each run, so longer runs pay then.
  int64_t TilesPerRun() const {
    const int64_t most = depth_ * columns_ > kChannelBlock * kChannelBlock ? 48 : 24;
    return RoundUp(CeilDiv(grids_.tiles, CeilDiv(grids_.tiles, most)), 2);
  }

  void TransformFilter(const float* filter, void* scratch) const {
    constexpr int64_t kRows = 16;
    const int64_t parts = CeilDiv(depth_, kRows), tap_size = depth_ * columns_;
    const Threads threads = tap_size > kChannelBlock * kChannelBlock ? threads_ : Threads(1);
    threads.ParallelFor(blocks_ * parts, [&](int64_t task, int) {
      const int64_t block = task / parts, row = task % parts * kRows,
                    column = block * kChannelBlock;
      const int64_t rows = std::min(kRows, depth_ - row),
                    columns = std::min(kChannelBlock, columns_ - column);
      const Points to = filter_.In(scratch, block, row);
      if (!backwards_) {
        return transforms_.from_filter({rows, columns, tap_size, columns_},
                                       filter + row * columns_ + column, to);
      }
      alignas(64) float turned[9][kRows * kChannelBlock];
      for (int tap = 0; tap < 9; ++tap) {
        gemm_.Copy({filter + tap * tap_size + column * depth_ + row, 1, depth_},
                   {turned[8 - tap], kChannelBlock}, rows, columns);
      }
      transforms_.from_filter({rows, columns, kRows * kChannelBlock, kChannelBlock}, &turned[0][0],
                              to);
    });
  }

  const WinogradTransforms& transforms_ = GetWinogradTransforms();
  SerialGemm<float> gemm_;
  Threads threads_;
  bool backwards_;
  Grids grids_;
  int64_t depth_, columns_, blocks_, run_;
  ScratchLayout layout_;
  PointArray filter_, inputs_, products_;
  TapBalance balance_;
};

// A task sums one block of the filter over a part of the tiles.
class FilterGradient {
 public:
  explicit FilterGradient(const WinogradConvolution& job)
      : threads_(job.threads),
        grids_(Grids::Of(job.convolution, false)),
        rows_(grids_.from.channels),
        columns_(grids_.to.channels),
        row_blocks_(CeilDiv(rows_, kChannelBlock)),
        blocks_(row_blocks_ * CeilDiv(columns_, kChannelBlock)),
        parts_(std::clamp<int64_t>(grids_.tiles / (4 * kRun), 1, CeilDiv(16, blocks_))),
        inputs_(kRun, std::min(rows_, kChannelBlock), layout_, threads_.count()),
        outputs_(kRun, std::min(columns_, kChannelBlock), layout_, threads_.count()),
        sums_(std::min(rows_, kChannelBlock), std::min(columns_, kChannelBlock), layout_,
              threads_.count()),
        partial_filters_(layout_.Add<float>(9 * rows_ * columns_, parts_ - 1)),
        balance_(1, rows_ * columns_, true, layout_) {}

  size_t scratch_bytes() const { return layout_.bytes(); }

  bool Run(const float* images, const float* dy, float* filter, void* scratch) const {
    const int64_t tap_size = rows_ * columns_;
    float* const partial_filters = partial_filters_.In(scratch);
    std::atomic<bool> finite = true;
    threads_.ParallelFor(parts_ * blocks_, [&](int64_t task, int worker) {
      const int64_t part = task / blocks_, block = task % blocks_;
      const int64_t row = block % row_blocks_ * kChannelBlock,
                    column = block / row_blocks_ * kChannelBlock;
      const int64_t rows = std::min(kChannelBlock, rows_ - row),
                    columns = std::min(kChannelBlock, columns_ - column);
      const Points inputs = inputs_.In(scratch, worker), outputs = outputs_.In(scratch, worker);
      const Points sums = sums_.In(scratch, worker);
      const int64_t begin = grids_.tiles * part / parts_, end = grids_.tiles * (part + 1) / parts_;
      for (int64_t first = begin; first < end; first += kRun) {
        const int64_t tiles = std::min(kRun, end - first);
        transforms_.from_inputs(grids_.from, {first, tiles, rows}, images + row, inputs);
        transforms_.from_outputs(grids_.to, {first, tiles, columns}, dy + column, outputs);
        for (int point = 0; point < kWinogradPoints; ++point) {
          gemm_.Multiply(AtPoint(inputs, point).Transposed(), AtPoint(outputs, point),
                         AtPoint(sums, point), rows, tiles, columns, first > begin);
        }
      }
      float* const to = part == 0 ? filter : partial_filters + (part - 1) * 9 * tap_size;
      if (!transforms_.to_filter({rows, columns, tap_size, columns_}, sums,
                                 to + row * columns_ + column)) {
        finite = false;
      }
    });
    AddParts(filter, partial_filters, parts_ - 1, 9 * tap_size, threads_);
    return finite && balance_.Holds(filter, scratch, threads_);
  }

 private:
  static constexpr int64_t kRun = 32;

  const WinogradTransforms& transforms_ = GetWinogradTransforms();
  SerialGemm<float> gemm_;
  Threads threads_;
  Grids grids_;
  int64_t rows_, columns_, row_blocks_, blocks_, parts_;
  ScratchLayout layout_;
  PointArray inputs_, outputs_, sums_;
  ScratchLayout::Array<float> partial_filters_;
  TapBalance balance_;
};

}  // namespace

bool WinogradConvolution::Suits(const Convolution& conv) {
  const auto is_plain = [](const WindowAxis& axis) {
    return axis.size == 3 && axis.stride == 1 && axis.dilation == 1 && axis.input >= 4 &&
           axis.output >= 4;
  };
  return conv.groups == 1 && is_plain(conv.window.height) && is_plain(conv.window.width) &&
         conv.inputs >= 16 && conv.outputs >= 16 && Grids::Of(conv, false).tiles >= 32;
}

size_t WinogradConvolution::scratch_bytes() const {
  return pass == ConvolutionPass::kFilterGradient ? FilterGradient(*this).scratch_bytes()
                                                  : Correlation(*this).scratch_bytes();
}

bool WinogradConvolution::Run(const float* first, const float* second, float* result,
                              void* scratch) const {
  return pass == ConvolutionPass::kFilterGradient
             ? FilterGradient(*this).Run(first, second, result, scratch)
             : Correlation(*this).Run(first, second, result, scratch);
}

}  // namespace tapeline
