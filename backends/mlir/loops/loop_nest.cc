#include "backends/mlir/loops/loop_nest.h"

#include <algorithm>
#include <optional>

#include "backends/mlir/loops/accumulators.h"
#include "backends/mlir/loops/index.h"
#include "backends/mlir/loops/memory.h"
#include "backends/mlir/loops/product.h"

namespace tapeline::compiler {
namespace {

// An output of this size would leave the last-level cache before anything read it.
constexpr int64_t kStreamedBytes = 24 << 20;

// Some vectors along a segment, in each of the rows that are under way.
struct Tile {
  Index segment;
  Index column;
  int64_t length;
};

class Emitter {
 public:
  Emitter(const LoopNest& nest, Builder& builder)
      : kernel_(nest.kernel),
        tiling_(nest.tiling),
        passes_(nest.passes),
        b_(builder),
        context_{builder, tiling_.width, nest.processor.has_avx512(), {}},
        sums_(kernel_, context_, tiling_.tile_rows * tiling_.tile_vectors),
        can_stream_(nest.processor.is_x86),
        values_(kernel_.code.size()),
        chunk_(At(0)),
        block_(At(0)),
        row_(At(0)) {}

  void Task(Value buffers, Value number) {
    for (int64_t i = 0; i <= kernel_.inputs + std::ssize(kernel_.outputs); ++i) {
      buffers_.push_back(b_.Load(b_.Pointer(), At(i).In(buffers, sizeof(void*))));
    }
    context_.active = {tiling_.width};
    for (int id = 0; id < std::ssize(kernel_.code); ++id) {
      if (passes_.levels[id] == Level::kUniform) Compute(id, nullptr);
    }
    const Index task = tiling_.tasks() == 1 ? At(0) : Index(b_, number);
    chunk_ = task % tiling_.chunks;
    const Index first = task / tiling_.chunks * tiling_.task_blocks;
    const std::vector<int> totals = Reductions(Along::kAll);
    for (const int id : totals) sums_.Open(id);
    sums_.Loop(first, (first + tiling_.task_blocks).AtMost(tiling_.blocks()), 1,
               tiling_.task_blocks, [&](const Index& block) { Block(block); });
    for (const int id : totals) values_[id] = sums_.AcrossLanes(id, sums_.Close(id, 1, false));
    for (int index = 0; index < std::ssize(kernel_.outputs); ++index) {
      if (std::ranges::count(totals, kernel_.outputs[index].values[0]) != 0) {
        Store(index, 0, task, 1);
      }
    }
    if (streamed_) FinishStreaming(b_);
  }

 private:
  Index At(int64_t constant) const { return {b_, constant}; }

  std::vector<int> Reductions(Along along) const {
    std::vector<int> ids;
    for (int id = 0; id < std::ssize(kernel_.code); ++id) {
      const Instruction& instruction = kernel_.code[id];
      if (instruction.kind == Instruction::kReduce && instruction.along == along) ids.push_back(id);
    }
    return ids;
  }

  void Block(const Index& block) {
    block_ = block;
    const bool one_batch = tiling_.batch_rows == tiling_.rows;
    const Index batch = one_batch ? At(0) : block / tiling_.batch_blocks() * tiling_.batch_rows;
    const Index begin =
        batch + (one_batch ? block : block % tiling_.batch_blocks()) * tiling_.block_rows;
    const Index end = (begin + tiling_.block_rows).AtMost(batch + tiling_.batch_rows);

    // Columns add up in registers if a row fits them, and otherwise in the output.
    const std::vector<int> columns = Reductions(Along::kColumn);
    if (tiling_.row_is_one_tile()) {
      for (const int id : columns) sums_.Open(id);
    } else if (!columns.empty()) {
      ForEachTile([&](const Tile& tile) {
        for (const int id : columns)
          StoreColumns(id, tile, Values(Vectors(tile), sums_.Identity(id)));
      });
    }
    sums_.Loop(begin, end, tiling_.tile_rows, tiling_.block_rows / tiling_.tile_rows,
               [&](const Index& row) { Rows(row); });
    if (!tiling_.row_is_one_tile()) return;
    ForEachTile([&](const Tile& tile) {
      for (const int id : columns) StoreColumns(id, tile, sums_.Close(id, Vectors(tile), true));
    });
  }

  void Rows(const Index& row) {
    row_ = row;
    for (const Pass& pass : passes_.list) {
      context_.active.assign(tiling_.tile_rows, tiling_.width);
      for (const Action& action : pass.per_row) ActOnRows(action);
      if (pass.per_element.empty()) continue;
      std::vector<int> reductions;
      for (const Action& action : pass.per_element) {
        if (action.kind == Action::kAccumulate && kernel_.code[action.index].along == Along::kRow) {
          reductions.push_back(action.index);
          sums_.Open(action.index);
        }
      }
      ForEachTile([&](const Tile& tile) {
        for (const Action& action : pass.per_element) ActOnTile(action, tile);
      });
      for (const int id : reductions) {
        values_[id] = sums_.AcrossLanes(id, sums_.Close(id, tiling_.tile_rows, false));
      }
    }
  }

