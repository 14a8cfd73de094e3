// Elementwise ops as functions of expressions, for decompositions and gradient rules.
#pragma once

#include <limits>
#include <numbers>
#include <utility>

#include "ops/expansion.h"
#include "ops/expr.h"

namespace tapeline {

inline Expr Abs(const Expr& x) { return Call<"Abs">(x); }
inline Expr Cos(const Expr& x) { return Call<"Cos">(x); }
inline Expr Erfc(const Expr& x) { return Call<"Erfc">(x); }
inline Expr Exp(const Expr& x) { return Call<"Exp">(x); }
inline Expr Expm1(const Expr& x) { return Call<"Expm1">(x); }
inline Expr Log(const Expr& x) { return Call<"Log">(x); }
inline Expr Log1p(const Expr& x) { return Call<"Log1p">(x); }
inline Expr Neg(const Expr& x) { return -x; }
inline Expr Rsqrt(const Expr& x) { return Call<"Rsqrt">(x); }
inline Expr Sigmoid(const Expr& x) { return Call<"Sigmoid">(x); }
inline Expr Sign(const Expr& x) { return Call<"Sign">(x); }
inline Expr Sin(const Expr& x) { return Call<"Sin">(x); }
inline Expr Sqrt(const Expr& x) { return Call<"Sqrt">(x); }
inline Expr DivNoNan(const Expr& x, const Expr& y) { return Call<"DivNoNan">(x, y); }
inline Expr Maximum(const Expr& x, const Expr& y) { return Call<"Maximum">(x, y); }
inline Expr Minimum(const Expr& x, const Expr& y) { return Call<"Minimum">(x, y); }
inline Expr MulNoNan(const Expr& x, const Expr& y) { return Call<"MulNoNan">(x, y); }
inline Expr Pow(const Expr& x, const Expr& y) { return Call<"Pow">(x, y); }

// `x`, but `value` where `mask` holds.
inline Expr Replace(const Expr& x, const Expr& mask, double value) {
  return Select(mask, value, x);
}

inline Expr SmallestNormal(const Expr& like) {
  return like.Like(like.dtype() == DType::kFloat64 ? std::numeric_limits<double>::min()
                                                   : std::numeric_limits<float>::min());
}

// 16-bit floats are computed in float32.
inline DType ComputeDType(DType dtype) { return IsHalf(dtype) ? DType::kFloat32 : dtype; }
inline Expr Widen(const Expr& x) { return Cast(x, ComputeDType(x.dtype())); }

namespace composites {
#include "formulas/composites.inc"

// Gives a formula the op's inputs and then its attributes, which are floats.
template <typename... Operands>
void Apply(Expr (*formula)(Operands...), Expansion& e) {
  Exprs operands;
  for (const Expr& input : e.inputs()) operands.push_back(Widen(input));
  for (const Attr& attr : e.op().attrs) operands.push_back(operands[0].Like(attr.as_float()));
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    e.Return(Cast(formula(operands[kIndex]...), e.output_type().dtype));
  }(std::index_sequence_for<Operands...>());
}

}  // namespace composites

// The decomposition of an op that formulas/composites.inc defines.
template <auto kFormula>
void ByFormula(Expansion& e) {
  composites::Apply(kFormula, e);
}

}  // namespace tapeline
