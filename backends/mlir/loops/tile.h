// Writes the straight code for one tile of a kernel: its loads, its arithmetic and its stores.
//
// An element's value has a vector for each part of the tile, row after row. A row's value is one
// vector with a lane for each row, and a uniform value is one vector of equal lanes.
#pragma once

#include <vector>

#include "backends/mlir/emit/pack.h"
#include "backends/mlir/loops/index.h"
#include "backends/mlir/loops/loop_nest.h"

namespace tapeline::compiler {

struct Tile {
  Index row;
  int rows;
  Index segment;
  Index column;
  // 0 stands for the rows' own values, and none of their elements.
  int64_t length;
};

class TileEmitter {
 public:
  TileEmitter(const LoopNest& nest, Builder& builder, Values buffers);

  const LaneContext& context() const { return context_; }
  const Tile& tile() const { return tile_; }
  // The parts in each of the tile's rows.
  int vectors() const { return static_cast<int>(CeilDiv(tile_.length, tiling_.width)); }
  void Enter(const Tile& tile);

  // An instruction's value, with a vector for each part.
  Values Spread(int id) const;
  void Set(int id, Value value) { values_[id] = {value}; }

  void Compute(int id);
  void Spill(int id) const;
  void Reload(int id);
  void PrefetchNextRows(int id) const;
  void PrefetchOutput(int output) const;
  void StoreElements(int output) const;
  // Stores the first `count` lanes of an output's values, which are one vector each.
  void StoreLanesOf(int output, const Index& position, int count) const;

  // Where one of the parts of a row adds up, in the output of a reduction along columns.
  Value ColumnAddress(int id, const Index& block, int part) const;

 private:
  int parts() const { return static_cast<int>(context_.active.size()); }
  // Whether a part is a whole number of cache lines into its row of the tile.
  bool StartsLine(int part, Element type) const;
  Index SegmentNumber(int row) const;
  Index Column(int part) const;
  // Where a load's row starts, and how far it is from there to the next.
  Index Start(const Instruction& load) const;
  int64_t RowStride(const Instruction& load) const;
  Value Address(const Instruction& load, int part, int rows_ahead = 0) const;
  Value OutputAddress(int output, int piece, int part) const;
  Value SpillAddress(int id, int part) const;

  Value Load(const Instruction& load, int part) const;
  Values Multiply(const Instruction& product) const;
  Pack PackOf(int id, Values parts) const;

  const LoopNest& nest_;
  const Kernel& kernel_;
  const Tiling& tiling_;
  Builder& b_;
  LaneContext context_;
  Values buffers_;
  std::vector<Values> values_;
  Tile tile_;
};

}  // namespace tapeline::compiler
