// The transforms of Winograd's F(2x2, 3x3), over runs of channels. It computes a tile of 2x2
// outputs from 4x4 inputs with 16 multiplications in place of 36: inputs and filter are each taken
// to 16 points, multiplied there, and the products taken back.
#pragma once

#include <cstdint>

namespace tapeline {

inline constexpr int kWinogradPoints = 16;

// Tiles are two pixels apart, and are counted through the rows of each image in turn.
struct TileGrid {
  int64_t rows, columns;  // Of tiles in an image.
  int64_t height, width, channels;
  int64_t top, left;  // Where the first tile starts. Beyond the image all is zero.
};

struct TileRun {
  int64_t first, tiles;
  int64_t channels;  // How many, from where the images' pointer is.
};

// Point p of item i starts at data[p * point_stride + i * item_stride].
struct Points {
  float* data;
  int64_t point_stride, item_stride;
};

// Tap t of row i of a filter starts at t * tap_stride + i * row_stride.
struct FilterBlock {
  int64_t rows, columns;
  int64_t tap_stride, row_stride;
};

// Those that leave the points give false if any result is not finite.
struct WinogradTransforms {
  void (*from_inputs)(const TileGrid& grid, const TileRun& run, const float* images, Points to);
  void (*from_filter)(const FilterBlock& block, const float* filter, Points to);
  bool (*to_outputs)(const TileGrid& grid, const TileRun& run, Points from, float* images);

  // The adjoints of the last two, for the filter's gradient.
  bool (*to_filter)(const FilterBlock& block, Points from, float* filter);
  void (*from_outputs)(const TileGrid& grid, const TileRun& run, const float* images, Points to);

  // The sums of magnitudes along each row, and down each column, of a dense matrix.
  void (*weigh_rows)(const float* matrix, int64_t rows, int64_t columns, float* sums);
  void (*weigh_columns)(const float* matrix, int64_t rows, int64_t columns, float* sums);
};

const WinogradTransforms& GetWinogradTransforms();

}  // namespace tapeline
