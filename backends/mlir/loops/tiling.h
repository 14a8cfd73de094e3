// How a kernel's positions are cut up: into tasks for the threads, and into tiles of a few vectors.
// It depends on shapes and on the processor, and never on the number of threads.
#pragma once

#include <cstdint>
#include <vector>

#include "backends/mlir/fusion/kernel.h"

namespace tapeline::compiler {

enum class Sharing {
  kBetweenThreads,
  kNone,  // As in the body of a generated loop.
};

struct Tiling {
  Tiling(const Kernel& kernel, int vector_bytes, Sharing sharing);

  int64_t segments() const { return row_length / segment; }
  int64_t tile_length() const { return int64_t{width} * tile_vectors; }
  // Whether a row fits one tile, and so stays in registers.
  bool row_is_one_tile() const { return row_length == segment && segment <= tile_length(); }
  // The rows of a batch that are left over for a shorter tile, which its last block takes on.
  int spare_rows() const { return static_cast<int>(batch_rows % tile_rows); }
  int64_t batch_blocks() const { return CeilDiv(batch_rows - spare_rows(), block_rows); }
  int64_t blocks() const { return rows / batch_rows * batch_blocks(); }
  int64_t tasks() const { return CeilDiv(blocks(), task_blocks) * chunks; }
  // How many partial results the kernel writes for each result of a reduction.
  int64_t Partials(Along along) const;

  // A row is made of segments, along which every access has one stride.
  int64_t segment;
  int64_t row_length;
  int64_t rows;
  // No tile or block crosses from one batch to the next.
  int64_t batch_rows;
  std::vector<Level> levels;
  // In the unit of LaneOp::cost.
  int64_t work = 0;
  // As tl_plan_kernel has it.
  bool is_brief = false;

  int width = 1;
  int tile_vectors = 1;
  // Every load has one stride from each of a tile's rows to the next.
  int tile_rows = 1;

  // A block is some rows of one batch. A task takes one chunk of each row in some blocks.
  int64_t block_rows = 1;
  int64_t task_blocks = 1;
  int64_t chunks = 1;
  // In segments, or in positions if the row is one segment.
  int64_t chunk_length = 0;

 private:
  void ChooseWidth(const Kernel& kernel, int vector_bytes);
  // Gives the number of rows that a tile would best have.
  int ChooseTileLength(const Kernel& kernel, int64_t cost, int64_t row_cost);
  void ChooseTileRows(const Kernel& kernel, int wanted);
  void ChooseTasks(const Kernel& kernel, int64_t wanted);
};

}  // namespace tapeline::compiler
