// What one generated loop computes, with no tie to the graph: equal kernels are compiled once.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <vector>

#include "backends/mlir/fusion/grouping.h"

namespace tapeline::compiler {

// What a reduction runs along.
enum class Along { kRow, kColumn, kAll };

struct Instruction {
  // A product's arguments are factors: loads that it does itself, at each depth.
  enum Kind { kConstant, kLoad, kMap, kReduce, kFactor, kProduct };
  // The input of a load that gives positions, and reads no memory.
  static constexpr int kPositions = -1;

  auto operator<=>(const Instruction&) const = default;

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
  auto operator<=>(const Output&) const = default;

  // Instructions whose values take turns in the buffer; nearly always one.
  std::vector<int> values;
  // Whether there is a value for each row only.
  bool per_row = false;
};

struct Kernel {
  auto operator<=>(const Kernel&) const = default;

  int Add(Instruction instruction) {
    code.push_back(std::move(instruction));
    return static_cast<int>(code.size()) - 1;
  }
  bool Has(Instruction::Kind kind) const {
    return std::ranges::find(code, kind, &Instruction::kind) != code.end();
  }
  const Instruction& Source(const Output& output) const { return code[output.values[0]]; }

  Domain domain;
  int inputs = 0;
  std::vector<Instruction> code;
  std::vector<Output> outputs;
};

}  // namespace tapeline::compiler
