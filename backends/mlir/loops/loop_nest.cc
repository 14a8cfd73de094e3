#include "backends/mlir/loops/loop_nest.h"

#include <algorithm>

#include "backends/mlir/loops/accumulators.h"
#include "backends/mlir/loops/memory.h"
#include "backends/mlir/loops/tile.h"

namespace tapeline::compiler {
namespace {

// An output of this size would leave the last-level cache before anything read it.
constexpr int64_t kStreamedBytes = 24 << 20;

// The loops of one task, from the outside in: blocks, rows, passes, segments and columns.
class TaskEmitter {
 public:
  TaskEmitter(const LoopNest& nest, Builder& builder, Values buffers, Value number)
      : kernel_(nest.kernel),
        tiling_(nest.tiling),
        passes_(nest.passes),
        b_(builder),
        tiles_(nest, builder, std::move(buffers)),
        sums_(kernel_, tiles_.context()),
        task_(tiling_.tasks() == 1 ? At(0) : Index(b_, number)),
        chunk_(task_ % tiling_.chunks),
        block_(At(0)) {}

  void Task() {
    const Index first = task_ / tiling_.chunks * tiling_.task_blocks;
    const std::vector<int> totals = kernel_.Reductions(Along::kAll);
    for (const int id : totals) sums_.Open(id, tiling_.tile_vectors);
    sums_.Loop(first, (first + tiling_.task_blocks).AtMost(tiling_.blocks()), 1,
               tiling_.task_blocks, [&](const Index& block) { Block(block); });
    for (const int id : totals) tiles_.Set(id, sums_.ToLanes(id, sums_.Close(id), 1));
    for (int index = 0; index < std::ssize(kernel_.outputs); ++index) {
      if (std::ranges::count(totals, kernel_.outputs[index].values[0]) != 0) {
        tiles_.StoreLanesOf(index, task_, 1);
      }
    }
  }

 private:
  Index At(int64_t constant) const { return {b_, constant}; }

  void Block(const Index& block) {
    block_ = block;
    // Columns add up in registers if a row fits them, and otherwise in the output.
    const std::vector<int> columns = kernel_.Reductions(Along::kColumn);
    if (tiling_.row_is_one_tile()) {
      for (const int id : columns) sums_.Open(id, tiling_.tile_vectors);
    } else if (!columns.empty()) {
      ForEachTile(At(0), 1, [&] {
        for (const int id : columns) StoreColumns(id, Values(tiles_.vectors(), sums_.Identity(id)));
      });
    }

    const bool one_batch = tiling_.batch_rows == tiling_.rows;
    const Index batch = one_batch ? At(0) : block / tiling_.batch_blocks() * tiling_.batch_rows;
    const Index number = one_batch ? block : block % tiling_.batch_blocks();
    const Index begin = batch + number * tiling_.block_rows;
    const Index spare = batch + (tiling_.batch_rows - tiling_.spare_rows());
    sums_.Loop(begin, (begin + tiling_.block_rows).AtMost(spare), tiling_.tile_rows,
               tiling_.block_rows / tiling_.tile_rows,
               [&](const Index& row) { Rows(row, tiling_.tile_rows); });
    if (tiling_.spare_rows() != 0) {
      IfLast(number, tiling_.batch_blocks(), [&] { Rows(spare, tiling_.spare_rows()); });
    }

    if (!tiling_.row_is_one_tile()) return;
    ForEachTile(At(0), 1, [&] {
      for (const int id : columns) {
        Values sums = sums_.Close(id);
        for (Value& sum : sums) sum = sums_.Start(id, sum);
        StoreColumns(id, sums);
      }
    });
  }

  void Rows(const Index& row, int rows) {
    for (const Pass& pass : passes_.list) {
      tiles_.Enter({row, rows, At(0), At(0), 0});
      for (const Action& action : pass.per_row) Do(action);
      if (pass.per_element.empty()) continue;
      std::vector<int> reductions;
      for (const Action& action : pass.per_element) {
        if (action.kind == Action::kAccumulate && kernel_.code[action.index].along == Along::kRow) {
          reductions.push_back(action.index);
          sums_.Open(action.index, rows * tiling_.tile_vectors);
        }
      }
      ForEachTile(row, rows, [&] {
        for (const Action& action : pass.per_element) Do(action);
      });
      for (const int id : reductions) tiles_.Set(id, sums_.ToLanes(id, sums_.Close(id), rows));
    }
  }

