// Floating-point ops, as the formulas that the eager kernels are built from.
#include "backends/mlir/emit/cast.h"
#include "backends/mlir/emit/lane_op.h"
#include "backends/mlir/emit/real_lanes.h"

namespace tapeline::compiler {
namespace {

namespace f = formulas;

Pack Unwrap(const Mask& mask) { return *mask.pack; }

template <typename T>
Pack Unwrap(const Real<T>& value) {
  return value.real();
}

template <typename T, typename Formula>
Pack Evaluate(Packs x) {
  using V = Real<T>;
  const auto at = [&](size_t i) { return V{Widen(x[i])}; };
  if constexpr (std::invocable<Formula, V>) {
    return Unwrap(Formula{}(at(0)));
  } else if constexpr (std::invocable<Formula, V, V>) {
    return Unwrap(Formula{}(at(0), at(1)));
  } else {
    return Unwrap(Formula{}(at(0), at(1), at(2)));
  }
}

template <typename Formula>
constexpr LaneOp Op(std::string_view name, int cost, Formula) {
  return {name, cost, [](Packs x, Element result) {
            const bool is_double = x[0].type == kFloat64;
            return Cast(is_double ? Evaluate<double, Formula>(x) : Evaluate<float, Formula>(x),
                        result);
          }};
}

constexpr LaneOp kRealOps[] = {
    Op("Add", 1, [](auto x, auto y) { return x + y; }),
    Op("Sub", 1, [](auto x, auto y) { return x - y; }),
    Op("Mul", 1, [](auto x, auto y) { return x * y; }),
    Op("Div", 8, [](auto x, auto y) { return x / y; }),
    Op("MulAdd", 1, [](auto x, auto y, auto z) { return MulAdd(x, y, z); }),
    Op("MulSub", 1, [](auto x, auto y, auto z) { return MulAdd(x, y, f::Neg(z)); }),
    Op("NegMulAdd", 1, [](auto x, auto y, auto z) { return MulAdd(f::Neg(x), y, z); }),
    Op("MulNoNan", 2, [](auto x, auto y) { return f::MulNoNan(x, y); }),
    Op("DivNoNan", 9, [](auto x, auto y) { return f::DivNoNan(x, y); }),
    Op("Maximum", 2, [](auto x, auto y) { return f::Maximum(x, y); }),
    Op("Minimum", 2, [](auto x, auto y) { return f::Minimum(x, y); }),
    Op("FloorDiv", 24, [](auto x, auto y) { return f::FloorDiv(x, y); }),
    Op("FloorMod", 26, [](auto x, auto y) { return f::FloorMod(x, y); }),
    Op("Pow", 110, [](auto x, auto y) { return f::Pow(x, y); }),
    Op("Pow(3)", 2, [](auto x) { return f::LiteralPower<decltype(x), 6>()(x); }),
    Op("Pow(4)", 2, [](auto x) { return f::LiteralPower<decltype(x), 8>()(x); }),
    Op("Pow(-2)", 9, [](auto x) { return f::LiteralPower<decltype(x), -4>()(x); }),
    Op("Pow(0.5)", 15, [](auto x) { return f::LiteralPower<decltype(x), 1>()(x); }),
    Op("Pow(-0.5)", 23, [](auto x) { return f::LiteralPower<decltype(x), -1>()(x); }),
    Op("Pow(-1)", 8, [](auto x) { return f::LiteralPower<decltype(x), -2>()(x); }),
    Op("Atan2", 45, [](auto x, auto y) { return f::Atan2(x, y); }),
    Op("Hypot", 30, [](auto x, auto y) { return f::Hypot(x, y); }),
    Op("CopySign", 1, [](auto x, auto y) { return f::CopySign(x, y); }),
    Op("NextAfter", 14, [](auto x, auto y) { return f::NextAfter(x, y); }),
    Op("Neg", 1, [](auto x) { return f::Neg(x); }),
    Op("Abs", 1, [](auto x) { return f::Abs(x); }),
    Op("Sign", 4, [](auto x) { return f::Sign(x); }),
    Op("Signbit", 2, [](auto x) { return f::Signbit(x); }),
    Op("Floor", 1, [](auto x) { return Floor(x); }),
    Op("Ceil", 3, [](auto x) { return f::Ceil(x); }),
    Op("Round", 1, [](auto x) { return Round(x); }),
    Op("Trunc", 3, [](auto x) { return f::Trunc(x); }),
    Op("Sqrt", 12, [](auto x) { return Sqrt(x); }),
    Op("Rsqrt", 20, [](auto x) { return f::Rsqrt(x); }),
    Op("Exp", 22, [](auto x) { return f::Exp(x); }),
    Op("ExpOfNonPositive", 18, [](auto x) { return f::ExpOfNonPositive(x); }),
    Op("Expm1", 26, [](auto x) { return f::Expm1(x); }),
    Op("Sigmoid", 34, [](auto x) { return f::Sigmoid(x); }),
    Op("Log", 36, [](auto x) { return f::Log(x); }),
    Op("Log1p", 46, [](auto x) { return f::Log1p(x); }),
    Op("Log2", 36, [](auto x) { return f::Log2(x); }),
    Op("Log10", 38, [](auto x) { return f::Log10(x); }),
    Op("Sin", 30, [](auto x) { return f::Sin(x); }),
    Op("Cos", 30, [](auto x) { return f::Cos(x); }),
    Op("Tan", 40, [](auto x) { return f::Tan(x); }),
    Op("Asin", 34, [](auto x) { return f::Asin(x); }),
    Op("Acos", 36, [](auto x) { return f::Acos(x); }),
    Op("Atan", 34, [](auto x) { return f::Atan(x); }),
    Op("Sinh", 45, [](auto x) { return f::Sinh(x); }),
    Op("Cosh", 34, [](auto x) { return f::Cosh(x); }),
    Op("Tanh", 34, [](auto x) { return f::Tanh(x); }),
    Op("Asinh", 75, [](auto x) { return f::Asinh(x); }),
    Op("Acosh", 70, [](auto x) { return f::Acosh(x); }),
    Op("Atanh", 60, [](auto x) { return f::Atanh(x); }),
    Op("Erf", 38, [](auto x) { return f::Erf(x); }),
    Op("Erfc", 56, [](auto x) { return f::Erfc(x); }),
    Op("Gelu", 44, [](auto x) { return f::Gelu(x); }),
    Op("GeluSlope", 46, [](auto x) { return f::GeluSlope(x); }),
    Op("GeluGrad", 48, [](auto x, auto g) { return f::GeluGrad(x, g); }),
    Op("Lgamma", 150, [](auto x) { return f::Lgamma(x); }),
};

}  // namespace

std::span<const LaneOp> OpsOnReals() { return kRealOps; }

}  // namespace tapeline::compiler
