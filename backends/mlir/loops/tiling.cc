#include "backends/mlir/loops/tiling.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "backends/mlir/fusion/short_rows.h"

namespace tapeline::compiler {
namespace {

// About three microseconds, in the unit of LaneOp::cost: less is not worth handing to a thread.
constexpr int64_t kTaskCost = 24'000;
constexpr int64_t kMostTasks = 128;
// The most rows that are added up one after another in memory, which bounds the rounding error.
constexpr int64_t kMostRowsInMemory = 128;
// Column sums of this many elements stay in the first-level cache.
constexpr int64_t kCachedColumns = 4096;
constexpr int64_t kShortestChunk = 128;

int64_t VectorCost(const Kernel& kernel) {
  int64_t cost = 0;
  for (const Output& output : kernel.outputs) cost += 3 * std::ssize(output.values);
  for (const Instruction& instruction : kernel.code) {
    if (instruction.op != nullptr) cost += instruction.op->cost;
    cost += 2 * instruction.depth.size;
    if (instruction.kind != Instruction::kLoad) continue;
    cost += 2 * std::min<int64_t>(std::abs(instruction.layout.inner().stride), 32);
  }
  return std::max<int64_t>(cost, 1);
}

bool Reduces(const Kernel& kernel, Along along) {
  return std::ranges::any_of(kernel.code, [&](const Instruction& instruction) {
    return instruction.kind == Instruction::kReduce && instruction.along == along;
  });
}

}  // namespace

Tiling::Tiling(const Kernel& kernel, int vector_bytes)
    : segment(SegmentLength(kernel)),
      row_length(kernel.domain.row_length != 0 ? kernel.domain.row_length : segment),
      rows(kernel.domain.size / row_length),
      batch_rows(kernel.domain.batch_rows != 0 ? kernel.domain.batch_rows : rows) {
  const int64_t cost = VectorCost(kernel);
  ChooseTile(kernel, vector_bytes, cost);
  ChooseTasks(kernel, cost);
}

int64_t Tiling::Partials(Along along) const {
  if (along == Along::kAll) return tasks();
  return along == Along::kRow ? chunks : batch_blocks();
}

void Tiling::ChooseTile(const Kernel& kernel, int vector_bytes, int64_t cost) {
  // Floats do the heavy work, so they fill the registers, and a wider integer takes two.
  int widest = 1;
  int widest_real = 0;
  for (const Instruction& instruction : kernel.code) {
    widest = std::max<int>(widest, instruction.type.bytes);
    if (instruction.type.is_real())
      widest_real = std::max<int>({widest_real, instruction.type.bytes, 4});
  }
  width = static_cast<int>(std::min<uint64_t>(
      vector_bytes / (widest_real != 0 ? widest_real : widest), std::bit_ceil<uint64_t>(segment)));

  const int parts = kernel.Has(Instruction::kProduct) ? kProductParts
                    : cost <= 320                     ? 4
                    : cost <= 640                     ? 2
                                                      : 1;
  const int64_t vectors = CeilDiv(segment, width);
  // A loop and its tail would be as much code as a tile of a few more vectors.
  tile_vectors = vectors < 2 * parts ? static_cast<int>(vectors) : parts;
  if (!row_is_one_tile()) return;
  tile_rows = std::max(parts / tile_vectors, 1);
  while (batch_rows % tile_rows != 0) --tile_rows;
}

void Tiling::ChooseTasks(const Kernel& kernel, int64_t cost) {
  const int64_t work = cost * rows * segments() * CeilDiv(segment, width);
  const auto wanted = static_cast<int64_t>(
      std::bit_floor<uint64_t>(std::clamp<int64_t>(work / kTaskCost, 1, kMostTasks)));
  const bool keeps_rows =
      row_is_one_tile() || std::ranges::any_of(kernel.outputs, &Output::per_row) ||
      (Reduces(kernel, Along::kRow) && TasksOwnRows(kernel.domain.size, row_length));
  const int64_t most_chunks = keeps_rows ? 1 : std::max<int64_t>(row_length / kShortestChunk, 1);

  block_rows = CeilDiv(rows, wanted);
  int64_t fewest_chunks = 1;
  if (Reduces(kernel, Along::kColumn)) {
    // Each block writes a row of partial results, so blocks are tall, or whole batches if the
    // columns give tasks enough.
    block_rows = std::max<int64_t>(block_rows, 32);
    if (batch_rows <= kMostRowsInMemory && most_chunks >= wanted) block_rows = batch_rows;
    if (!row_is_one_tile()) block_rows = std::min(block_rows, kMostRowsInMemory);
    fewest_chunks = CeilDiv(row_length, kCachedColumns);
  }
  block_rows = RoundUp(CeilDiv(batch_rows, CeilDiv(batch_rows, block_rows)), tile_rows);
  task_blocks = CeilDiv(blocks(), wanted);

  const int64_t split = std::min(most_chunks, std::max(fewest_chunks, CeilDiv(wanted, tasks())));
  const int64_t unit = segments() > 1 ? 1 : tile_length();
  const int64_t units = segments() > 1 ? segments() : std::max<int64_t>(segment / unit, 1);
  chunks = CeilDiv(units, CeilDiv(units, split));
  chunk_length = CeilDiv(units, split) * unit;
}

}  // namespace tapeline::compiler
