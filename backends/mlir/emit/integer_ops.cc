// Ops on integers, which wrap, and on bools.
#include "backends/mlir/emit/cast.h"
#include "backends/mlir/emit/lane_op.h"
#include "backends/mlir/emit/pack.h"

namespace tapeline::compiler {
namespace {

bool IsSigned(const Pack& x) { return x.type.kind == Element::kSigned; }
Pack IsNegative(const Pack& x) { return Compare(Relation::kLess, x, x.Splat(0)); }

// The op for the operands' signedness.
Pack Either(std::string_view if_signed, std::string_view if_unsigned, const Pack& a,
            const Pack& b) {
  return Each(IsSigned(a) ? if_signed : if_unsigned, {a, b});
}

Pack And(Packs x, Element) { return Each("arith.andi", {x[0], x[1]}); }
Pack Or(Packs x, Element) { return Each("arith.ori", {x[0], x[1]}); }
Pack Xor(Packs x, Element) { return Each("arith.xori", {x[0], x[1]}); }
Pack Not(Packs x, Element type) { return Each("arith.xori", {x[0], x[0].Splat(type.all_ones())}); }
Pack Neg(Packs x, Element) { return Each("arith.subi", {x[0].Splat(0), x[0]}); }

Pack Sign(Packs x, Element type) {
  return Choose(IsNegative(x[0]), x[0].Splat(type.all_ones()), Cast(Cast(x[0], kBoolean), type));
}

// A count that is negative or too large shifts every bit out.
Pack Shift(std::string_view op, Packs x, const Pack& emptied) {
  const Pack count = x[1].As({Element::kUnsigned, x[1].type.bytes});
  return Choose(Compare(Relation::kLess, count, count.Splat(count.type.bits())),
                Each(op, {x[0], x[1]}), emptied);
}

Pack RightShift(Packs x, Element type) {
  if (!IsSigned(x[0])) return Shift("arith.shrui", x, x[0].Splat(0));
  return Shift("arith.shrsi", x, Each("arith.shrsi", {x[0], x[0].Splat(type.bits() - 1)}));
}

// The divisor is a positive constant: any other division can fail, and is left to an eager kernel.
Pack FloorDiv(Packs x, Element type) {
  const Pack borrows = IsNegative(Either("arith.remsi", "arith.remui", x[0], x[1]));
  return Each("arith.subi",
              {Either("arith.divsi", "arith.divui", x[0], x[1]), Cast(borrows, type)});
}

Pack FloorMod(Packs x, Element) {
  const Pack rest = Either("arith.remsi", "arith.remui", x[0], x[1]);
  return Choose(IsNegative(rest), Each("arith.addi", {rest, x[1]}), rest);
}

constexpr LaneOp kOnIntegersAndBools[] = {
    {"BitwiseAnd", 1, And},
    {"BitwiseOr", 1, Or},
    {"BitwiseXor", 1, Xor},
    {"Invert", 1, Not},
    {"LogicalAnd", 1, And},
    {"LogicalOr", 1, Or},
    {"LogicalXor", 1, Xor},
    {"LogicalNot", 1, Not},
    {"Maximum", 1,
     [](Packs x, Element) { return Either("arith.maxsi", "arith.maxui", x[0], x[1]); }},
    {"Minimum", 1,
     [](Packs x, Element) { return Either("arith.minsi", "arith.minui", x[0], x[1]); }},
};

constexpr LaneOp kOnIntegers[] = {
    {"Add", 1, [](Packs x, Element) { return Each("arith.addi", {x[0], x[1]}); }},
    {"Sub", 1, [](Packs x, Element) { return Each("arith.subi", {x[0], x[1]}); }},
    {"Mul", 2, [](Packs x, Element) { return Each("arith.muli", {x[0], x[1]}); }},
    {"Neg", 1, Neg},
    {"Abs", 1, [](Packs x, Element type) { return Choose(IsNegative(x[0]), Neg(x, type), x[0]); }},
    {"Sign", 3, Sign},
    {"LeftShift", 2, [](Packs x, Element) { return Shift("arith.shli", x, x[0].Splat(0)); }},
    {"RightShift", 2, RightShift},
    {"FloorDiv", 40, FloorDiv},
    {"FloorMod", 40, FloorMod},
};

}  // namespace

std::span<const LaneOp> OpsOnIntegersAndBools() { return kOnIntegersAndBools; }
std::span<const LaneOp> OpsOnIntegers() { return kOnIntegers; }

}  // namespace tapeline::compiler
