// Running products that leave out their own element, for decompositions and gradients.
#pragma once

#include "ops/axes.h"
#include "ops/expr.h"

namespace tapeline {

// What a cumulative op that includes its initial value gives, without that value or its last one.
inline Expr WithoutInitial(const Expr& y, int axis, bool reverse) {
  return reverse ? SliceAxis(y, axis, 0, -1) : SliceAxis(y, axis, 1, kToEnd);
}
inline Expr WithoutFinal(const Expr& y, int axis, bool reverse) {
  return WithoutInitial(y, axis, !reverse);
}

// For each element, the product of those that come before it.
inline Expr ProductBefore(const Expr& x, int axis, bool reverse) {
  return WithoutFinal(Call<"CumProd">(x, axis, true, reverse), axis, reverse);
}

}  // namespace tapeline
