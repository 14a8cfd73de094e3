// The elementwise ops that generated code can compute. Any other op runs on its eager kernel.
#pragma once

#include <span>
#include <string_view>

#include "backends/mlir/emit/element.h"

namespace tapeline::compiler {

struct Pack;
using Packs = std::span<const Pack>;

struct LaneOp {
  std::string_view name;
  // Roughly the time for one vector, in additions.
  int cost;
  Pack (*emit)(Packs operands, Element result);
};

// The op of this name whose last operand has type `operand`, or null.
const LaneOp* FindLaneOp(std::string_view name, Element operand);

// The tables that it searches.
std::span<const LaneOp> OpsOnAnyType();
std::span<const LaneOp> OpsOnReals();
std::span<const LaneOp> OpsOnIntegersAndBools();
std::span<const LaneOp> OpsOnIntegers();

}  // namespace tapeline::compiler