  // Covers the task's chunk of some rows.
  void ForEachTile(const Index& row, int rows, const std::function<void()>& body) {
    const int64_t step = tiling_.tile_length();
    const int64_t whole = tiling_.segment / step * step;
    const auto visit = [&](const Index& segment, const Index& column, int64_t length) {
      tiles_.Enter({row, rows, segment, column, length});
      body();
    };
    const auto columns = [&](const Index& segment, const Index& begin, int64_t length) {
      if (whole == 0) return;
      sums_.Loop(begin, (begin + length).AtMost(whole), step, length / step,
                 [&](const Index& column) { visit(segment, column, step); });
    };
    const int64_t tail = tiling_.segment - whole;
    const Index begin = chunk_ * tiling_.chunk_length;
    if (tiling_.segments() == 1) {
      columns(At(0), begin, tiling_.chunk_length);
      if (tail != 0) IfLast(chunk_, tiling_.chunks, [&] { visit(At(0), At(whole), tail); });
      return;
    }
    sums_.Loop(begin, (begin + tiling_.chunk_length).AtMost(tiling_.segments()), 1,
               tiling_.chunk_length, [&](const Index& segment) {
                 columns(segment, At(0), whole);
                 if (tail != 0) visit(segment, At(whole), tail);
               });
  }

  // As a loop of one trip or none, which carries the reductions like any other.
  void IfLast(const Index& number, int64_t count, const std::function<void()>& body) {
    if (count == 1) return body();
    sums_.ShortLoop(At(count - 1), number + 1, 1, [&](const Index&) { body(); });
  }

  void Do(const Action& action) {
    switch (action.kind) {
      case Action::kCompute:
        return tiles_.Compute(action.index);
      case Action::kAccumulate:
        return Accumulate(action.index);
      case Action::kSpill:
        return tiles_.Spill(action.index);
      case Action::kReload:
        return tiles_.Reload(action.index);
      case Action::kPrefetchInput:
        return tiles_.PrefetchNextRows(action.index);
      case Action::kPrefetchOutput:
        return tiles_.PrefetchOutput(action.index);
      case Action::kStoreElements:
        return tiles_.StoreElements(action.index);
      case Action::kStoreRows:
        // Tiles have one row if there are several chunks.
        return tiles_.StoreLanesOf(action.index, tiles_.tile().row * tiling_.chunks + chunk_,
                                   tiles_.tile().rows);
    }
  }

  void Accumulate(int id) {
    const Along along = kernel_.code[id].along;
    const Values terms = tiles_.Spread(kernel_.code[id].arguments[0]);
    const std::vector<int>& active = tiles_.context().active;
    const int vectors = tiles_.vectors();
    if (along == Along::kRow) {
      for (int part = 0; part < std::ssize(terms); ++part) {
        sums_.Add(id, part / vectors * tiling_.tile_vectors + part % vectors, terms[part],
                  active[part]);
      }
      return;
    }
    Values sums(vectors);
    for (int part = 0; part < vectors; ++part) {
      Values column;
      for (size_t i = part; i < terms.size(); i += vectors) column.push_back(terms[i]);
      const Value term = sums_.Fold(id, column);
      if (along == Along::kAll || tiling_.row_is_one_tile()) {
        sums_.Add(id, part, term, along == Along::kAll ? active[part] : tiling_.width);
        sums.clear();
        continue;
      }
      const Value address = tiles_.ColumnAddress(id, block_, part);
      sums[part] = sums_.Combine(
          id, LoadLanes(tiles_.context(), kernel_.code[id].type, address, active[part]), term);
    }
    StoreColumns(id, sums);
  }

  void StoreColumns(int id, const Values& sums) const {
    const LaneContext& context = tiles_.context();
    for (int part = 0; part < std::ssize(sums); ++part) {
      StoreLanes({&context, kernel_.code[id].type, {sums[part]}},
                 tiles_.ColumnAddress(id, block_, part), context.active[part]);
    }
  }

  const Kernel& kernel_;
  const Tiling& tiling_;
  const Passes& passes_;
  Builder& b_;
  TileEmitter tiles_;
  Accumulators sums_;
  Index task_;
  Index chunk_;
  Index block_;
};

}  // namespace

bool LoopNest::Streams(int output) const {
  const Element type = kernel.Source(kernel.outputs[output]).type;
  return processor.is_x86 && kernel.outputs[output].kind == Output::kElements && type != kBoolean &&
         tiling.width * type.bytes >= 32 &&
         tiling.segment % tiling.width * tiling.rows < tiling.segment &&
         kernel.domain.size * type.bytes >= kStreamedBytes;
}

void LoopNest::EmitTask(Builder& builder, Values buffers, Value task) const {
  TaskEmitter(*this, builder, std::move(buffers), task).Task();
  for (int output = 0; output < std::ssize(kernel.outputs); ++output) {
    if (Streams(output)) return FinishStreaming(builder);
  }
}

}  // namespace tapeline::compiler
