// Derivatives of the elementary functions and activations.
#include <numbers>

#include "gradients/rules/partials.h"

namespace tapeline {
namespace {

// 1 - x * x, without cancelling near 1.
Expr OneMinusSquare(const Expr& x) { return (1 - x) * (1 + x); }
Expr Gaussian(const Expr& x) { return Exp(-(x * x)); }

Expr RsqrtSlope(const Expr& y) { return y * y * y * -0.5; }
Expr Log1pSlope(const Expr& x) { return 1 / (1 + x); }
Expr Log2Slope(const Expr& x) { return std::numbers::log2e / x; }
Expr Log10Slope(const Expr& x) { return std::numbers::log10e / x; }
Expr TanSlope(const Expr& y) { return 1 + y * y; }
Expr AsinSlope(const Expr& x) { return Rsqrt(OneMinusSquare(x)); }
Expr AcosSlope(const Expr& x) { return -AsinSlope(x); }
Expr AtanSlope(const Expr& x) { return 1 / (1 + x * x); }
Expr SinhSlope(const Expr& x) { return Call<"Cosh">(x); }
Expr CoshSlope(const Expr& x) { return Call<"Sinh">(x); }
Expr AsinhSlope(const Expr& x) { return 1 / Call<"Hypot">(x, x.Like(1)); }
Expr AcoshSlope(const Expr& x) { return Rsqrt(x - 1) * Rsqrt(x + 1); }
Expr AtanhSlope(const Expr& x) { return 1 / OneMinusSquare(x); }
Expr ErfSlope(const Expr& x) { return Gaussian(x) * (2 * std::numbers::inv_sqrtpi); }
Expr ErfcSlope(const Expr& x) { return Gaussian(x) * (-2 * std::numbers::inv_sqrtpi); }
Expr LgammaSlope(const Expr& x) { return Call<"Digamma">(x); }
Expr DigammaSlope(const Expr& x) { return Call<"Polygamma">(x.Like(1), x); }

Expr OfPolygamma(const Forward& f, const Expr& g) {
  return Chain(Call<"Polygamma">(f.input(0) + 1, f.input(1)), g);
}

template <int kSide>
constexpr Partial kOfSide{In(kSide) | Out(), [](const Forward& f, const Expr& g) {
                            return Chain(DivNoNan(f.input(kSide), f.output()), g);
                          }};

// Dividing twice by the radius avoids its square, which may overflow.
template <int kInput>
constexpr Partial kOfCoordinate{
    In(0) | In(1), [](const Forward& f, const Expr& g) {
      const Expr radius = Call<"Hypot">(f.input(0), f.input(1));
      return Chain((kInput == 0 ? f.input(1) : -f.input(0)) / radius / radius, g);
    }};

template <int kInput>
constexpr Partial kOfTerm{In(0) | In(1), [](const Forward& f, const Expr& g) {
                            return Call<"LogAddExpGrad">(f.input(kInput), f.input(1 - kInput), g);
                          }};

template <OpName kName>
constexpr Partial kFusedWithAttr{
    In(0), [](const Forward& f, const Expr& g) { return Call<kName>(f.input(0), g, f.attr(0)); }};

const DefineGradient kElementaryRules[] = {
    {"Sqrt", {kFusedFromOutput<"SqrtGrad">}},
    {"Rsqrt", {kFromOutput<RsqrtSlope>}},
    {"Hypot", {kOfSide<0>, kOfSide<1>}},
    {"Exp", {kFusedFromOutput<"MulNoNan">}},
    {"Expm1", {kFromInput<Exp>}},
    {"Log", {kFusedFromInput<"LogGrad">}},
    {"Log1p", {kFromInput<Log1pSlope>}},
    {"Log2", {kFromInput<Log2Slope>}},
    {"Log10", {kFromInput<Log10Slope>}},
    {"LogAddExp", {kOfTerm<0>, kOfTerm<1>}},

    {"Sin", {kFusedFromInput<"SinGrad">}},
    {"Cos", {kFusedFromInput<"CosGrad">}},
    {"Tan", {kFromOutput<TanSlope>}},
    {"Asin", {kFromInput<AsinSlope>}},
    {"Acos", {kFromInput<AcosSlope>}},
    {"Atan", {kFromInput<AtanSlope>}},
    {"Atan2", {kOfCoordinate<0>, kOfCoordinate<1>}},
    {"Sinh", {kFromInput<SinhSlope>}},
    {"Cosh", {kFromInput<CoshSlope>}},
    {"Tanh", {kFusedFromOutput<"TanhGrad">}},
    {"Asinh", {kFromInput<AsinhSlope>}},
    {"Acosh", {kFromInput<AcoshSlope>}},
    {"Atanh", {kFromInput<AtanhSlope>}},

    {"Erf", {kFromInput<ErfSlope>}},
    {"Erfc", {kFromInput<ErfcSlope>}},
    {"Lgamma", {kFromInput<LgammaSlope>}},
    {"Digamma", {kFromInput<DigammaSlope>}},
    {"Polygamma", {{}, {In(0) | In(1), OfPolygamma}}},

    {"Sigmoid", {kFusedFromOutput<"SigmoidGrad">}},
    {"Relu", {kFusedFromOutput<"ReluGrad">}},
    {"LeakyRelu", {kFusedWithAttr<"LeakyReluGrad">}},
    {"Elu", {kFusedWithAttr<"EluGrad">}},
    {"Softplus", {kFromInput<Sigmoid>}},
    {"Silu", {kFusedFromInput<"SiluGrad">}},
    {"Gelu", {kFusedFromInput<"GeluGrad">}},
};

}  // namespace
}  // namespace tapeline
