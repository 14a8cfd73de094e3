#include "backends/mlir/loops/tiling.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>

namespace tapeline::compiler {
namespace {

// About two microseconds, in the unit of LaneOp::cost.
constexpr int64_t kTaskCost = 24'000;
// Even less is cut in two, so that each core keeps to the rows that it had in the steps before.
constexpr int64_t kHalvedCost = kTaskCost / 3;
constexpr int64_t kLongCost = 8 * kTaskCost;
constexpr int64_t kMostTasks = 128;
// The most rows that are added up one after another in memory, which bounds the rounding error.
constexpr int64_t kMostRowsInMemory = 128;
// Column sums of this many elements stay in the first-level cache.
constexpr int64_t kCachedColumns = 4096;
constexpr int64_t kUncachedElements = 1 << 22;
constexpr int64_t kShortestChunk = 128;
constexpr int64_t kShortestBlock = 32;
// The most that a tile is unrolled to, which bounds the time to compile it.
constexpr int64_t kMostTileCost = 1280;
constexpr int64_t kReductionCost = 12;

// The cost of one vector's worth of the values of one level.
int64_t Cost(const Kernel& kernel, const std::vector<Level>& levels, Level level) {
  int64_t cost = 0;
  for (const Output& output : kernel.outputs) {
    if (output.kind == Output::kElements && level == Level::kElement) {
      cost += 3 * std::ssize(output.values);
    }
  }
  for (size_t id = 0; id < levels.size(); ++id) {
    const Instruction& instruction = kernel.code[id];
    if (instruction.kind == Instruction::kReduce) {
      cost += level == Level::kElement           ? instruction.op->cost
              : instruction.along == Along::kRow ? kReductionCost
                                                 : 0;
    } else if (levels[id] == level && instruction.kind == Instruction::kLoad) {
      cost += 2 * std::clamp<int64_t>(std::abs(instruction.layout.inner().stride), 1, 32);
    } else if (levels[id] == level && instruction.op != nullptr) {
      cost += instruction.op->cost + 2 * instruction.depth.size;
    }
  }
  return cost;
}

}  // namespace

Tiling::Tiling(const Kernel& kernel, int vector_bytes, Sharing sharing)
    : segment(kernel.SegmentLength()),
      row_length(kernel.domain.row_length != 0 ? kernel.domain.row_length : segment),
      rows(kernel.domain.size / row_length),
      batch_rows(kernel.domain.batch_rows != 0 ? kernel.domain.batch_rows : rows),
      levels(kernel.Levels(row_length)) {
  const int64_t cost = std::max<int64_t>(Cost(kernel, levels, Level::kElement), 1);
  const int64_t row_cost = Cost(kernel, levels, Level::kRow);
  ChooseWidth(kernel, vector_bytes);
  ChooseTileRows(kernel, ChooseTileLength(kernel, cost, row_cost));
  work = rows * (cost * segments() * CeilDiv(segment, width) + row_cost / tile_rows);
  is_brief = work < kLongCost;
  const bool is_shared = sharing == Sharing::kBetweenThreads && work >= kHalvedCost;
  const uint64_t tasks = is_shared ? std::clamp<int64_t>(work / kTaskCost, 2, kMostTasks) : 1;
  ChooseTasks(kernel, static_cast<int64_t>(std::bit_floor(tasks)));
}

int64_t Tiling::Partials(Along along) const {
  if (along == Along::kAll) return tasks();
  return along == Along::kRow ? chunks : batch_blocks();
}

// Floats do the heavy work, so they fill the registers, and a wider integer takes two.
void Tiling::ChooseWidth(const Kernel& kernel, int vector_bytes) {
  int widest = 1;
  int widest_real = 0;
  for (const Instruction& instruction : kernel.code) {
    widest = std::max<int>(widest, instruction.type.bytes);
    if (instruction.type.is_real())
      widest_real = std::max<int>({widest_real, instruction.type.bytes, 4});
  }
  const int lanes = vector_bytes / (widest_real != 0 ? widest_real : widest);
  width = static_cast<int>(std::min<uint64_t>(lanes, std::bit_ceil<uint64_t>(segment)));
}

int Tiling::ChooseTileLength(const Kernel& kernel, int64_t cost, int64_t row_cost) {
  const auto affordable = [&](int64_t most) {
    return static_cast<int>(std::clamp<int64_t>(kMostTileCost / cost, 1, most));
  };
  const bool multiplies = kernel.Has(Instruction::kProduct);
  const int parts = multiplies ? kProductParts : affordable(4);
  const int64_t vectors = CeilDiv(segment, width);
  // A loop and its tail would be as much code as a tile of a few more vectors.
  tile_vectors = vectors < 2 * parts ? static_cast<int>(vectors) : parts;
  const bool adds_columns = !multiplies && segments() == 1 && !row_is_one_tile() &&
                            !kernel.Reductions(Along::kColumn).empty();
  // Many short columns are added up in tall tiles, and not row by row in memory.
  if (adds_columns && batch_rows <= 32 && rows >= 16 * batch_rows) {
    tile_vectors = 1;
    return affordable(16);
  }
  // Memory delivers several rows at once faster than one, though it does not take them so.
  if (adds_columns && kernel.domain.size >= kUncachedElements && batch_rows >= 256 &&
      vectors > 16 && std::ranges::count(kernel.outputs, Output::kElements, &Output::kind) == 0 &&
      affordable(8) >= 4) {
    tile_vectors = 1;
    return affordable(8);
  }
  if (multiplies || segments() > 1 || rows < 16 || vectors > 16 || 32 * row_cost < cost * vectors) {
    return row_is_one_tile() ? std::max(parts / tile_vectors, 1) : 1;
  }
  // The values of a tile's rows share one vector, so where they count, a tile is tall and thin.
  if (vectors > 2) tile_vectors = 1;
  return std::max(affordable(vectors > 2 ? 8 : 12) / tile_vectors, 1);
}

void Tiling::ChooseTileRows(const Kernel& kernel, int wanted) {
  if (wanted == 1) return;
  int64_t run = batch_rows;
  for (const Instruction& instruction : kernel.code) {
    if (!instruction.is_load()) continue;
    const Layout down = instruction.layout.Every(row_length);
    if (!down.dims().empty()) run = std::gcd(run, down.inner().size);
  }
  if (kernel.domain.batch_rows == 0) batch_rows = run;
  const int most = static_cast<int>(std::min<int64_t>({wanted, width, run}));
  for (tile_rows = most; run % tile_rows != 0;) --tile_rows;
  if (2 * tile_rows <= most && run == batch_rows) tile_rows = most;
}

void Tiling::ChooseTasks(const Kernel& kernel, int64_t wanted) {
  const bool keeps_rows =
      row_is_one_tile() || tile_rows > 1 ||
      std::ranges::count(kernel.outputs, Output::kRows, &Output::kind) != 0 ||
      (!kernel.Reductions(Along::kRow).empty() && TasksOwnRows(kernel.domain.size, row_length));
  const int64_t most_chunks = keeps_rows ? 1 : std::max<int64_t>(row_length / kShortestChunk, 1);

  block_rows = CeilDiv(rows, wanted);
  int64_t fewest_chunks = 1;
  if (!kernel.Reductions(Along::kColumn).empty()) {
    // Each block writes a row of partial results, so blocks are tall, or whole batches if the
    // columns give tasks enough. A single batch's rows are still divided, as other steps do.
    block_rows = std::max(block_rows, kShortestBlock);
    const bool divides_rows = rows == batch_rows && rows >= 2 * kShortestBlock;
    if (!divides_rows && batch_rows <= kMostRowsInMemory && most_chunks >= wanted) {
      block_rows = batch_rows;
    }
    if (!row_is_one_tile()) block_rows = std::min(block_rows, kMostRowsInMemory * tile_rows);
    fewest_chunks = CeilDiv(row_length, kCachedColumns);
  }
  block_rows = RoundUp(CeilDiv(batch_rows - spare_rows(), batch_blocks()), tile_rows);
  task_blocks = CeilDiv(blocks(), wanted);

  const int64_t split =
      wanted == 1 ? 1 : std::min(most_chunks, std::max(fewest_chunks, CeilDiv(wanted, tasks())));
  const int64_t unit = segments() > 1 ? 1 : tile_length();
  const int64_t units = segments() > 1 ? segments() : std::max<int64_t>(segment / unit, 1);
  chunks = CeilDiv(units, CeilDiv(units, split));
  chunk_length = CeilDiv(units, split) * unit;
}

}  // namespace tapeline::compiler
