#include "backends/mlir/emit/cast.h"

#include <cmath>

namespace tapeline::compiler {
namespace {

constexpr Element kUint32{Element::kUnsigned, 4};

// Rounds to odd, after which rounding again to fewer bits is as good as rounding once.
Pack ToOddFloat32(const Pack& x) {
  const Pack nearest = Cast(x, kFloat32);
  const Pack back = Cast(nearest, kFloat64);
  const Pack overshot = Compare(Relation::kLess, Each("math.absf", {x}), Each("math.absf", {back}));
  const Pack truncated = Each("arith.subi", {nearest.As(kUint32), Cast(overshot, kUint32)});
  const Pack inexact = Cast(Compare(Relation::kNotEqual, x, back), kUint32);
  return Each("arith.ori", {truncated, inexact}).As(kFloat32);
}

Pack Narrow(const Pack& x, Element to) {
  if (to.kind == Element::kBrainFloat) {
    const Pack bits = x.As(kUint32);
    const Pack high = Each("arith.shrui", {bits, bits.Splat(16)});
    const Pack odd = Each("arith.andi", {high, bits.Splat(1)});
    const Pack carried = Each("arith.addi", {Each("arith.addi", {bits, bits.Splat(0x7fff)}), odd});
    const Pack rounded = Each("arith.shrui", {carried, bits.Splat(16)});
    const Pack quiet = Each("arith.ori", {high, bits.Splat(0x40)});
    return Each("arith.trunci", {Choose(Compare(Relation::kEqual, x, x), rounded, quiet)}, to);
  }
  Builder& b = x.builder();
  Pack result{x.context, to, {}};
  for (const Value part : x.parts) {
    const Value half = b.Pure("arith.truncf", Builder::Like(part, b.Float(16)), {part});
    result.parts.push_back(b.Bitcast(half, b.Integer(16)));
  }
  return result;
}

Pack Saturate(const Pack& x, Element to) {
  const bool is_signed = to.kind == Element::kSigned;
  const double limit = std::ldexp(1.0, to.bits() - (is_signed ? 1 : 0));
  const Pack low = x.Splat(x.type.BitsOf(is_signed ? -limit : 0));
  const Pack number = Choose(Compare(Relation::kEqual, x, x), x, x.Splat(0));
  const Pack bounded = Choose(Compare(Relation::kLess, low, number), number, low);
  return Choose(Compare(Relation::kLess, number, x.Splat(x.type.BitsOf(limit))),
                Each(is_signed ? "arith.fptosi" : "arith.fptoui", {bounded}, to),
                x.Splat(to.highest(), to));
}

}  // namespace

Pack Widen(const Pack& x) {
  if (!x.type.is_half()) return x;
  if (x.type.kind == Element::kBrainFloat) {
    const Pack bits = Each("arith.extui", {x}, kUint32);
    return Each("arith.shli", {bits, bits.Splat(16)}).As(kFloat32);
  }
  Pack halves = x;
  for (Value& part : halves.parts) part = x.builder().Bitcast(part, x.builder().Float(16));
  return Each("arith.extf", {halves}, kFloat32);
}

Pack Cast(const Pack& x, Element to) {
  const Element from = x.type;
  if (from == to) return x;
  if (from.is_half()) return Cast(Widen(x), to);
  if (to.is_half()) return Narrow(from == kFloat64 ? ToOddFloat32(x) : Cast(x, kFloat32), to);
  if (to == kBoolean) return Compare(Relation::kNotEqual, x, x.Splat(0));
  if (from == kBoolean) {
    return Choose(x, x.Splat(to.is_real() ? to.BitsOf(1) : 1, to), x.Splat(0, to));
  }
  const bool widens = to.bytes > from.bytes;
  if (from.is_real()) {
    return to.is_real() ? Each(widens ? "arith.extf" : "arith.truncf", {x}, to) : Saturate(x, to);
  }
  const bool is_signed = from.kind == Element::kSigned;
  if (to.is_real()) return Each(is_signed ? "arith.sitofp" : "arith.uitofp", {x}, to);
  if (to.bytes == from.bytes) return x.As(to);
  return Each(!widens ? "arith.trunci" : is_signed ? "arith.extsi" : "arith.extui", {x}, to);
}

}  // namespace tapeline::compiler
