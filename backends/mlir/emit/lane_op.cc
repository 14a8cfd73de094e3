#include "backends/mlir/emit/lane_op.h"

#include "backends/mlir/emit/cast.h"
#include "backends/mlir/emit/pack.h"

namespace tapeline::compiler {
namespace {

template <Relation kRelation, int kLeft = 0>
Pack Comparison(Packs x, Element) {
  return Compare(kRelation, Widen(x[kLeft]), Widen(x[1 - kLeft]));
}

constexpr LaneOp kOps[] = {
    {"Copy", 0, [](Packs x, Element) { return x[0]; }},
    {"Bitcast", 0, [](Packs x, Element to) { return x[0].As(to); }},
    {"Cast", 1, [](Packs x, Element to) { return Cast(x[0], to); }},
    {"Select", 1, [](Packs x, Element) { return Choose(x[0], x[1], x[2]); }},
    {"Equal", 1, Comparison<Relation::kEqual>},
    {"NotEqual", 1, Comparison<Relation::kNotEqual>},
    {"Less", 1, Comparison<Relation::kLess>},
    {"LessEqual", 1, Comparison<Relation::kLessEqual>},
    {"Greater", 1, Comparison<Relation::kLess, 1>},
    {"GreaterEqual", 1, Comparison<Relation::kLessEqual, 1>},
};

}  // namespace

std::span<const LaneOp> OpsOnAnyType() { return kOps; }

const LaneOp* FindLaneOp(std::string_view name, Element operand) {
  for (const std::span<const LaneOp> table :
       {OpsOnAnyType(), operand.is_real() ? OpsOnReals() : OpsOnIntegersAndBools(),
        operand.is_integer() ? OpsOnIntegers() : std::span<const LaneOp>()}) {
    for (const LaneOp& op : table) {
      if (op.name == name) return &op;
    }
  }
  return nullptr;
}

}  // namespace tapeline::compiler
