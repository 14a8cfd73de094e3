// Cutting the operands of an elementwise op, whatever their strides, into tiles that fit the
// first-level cache.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/view.h"
#include "eager/elementwise/box.h"
#include "eager/threads.h"

namespace tapeline {

// The output, and up to three inputs.
inline constexpr int kMaxOperands = 4;
// The most that one operand's part of a tile takes.
inline constexpr int kTileBytes = 8192;

struct Tile {
  DimSpan shape() const { return {extents, static_cast<size_t>(rank)}; }
  StridedBytes Packed(char* buffer) const { return {buffer, packed}; }
  // Writes the output's part from a packed buffer, with streaming stores if asked.
  void WriteOutput(char* buffer, int element_size, bool streams) const;

  int rank;
  int64_t size;
  int64_t extents[kMaxRank];
  int64_t packed[kMaxRank];  // the strides of a row-major buffer
  StridedBytes operands[kMaxOperands];
};

// Operand 0 is the output, to which the inputs broadcast. Axes are put in the order of the output's
// memory, and merged where every operand allows. At least one is left.
class Tiling {
 public:
  // A tile has at most `capacity` elements. The output is not empty.
  Tiling(const View& out, absl::Span<const View> inputs, int64_t capacity);

  // Tiles at the far edges are smaller.
  int64_t tile_size() const { return tile_size_; }
  int64_t row_length() const { return extents_[rank_ - 1]; }
  // Whether some input is contiguous along another axis than the output is.
  bool transposes() const { return transposed_axis_ >= 0; }
  // Whether each tile sees the same elements of the operand.
  bool IsInvariant(int operand) const;

  // Calls `body(first, last)` for ranges of tiles that have about `grain` elements each.
  template <typename Body>
  void Share(Threads threads, int64_t grain, Body body) const {
    if (count_ * tile_size_ < 2 * grain) return body(0, count_);
    threads.ParallelRanges(count_, std::max<int64_t>(grain / tile_size_, 1),
                           [&](int64_t first, int64_t last, int) { body(first, last); });
  }

  void Locate(int64_t index, Tile& tile) const;

 private:
  void MergeAxes(const View* const* views);
  int FindTransposedAxis() const;
  void ChooseExtents(int64_t capacity);

  int num_operands_;
  int rank_ = 0;
  int transposed_axis_;
  int64_t count_ = 1;
  int64_t tile_size_ = 1;
  int64_t dims_[kMaxRank];
  int64_t extents_[kMaxRank];
  int64_t counts_[kMaxRank];
  int64_t strides_[kMaxOperands][kMaxRank];
  char* data_[kMaxOperands];
  int64_t element_sizes_[kMaxOperands];
};

}  // namespace tapeline
