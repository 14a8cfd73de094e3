// What one generated loop computes, with no tie to the graph: equal kernels are compiled once.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "backends/mlir/fusion/grouping.h"

namespace tapeline::compiler {

// What a reduction runs along.
enum class Along { kRow, kColumn, kAll };

// How often a value changes.
enum class Level { kUniform, kRow, kElement };

struct Instruction {
  enum Kind {
    kConstant,
    kLoad,  // Given an argument, it reads only where that is true, and is 0 elsewhere.
    kMap,
    kReduce,
    kFactor,  // A load that a product does itself, at each depth.
    kProduct,
  };
  // The input of a load that gives positions, and reads no memory.
  static constexpr int kPositions = -1;

  auto operator<=>(const Instruction&) const = default;

  bool is_load() const { return kind == kLoad || kind == kFactor; }

  Kind kind = kConstant;
  Element type{};
  const LaneOp* op = nullptr;
  // Earlier instructions.
  std::vector<int> arguments{};
  // A constant's value, or a reduction's identity.
  uint64_t bits = 0;
  // A load's buffer, and the map into it from the kernel's positions.
  int input = 0;
  Layout layout{};
  Along along = Along::kRow;
  Depth depth{};
};

struct Output {
  enum Kind {
    kElements,
    kRows,      // One value for each row.
    kPartials,  // Of a reduction, as [outer, partial results, inner].
  };

  auto operator<=>(const Output&) const = default;

  Kind kind = kElements;
  // Instructions whose values take turns in the buffer, `run` positions at a time.
  std::vector<int> values;
  int64_t run = 1;
};

struct Kernel {
  auto operator<=>(const Kernel&) const = default;

  int Add(Instruction instruction) {
    code.push_back(std::move(instruction));
    return static_cast<int>(code.size()) - 1;
  }
  const Instruction& Source(const Output& output) const { return code[output.values[0]]; }

  bool Has(Instruction::Kind kind) const;
  std::vector<int> Reductions(Along along) const;
  // The longest run of positions, within a row, over which every access has one stride.
  int64_t SegmentLength() const;
  std::vector<Level> Levels(int64_t row_length) const;

  Domain domain;
  int inputs = 0;
  std::vector<Instruction> code;
  std::vector<Output> outputs;
};

}  // namespace tapeline::compiler