  // Covers the task's chunk of a row.
  void ForEachTile(const std::function<void(const Tile&)>& body) {
    const auto visit = [&](const Tile& tile) {
      context_.active.clear();
      for (int row = 0; row < tiling_.tile_rows; ++row) {
        for (int64_t left = tile.length; left > 0; left -= tiling_.width) {
          context_.active.push_back(static_cast<int>(std::min<int64_t>(left, tiling_.width)));
        }
      }
      body(tile);
    };
    const int64_t step = tiling_.tile_length();
    const int64_t whole = tiling_.segment / step * step;
    const auto columns = [&](const Index& segment, const Index& begin, int64_t length) {
      if (whole == 0) return;
      sums_.Loop(begin, (begin + length).AtMost(whole), step, length / step,
                 [&](const Index& column) { visit({segment, column, step}); });
    };
    const auto tail = [&](const Index& segment) {
      if (whole < tiling_.segment) visit({segment, At(whole), tiling_.segment - whole});
    };

    const Index begin = chunk_ * tiling_.chunk_length;
    if (tiling_.segments() > 1 || tiling_.chunks == 1) {
      const int64_t count = std::min(tiling_.chunk_length, tiling_.segments());
      sums_.Loop(begin, (begin + count).AtMost(tiling_.segments()), 1, count,
                 [&](const Index& segment) {
                   columns(segment, At(0), whole);
                   tail(segment);
                 });
      return;
    }
    columns(At(0), begin, tiling_.chunk_length);
    if (whole == tiling_.segment) return;
    // One trip in the last chunk, and none in the others.
    sums_.ShortLoop(At(tiling_.chunks - 1), chunk_ + 1, 1, [&](const Index&) { tail(At(0)); });
  }

  void ActOnRows(const Action& action) {
    if (action.kind == Action::kCompute) return Compute(action.index, nullptr);
    for (int row = 0; row < tiling_.tile_rows; ++row) {
      Store(action.index, row, (row_ + row) * tiling_.chunks + chunk_, 1);
    }
  }

  void ActOnTile(const Action& action, const Tile& tile) {
    const int id = action.index;
    switch (action.kind) {
      case Action::kCompute:
        return Compute(id, &tile);
      case Action::kAccumulate:
        return Accumulate(id, tile);
      case Action::kSpill:
        for (int i = 0; i < Vectors(tile); ++i) {
          StoreLanes(PackOf(id, {values_[id][i]}), SpillAddress(id, tile, i), tiling_.width);
        }
        return;
      case Action::kReload:
        values_[id].resize(Vectors(tile));
        for (int i = 0; i < Vectors(tile); ++i) {
          values_[id][i] =
              LoadLanes(context_, kernel_.code[id].type, SpillAddress(id, tile, i), tiling_.width);
        }
        return;
      case Action::kStore:
        for (int part = 0; part < Parts(); ++part) {
          const Index start = SegmentNumber(tile, part / Vectors(tile)) * tiling_.segment;
          Store(id, part, start, context_.active[part], Column(tile, part));
        }
    }
  }

  int Parts() const { return static_cast<int>(context_.active.size()); }
  int Vectors(const Tile& tile) const {
    return static_cast<int>(CeilDiv(tile.length, tiling_.width));
  }
  Index Column(const Tile& tile, int part) const {
    return tile.column + int64_t{tiling_.width} * (part % Vectors(tile));
  }
  Index SegmentNumber(const Tile& tile, int row) const {
    return (row_ + row) * tiling_.segments() + tile.segment;
  }
  Pack PackOf(int id, Values parts) const {
    return {&context_, kernel_.code[id].type, std::move(parts)};
  }

  // A value that changes less often than the one being computed has fewer parts.
  Value Part(int id, int part) const { return values_[id][part * values_[id].size() / Parts()]; }
  Pack Spread(int id) const {
    Values parts(Parts());
    for (int part = 0; part < Parts(); ++part) parts[part] = Part(id, part);
    return PackOf(id, std::move(parts));
  }

  // `tile` is null for a value that is the same all along a row.
  void Compute(int id, const Tile* tile) {
    const Instruction& instruction = kernel_.code[id];
    if (instruction.kind == Instruction::kFactor) return;
    if (instruction.kind == Instruction::kProduct) return Multiply(id, *tile);
    if (instruction.kind == Instruction::kMap) {
      std::vector<Pack> arguments(instruction.arguments.size());
      std::ranges::transform(instruction.arguments, arguments.begin(),
                             [&](int argument) { return Spread(argument); });
      values_[id] = instruction.op->emit(arguments, instruction.type).parts;
      return;
    }
    values_[id].resize(Parts());
    for (int part = 0; part < Parts(); ++part) {
      values_[id][part] =
          instruction.kind == Instruction::kLoad
              ? Load(instruction, tile != nullptr ? *tile : Tile{At(0), At(0), 1}, part)
              : b_.Constant(context_.VectorType(instruction.type), instruction.bits);
    }
  }

