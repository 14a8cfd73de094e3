// Derivatives times a cotangent, as single ops, so that an eager backward pass walks memory once
// for each. Backends that fuse just decompose them.
#include "ops/library/elementwise.h"

namespace tapeline {
namespace {

template <auto kFormula>
constexpr OpRecord Fused(const char* signature, const char* doc) {
  return Composite<kFloats>(signature, doc, ByFormula<kFormula>, kInternal);
}

using namespace composites;

const DefineOps kFusedGradientsOps{
    Fused<AbsGrad<Expr>>("AbsGrad(x, g)", "The gradient of Abs."),
    Fused<LogGrad<Expr>>("LogGrad(x, g)", "The gradient of Log: g / x, but 0 where g is 0."),
    Fused<SqrtGrad<Expr>>("SqrtGrad(y, g)", "The gradient of Sqrt, from its output."),
    Fused<SinGrad<Expr>>("SinGrad(x, g)", "The gradient of Sin."),
    Fused<CosGrad<Expr>>("CosGrad(x, g)", "The gradient of Cos."),
    Fused<TanhGrad<Expr>>("TanhGrad(y, g)", "The gradient of Tanh, from its output."),
    Fused<SigmoidGrad<Expr>>("SigmoidGrad(y, g)", "The gradient of Sigmoid, from its output."),
    Fused<ReluGrad<Expr>>("ReluGrad(y, g)", "The gradient of Relu, from its output."),
    Fused<LeakyReluGrad<Expr>>("LeakyReluGrad(x, g, slope: float = 0.01)",
                               "The gradient of LeakyRelu."),
    Fused<EluGrad<Expr>>("EluGrad(x, g, alpha: float = 1.0)", "The gradient of Elu."),
    Fused<SiluGrad<Expr>>("SiluGrad(x, g)", "The gradient of Silu."),
    Fused<GeluGrad<Expr>>("GeluGrad(x, g)", "The gradient of Gelu."),
    Fused<DivisorGrad<Expr>>("DivisorGrad(divisor, y, g)", "The gradient of Div's second input."),
    Fused<MaximumGrad<Expr>>("MaximumGrad(x, other, g)", "The gradient of an input of Maximum."),
    Fused<LogAddExpGrad<Expr>>("LogAddExpGrad(x, other, g)",
                               "The gradient of an input of LogAddExp."),
    Fused<PowGrad<Expr>>("PowGrad(x, exponent, g)", "The gradient of Pow's base."),
};

}  // namespace
}  // namespace tapeline
