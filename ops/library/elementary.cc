// Elementary and special functions.
#include "ops/library/elementwise.h"

namespace tapeline {
namespace {

const DefineOps kElementaryOps{
    Primitive<kFloats>("Sqrt(x)", "The square root."),
    Primitive<kFloats>("Rsqrt(x)", "1 / sqrt(x)."),
    Primitive<kFloats>("Hypot(x, y)", "sqrt(x * x + y * y), without overflow on the way."),
    Primitive<kFloats>("Exp(x)", "e to the power x."),
    Primitive<kFloats>("Expm1(x)", "exp(x) - 1, accurate for small x."),
    Primitive<kFloats>("Log(x)", "The natural logarithm."),
    Primitive<kFloats>("Log1p(x)", "log(1 + x), accurate for small x."),
    Primitive<kFloats>("Log2(x)", "The logarithm to base 2."),
    Primitive<kFloats>("Log10(x)", "The logarithm to base 10."),
    Composite<kFloats>("LogAddExp(x, y)", "log(exp(x) + exp(y)), without overflow on the way.",
                       ByFormula<composites::LogAddExp<Expr>>),

    Primitive<kFloats>("Sin(x)", "The sine of an angle in radians."),
    Primitive<kFloats>("Cos(x)", "The cosine of an angle in radians."),
    Primitive<kFloats>("Tan(x)", "The tangent of an angle in radians."),
    Primitive<kFloats>("Asin(x)", "The inverse sine, from -pi/2 to pi/2."),
    Primitive<kFloats>("Acos(x)", "The inverse cosine, from 0 to pi."),
    Primitive<kFloats>("Atan(x)", "The inverse tangent, from -pi/2 to pi/2."),
    Primitive<kFloats>("Atan2(y, x)", "The angle of the point (x, y), from -pi to pi."),
    Primitive<kFloats>("Sinh(x)", "The hyperbolic sine."),
    Primitive<kFloats>("Cosh(x)", "The hyperbolic cosine."),
    Primitive<kFloats>("Tanh(x)", "The hyperbolic tangent."),
    Primitive<kFloats>("Asinh(x)", "The inverse hyperbolic sine."),
    Primitive<kFloats>("Acosh(x)", "The inverse hyperbolic cosine."),
    Primitive<kFloats>("Atanh(x)", "The inverse hyperbolic tangent."),

    Primitive<kFloats>("Erf(x)", "The error function."),
    Primitive<kFloats>("Erfc(x)", "1 - erf(x), accurate for large x."),
    Primitive<kFloats>("Lgamma(x)", "The logarithm of the size of the gamma function."),
    Primitive<kFloats>("Digamma(x)", "The derivative of Lgamma."),
    Primitive<kFloats>("Polygamma(n, x)",
                       "The n-th derivative of Digamma, or NaN unless n is 0, 1, 2 and so on."),
};

}  // namespace
}  // namespace tapeline
