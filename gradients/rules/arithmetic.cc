// Derivatives of arithmetic, selection and casts.
#include "gradients/rules/partials.h"

namespace tapeline {
namespace {

constexpr Partial kNegate{kReadsNothing, [](const Forward&, const Expr& g) { return -g; }};
constexpr Partial kTimesX = kFusedFromInput<"MulNoNan", 0>;
constexpr Partial kTimesY = kFusedFromInput<"MulNoNan", 1>;

// The gradient goes to input `kLarger` where that is the larger one.
template <int kLarger>
constexpr Partial kWhereLarger{In(0) | In(1), [](const Forward& f, const Expr& g) {
                                 return Call<"MaximumGrad">(f.input(kLarger), f.input(1 - kLarger),
                                                            g);
                               }};

Expr OfDivisor(const Forward& f, const Expr& g) {
  return Call<"DivisorGrad">(f.input(1), f.output(), g);
}

Expr OfGuardedDividend(const Forward& f, const Expr& g) {
  return Chain(DivNoNan(g.Like(1), f.input(1)), g);
}

Expr OfGuardedDivisor(const Forward& f, const Expr& g) {
  return Chain(-DivNoNan(f.output(), f.input(1)), g);
}

Expr OfModulus(const Forward& f, const Expr& g) {
  return Chain(-Call<"FloorDiv">(f.input(0), f.input(1)), g);
}

Expr OfBase(const Forward& f, const Expr& g) { return Call<"PowGrad">(f.input(0), f.input(1), g); }

// A base of 0 gives 0 for every positive exponent, so its logarithm must not count.
Expr OfExponent(const Forward& f, const Expr& g) {
  const Expr base = f.input(0);
  return Chain(MulNoNan(f.output(), Log(Replace(base, Equal(base, 0), 1))), g);
}

Expr OfMagnitude(const Forward& f, const Expr& g) {
  return Chain(Sign(f.input(0)) * Sign(f.output()), g);
}

Expr OfChosen(const Forward& f, const Expr& g) { return Select(f.input(0), g, 0); }
Expr OfOtherwise(const Forward& f, const Expr& g) { return Select(f.input(0), 0, g); }
Expr CastBack(const Forward& f, const Expr& g) { return Cast(g, f.input_dtype(0)); }

Expr Twice(const Expr& x) { return x + x; }
Expr MinusSquare(const Expr& y) { return -(y * y); }

const DefineGradient kArithmeticRules[] = {
    {"Neg", {kNegate}},
    {"Abs", {kFusedFromInput<"AbsGrad">}},
    {"Add", {kPassThrough, kPassThrough}},
    {"Sub", {kPassThrough, kNegate}},
    {"Mul", {kTimesY, kTimesX}},
    {"MulNoNan", {kTimesY, kTimesX}},
    {"Div", {kFusedFromInput<"LogGrad", 1>, {In(1) | Out(), OfDivisor}}},
    {"DivNoNan", {{In(1), OfGuardedDividend}, {In(1) | Out(), OfGuardedDivisor}}},
    {"FloorMod", {kPassThrough, {In(0) | In(1), OfModulus}}},
    {"Pow", {{In(0) | In(1), OfBase}, {In(0) | Out(), OfExponent}}},
    {"Maximum", {kWhereLarger<0>, kWhereLarger<1>}},
    {"Minimum", {kWhereLarger<1>, kWhereLarger<0>}},
    {"CopySign", {{In(0) | Out(), OfMagnitude}, {}}},
    {"NextAfter", {kPassThrough, {}}},
    {"Square", {kFromInput<Twice>}},
    {"Reciprocal", {kFromOutput<MinusSquare>}},
    {"Select", {{}, {In(0), OfChosen}, {In(0), OfOtherwise}}},
    {"Cast", {{kReadsNothing, CastBack}}},
    {"Copy", {kPassThrough}},
    {"CheckNumerics", {kPassThrough}, kAnyShape},
};

const DefineNotDifferentiable kSteps{"Sign", "Floor", "Ceil", "Round", "Trunc", "FloorDiv"};
const DefineNotDifferentiable kPredicates{"Equal",   "NotEqual",     "Less",    "LessEqual",
                                          "Greater", "GreaterEqual", "Signbit", "IsNan",
                                          "IsInf",   "IsFinite"};
const DefineNotDifferentiable kLogic{"LogicalAnd", "LogicalOr",  "LogicalXor", "LogicalNot",
                                     "BitwiseAnd", "BitwiseOr",  "BitwiseXor", "Invert",
                                     "LeftShift",  "RightShift", "Bitcast"};

}  // namespace
}  // namespace tapeline
