// Arithmetic and rounding.
#include "ops/library/elementwise.h"

namespace tapeline {
namespace {

const DefineOps kArithmeticOps{
    Primitive<kNumbers>("Neg(x)", "-x.", kLinear),
    Primitive<kNumbers>("Abs(x)", "The absolute value. Its slope at 0 is 0."),
    Primitive<kNumbers>("Sign(x)", "-1 or 1 by the sign of x. Zero and NaN give themselves."),
    Primitive<kNumbers>("Floor(x)", "Rounds down to an integer."),
    Primitive<kNumbers>("Ceil(x)", "Rounds up to an integer."),
    Primitive<kNumbers>("Round(x)", "Rounds to the nearest integer, and ties to the even one."),
    Primitive<kNumbers>("Trunc(x)", "Rounds towards zero."),

    Primitive<kNumbers>("Add(x, y)", "x + y. Integers wrap.", kLinear),
    Primitive<kNumbers>("Sub(x, y)", "x - y. Integers wrap.", kLinear),
    Primitive<kNumbers>("Mul(x, y)", "x * y. Integers wrap.", kBilinear),
    Primitive<kFloats>("Div(x, y)", "x / y, for floats."),
    Primitive<kNumbers>("FloorDiv(x, y)", "x / y rounded down. An integer y of 0 is an error.",
                        kCanFailOnIntegers),
    Primitive<kNumbers>("FloorMod(x, y)", "The remainder of FloorDiv, which has the sign of y.",
                        kCanFailOnIntegers),
    Primitive<kNumbers>("Pow(x, y)", "x to the power y. A negative integer y is an error.",
                        kCanFailOnIntegers),
    Primitive<kNumbers>("Maximum(x, y)", "The larger value, or NaN. A tie shares the gradient."),
    Primitive<kNumbers>("Minimum(x, y)", "The smaller value, or NaN. A tie shares the gradient."),
    Primitive<kFloats>("MulNoNan(x, y)", "x * y, but 0 where y is 0, whatever x is.", kBilinear),
    Primitive<kFloats>("DivNoNan(x, y)", "x / y, but 0 where y is 0, whatever x is."),
    Primitive<kFloats>("CopySign(x, y)", "The size of x with the sign of y."),
    Primitive<kFloats>("NextAfter(x, y)", "The next value of the dtype after x, towards y."),

    Composite<kNumbers>("Square(x)", "x * x.", ByFormula<composites::Square<Expr>>),
    Composite<kFloats>("Reciprocal(x)", "1 / x.", ByFormula<composites::Reciprocal<Expr>>),
    Composite<kNumbers>("Clip(x, low, high)", "Minimum(Maximum(x, low), high).",
                        ByFormula<composites::Clip<Expr>>),
};

}  // namespace
}  // namespace tapeline
