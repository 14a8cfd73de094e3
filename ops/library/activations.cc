// Activation functions.
#include "ops/library/elementwise.h"

namespace tapeline {
namespace {

const DefineOps kActivationsOps{
    Primitive<kFloats>("Sigmoid(x)", "1 / (1 + exp(-x))."),
    Composite<kNumbers>("Relu(x)", "x where it is positive or NaN, else 0. Its slope at 0 is 0.",
                        ByFormula<composites::Relu<Expr>>),
    Composite<kFloats>("LeakyRelu(x, slope: float = 0.01)",
                       "x where it is positive, else slope * x.",
                       ByFormula<composites::LeakyRelu<Expr>>),
    Composite<kFloats>("Elu(x, alpha: float = 1.0)",
                       "x where it is positive, else alpha * (exp(x) - 1).",
                       ByFormula<composites::Elu<Expr>>),
    Composite<kFloats>("Softplus(x)", "log(1 + exp(x)).", ByFormula<composites::Softplus<Expr>>),
    Composite<kFloats>("Silu(x)", "x * sigmoid(x).", ByFormula<composites::Silu<Expr>>),
    Composite<kFloats>("Gelu(x)", "x times the standard normal distribution function of x.",
                       ByFormula<composites::Gelu<Expr>>),
};

}  // namespace
}  // namespace tapeline
