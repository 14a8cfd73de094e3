// Short forms for the partial derivatives of elementwise ops.
#pragma once

#include "gradients/rule.h"
#include "ops/math.h"

namespace tapeline {

using Slope = Expr (*)(const Expr&);

// A derivative that is a function of the first input, or of the output.
template <Slope kSlope>
inline constexpr Partial kFromInput{
    In(0), [](const Forward& f, const Expr& g) { return Chain(kSlope(f.input(0)), g); }};
template <Slope kSlope>
inline constexpr Partial kFromOutput{
    Out(), [](const Forward& f, const Expr& g) { return Chain(kSlope(f.output()), g); }};

// The same, where one op computes the derivative and applies it.
template <OpName kName, int kInput = 0>
inline constexpr Partial kFusedFromInput{
    In(kInput), [](const Forward& f, const Expr& g) { return Call<kName>(f.input(kInput), g); }};
template <OpName kName>
inline constexpr Partial kFusedFromOutput{
    Out(), [](const Forward& f, const Expr& g) { return Call<kName>(f.output(), g); }};

}  // namespace tapeline