  Value LoadAddress(const Instruction& load, const Tile& tile, int row, const Index& column) const {
    const Index start = SegmentNumber(tile, row).Through(load.layout.Every(tiling_.segment));
    return (column * load.layout.inner().stride)
        .In(start.In(buffers_[load.input], load.type.bytes), load.type.bytes);
  }

  void Multiply(int id, const Tile& tile) {
    const Instruction& product = kernel_.code[id];
    Values left;
    Values right;
    for (int row = 0; row < tiling_.tile_rows; ++row) {
      left.push_back(LoadAddress(kernel_.code[product.arguments[0]], tile, row, At(0)));
    }
    for (int part = 0; part < Vectors(tile); ++part) {
      right.push_back(LoadAddress(kernel_.code[product.arguments[1]], tile, 0, Column(tile, part)));
    }
    values_[id] = MultiplyTile(context_, product, left, right);
  }

  Value Load(const Instruction& load, const Tile& tile, int part) const {
    if (load.input == Instruction::kPositions) {
      const int64_t stride = load.layout.inner().stride;
      const Index start =
          SegmentNumber(tile, part / Vectors(tile)).Through(load.layout.Every(tiling_.segment));
      return CountLanes(context_, load.type, (start + Column(tile, part) * stride).value(), stride);
    }
    return LoadLanes(context_, load.type,
                     LoadAddress(load, tile, part / Vectors(tile), Column(tile, part)),
                     context_.active[part], load.layout.inner().stride);
  }

  // Stores `count` lanes of one part of an output, at position `start` plus `column`.
  void Store(int index, int part, const Index& start, int count,
             const std::optional<Index>& column = std::nullopt) {
    const Output& output = kernel_.outputs[index];
    Pack pack = PackOf(output.values[0], {});
    for (const int id : output.values) pack.parts.push_back(Part(id, part));
    const int64_t ways = std::ssize(output.values);
    Value address = (start * ways).In(buffers_[kernel_.inputs + index], pack.type.bytes);
    if (column) address = (*column * ways).In(address, pack.type.bytes);
    if (can_stream_ && column && ways == 1 && count == tiling_.width &&
        count * pack.type.bytes >= 32 && pack.type != kBoolean &&
        kernel_.domain.size * pack.type.bytes >= kStreamedBytes) {
      streamed_ = true;
      StreamLanes(context_, pack.parts[0], pack.type, address);
    } else {
      StoreLanes(pack, address, count);
    }
  }

  Value SpillAddress(int id, const Tile& tile, int part) const {
    const Index position =
        tile.segment * RoundUp(tiling_.segment, tiling_.width) + Column(tile, part);
    return At(passes_.spill_offsets[id])
        .In(position.In(buffers_.back(), kernel_.code[id].type.bytes), 1);
  }

  Value ColumnAddress(int id, const Tile& tile, int part) const {
    const auto output = std::ranges::find(kernel_.outputs, Output{{id}});
    const int bytes = kernel_.code[id].type.bytes;
    const Index start = block_ * tiling_.row_length + tile.segment * tiling_.segment;
    const Value buffer = buffers_[kernel_.inputs + (output - kernel_.outputs.begin())];
    return Column(tile, part).In(start.In(buffer, bytes), bytes);
  }

  void StoreColumns(int id, const Tile& tile, const Values& sums) const {
    for (int part = 0; part < std::ssize(sums); ++part) {
      StoreLanes(PackOf(id, {sums[part]}), ColumnAddress(id, tile, part), context_.active[part]);
    }
  }

  void Accumulate(int id, const Tile& tile) {
    const Instruction& reduction = kernel_.code[id];
    Values terms = Spread(reduction.arguments[0]).parts;
    if (reduction.along != Along::kColumn || tiling_.row_is_one_tile()) return sums_.Add(id, terms);
    for (int part = 0; part < Parts(); ++part) {
      const Value sum =
          LoadLanes(context_, reduction.type, ColumnAddress(id, tile, part), context_.active[part]);
      terms[part] = sums_.Combine(id, sum, terms[part]);
    }
    StoreColumns(id, tile, terms);
  }

  const Kernel& kernel_;
  const Tiling& tiling_;
  const Passes& passes_;
  Builder& b_;
  LaneContext context_;
  Accumulators sums_;
  bool can_stream_;
  bool streamed_ = false;
  Values buffers_;
  std::vector<Values> values_;
  Index chunk_;
  Index block_;
  Index row_;
};

}  // namespace

void LoopNest::Emit(Builder& builder, const std::string& name) const {
  builder.Function(name,
                   [&](Value buffers, Value task) { Emitter(*this, builder).Task(buffers, task); });
}

}  // namespace tapeline::compiler
