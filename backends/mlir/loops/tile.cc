#include "backends/mlir/loops/tile.h"

#include <algorithm>

#include "backends/mlir/loops/memory.h"
#include "backends/mlir/loops/product.h"

namespace tapeline::compiler {

TileEmitter::TileEmitter(const LoopNest& nest, Builder& builder, Values buffers)
    : nest_(nest),
      kernel_(nest.kernel),
      tiling_(nest.tiling),
      b_(builder),
      context_{builder, tiling_.width, nest.processor.has_avx512(), {tiling_.width}},
      buffers_(std::move(buffers)),
      values_(kernel_.code.size()),
      tile_{{builder, 0}, 1, {builder, 0}, {builder, 0}, 0} {
  for (int id = 0; id < std::ssize(kernel_.code); ++id) {
    if (tiling_.levels[id] == Level::kUniform) Compute(id);
  }
}

void TileEmitter::Enter(const Tile& tile) {
  tile_ = tile;
  context_.active.assign(tile.length == 0 ? 1 : 0, tile.rows);
  for (int row = 0; row < tile.rows; ++row) {
    for (int64_t left = tile.length; left > 0; left -= tiling_.width) {
      context_.active.push_back(static_cast<int>(std::min<int64_t>(left, tiling_.width)));
    }
  }
}

Values TileEmitter::Spread(int id) const {
  const Level level = tiling_.levels[id];
  if (level == Level::kElement || tile_.length == 0) return values_[id];
  const Value value = values_[id][0];
  Values spread(parts(), value);
  for (int part = 0; level == Level::kRow && part < parts(); ++part) {
    spread[part] = b_.Shuffle(value, value, Shape(tiling_.width, part / vectors()));
  }
  return spread;
}

void TileEmitter::Compute(int id) {
  const Instruction& instruction = kernel_.code[id];
  Values& value = values_[id];
  value.clear();
  if (instruction.kind == Instruction::kConstant) {
    value = {b_.Constant(context_.VectorType(instruction.type), instruction.bits)};
  } else if (instruction.kind == Instruction::kLoad) {
    for (int part = 0; part < parts(); ++part) value.push_back(Load(instruction, part));
  } else if (instruction.kind == Instruction::kProduct) {
    value = Multiply(instruction);
  } else if (instruction.kind == Instruction::kMap) {
    std::vector<Pack> arguments;
    arguments.reserve(instruction.arguments.size());
    for (const int argument : instruction.arguments) {
      arguments.push_back(PackOf(argument, Spread(argument)));
    }
    value = instruction.op->emit(arguments, instruction.type).parts;
  }
}

void TileEmitter::Spill(int id) const {
  for (int part = 0; part < parts(); ++part) {
    StoreLanes(PackOf(id, {values_[id][part]}), SpillAddress(id, part), tiling_.width);
  }
}

void TileEmitter::Reload(int id) {
  values_[id].resize(parts());
  for (int part = 0; part < parts(); ++part) {
    values_[id][part] =
        LoadLanes(context_, kernel_.code[id].type, SpillAddress(id, part), tiling_.width);
  }
}

void TileEmitter::PrefetchNextRows(int id) const {
  for (int part = 0; part < parts(); ++part) {
    if (!StartsLine(part, kernel_.code[id].type)) continue;
    Prefetch(b_, Address(kernel_.code[id], part, tile_.rows), /*for_writing=*/false);
  }
}

void TileEmitter::PrefetchOutput(int output) const {
  if (nest_.Streams(output)) return;
  for (int part = 0; part < parts(); ++part) {
    if (!StartsLine(part, kernel_.Source(kernel_.outputs[output]).type)) continue;
    Prefetch(b_, OutputAddress(output, 0, part), /*for_writing=*/true);
  }
}

void TileEmitter::StoreElements(int output) const {
  const auto& [kind, ids, run] = kernel_.outputs[output];
  std::vector<Values> pieces(ids.size());
  std::ranges::transform(ids, pieces.begin(), [&](int id) { return Spread(id); });
  for (int part = 0; part < parts(); ++part) {
    const int count = context_.active[part];
    Pack pack = PackOf(ids[0], {});
    for (const Values& piece : pieces) pack.parts.push_back(piece[part]);
    if (run == 1 && ids.size() > 1) {
      StoreLanes(pack, OutputAddress(output, 0, part), count);
      continue;
    }
    for (int piece = 0; piece < std::ssize(ids); ++piece) {
      const Value address = OutputAddress(output, piece, part);
      if (nest_.Streams(output) && count == tiling_.width) {
        StreamLanes(context_, pack.parts[piece], pack.type, address);
      } else {
        StoreLanes(PackOf(ids[0], {pack.parts[piece]}), address, count);
      }
    }
  }
}

void TileEmitter::StoreLanesOf(int output, const Index& position, int count) const {
  const std::vector<int>& ids = kernel_.outputs[output].values;
  Pack pack = PackOf(ids[0], {});
  for (const int id : ids) pack.parts.push_back(values_[id][0]);
  const Value buffer = buffers_[kernel_.inputs + output];
  StoreLanes(pack, (position * std::ssize(ids)).In(buffer, pack.type.bytes), count);
}

Value TileEmitter::ColumnAddress(int id, const Index& block, int part) const {
  const auto output = std::ranges::find(kernel_.outputs, Output{Output::kPartials, {id}});
  const Value buffer = buffers_[kernel_.inputs + (output - kernel_.outputs.begin())];
  const Index start = block * tiling_.row_length + tile_.segment * tiling_.segment;
  const int bytes = kernel_.code[id].type.bytes;
  return Column(part).In(start.In(buffer, bytes), bytes);
}

bool TileEmitter::StartsLine(int part, Element type) const {
  return part % vectors() * tiling_.width * type.bytes % 64 == 0;
}

Index TileEmitter::SegmentNumber(int row) const {
  return (tile_.row + row) * tiling_.segments() + tile_.segment;
}

Index TileEmitter::Column(int part) const {
  return tile_.column + int64_t{tiling_.width} * (part % vectors());
}

Index TileEmitter::Start(const Instruction& load) const {
  return SegmentNumber(0).Through(load.layout.Every(tiling_.segment));
}

int64_t TileEmitter::RowStride(const Instruction& load) const {
  return load.layout.Every(tiling_.segment).inner().stride * tiling_.segments();
}

// The row's start is added first, where it can leave the loop along the row.
Value TileEmitter::Address(const Instruction& load, int part, int rows_ahead) const {
  const Index rest =
      Column(part) * load.layout.inner().stride + (part / vectors() + rows_ahead) * RowStride(load);
  return rest.In(Start(load).In(buffers_[load.input], load.type.bytes), load.type.bytes);
}

Value TileEmitter::OutputAddress(int output, int piece, int part) const {
  const auto& [kind, ids, run] = kernel_.outputs[output];
  const Layout layout({{kernel_.domain.size / run, run * std::ssize(ids)}, {run, 1}}, piece * run);
  const Index start = SegmentNumber(part / vectors()).Through(layout.Every(tiling_.segment));
  const int bytes = kernel_.code[ids[0]].type.bytes;
  return (Column(part) * layout.inner().stride)
      .In(start.In(buffers_[kernel_.inputs + output], bytes), bytes);
}

Value TileEmitter::SpillAddress(int id, int part) const {
  const Index segment = tile_.segment + part / vectors() * tiling_.segments();
  const Index position = segment * RoundUp(tiling_.segment, tiling_.width) + Column(part);
  return Index(b_, nest_.passes.spill_offsets[id])
      .In(position.In(buffers_.back(), kernel_.code[id].type.bytes), 1);
}

Value TileEmitter::Load(const Instruction& load, int part) const {
  const bool counts = load.input == Instruction::kPositions;
  if (tile_.length == 0) {
    const int64_t stride = tile_.rows == 1 ? 0 : RowStride(load);
    if (counts) return CountLanes(context_, load.type, Start(load).value(), stride);
    const Value address = Start(load).In(buffers_[load.input], load.type.bytes);
    return LoadLanes(context_, load.type, address, tile_.rows, stride);
  }
  const int64_t stride = load.layout.inner().stride;
  if (counts) {
    const Index first = Start(load) + Column(part) * stride + part / vectors() * RowStride(load);
    return CountLanes(context_, load.type, first.value(), stride);
  }
  const int count = context_.active[part];
  if (load.arguments.empty())
    return LoadLanes(context_, load.type, Address(load, part), count, stride);
  return LoadWhere(context_, load.type, Address(load, part), count,
                   Spread(load.arguments[0])[part]);
}

Values TileEmitter::Multiply(const Instruction& product) const {
  Values left(tile_.rows);
  Values right(vectors());
  for (int row = 0; row < tile_.rows; ++row) {
    left[row] = Address(kernel_.code[product.arguments[0]], row * vectors());
  }
  for (int part = 0; part < vectors(); ++part) {
    right[part] = Address(kernel_.code[product.arguments[1]], part);
  }
  return MultiplyTile(context_, product, left, right);
}

Pack TileEmitter::PackOf(int id, Values parts) const {
  return {&context_, kernel_.code[id].type, std::move(parts)};
}

}  // namespace tapeline::compiler
