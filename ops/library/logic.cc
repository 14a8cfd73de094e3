// Comparisons, tests, logic, bit operations and selection.
#include <limits>

#include "ops/library/elementwise.h"

namespace tapeline {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

void DecomposeIsNan(Expansion& e) { e.Return(NotEqual(e.input(0), e.input(0))); }

void DecomposeIsInf(Expansion& e) {
  const Expr x = e.input(0);
  e.Return(IsFloat(x.dtype()) ? Equal(Abs(x), kInfinity) : NotEqual(x, x));
}

void DecomposeIsFinite(Expansion& e) {
  const Expr x = e.input(0);
  e.Return(IsFloat(x.dtype()) ? Abs(x) < kInfinity : Equal(x, x));
}

absl::Status InferSelect(const Op& op, Types& out) {
  if (op.input(0).dtype() != DType::kBool) {
    return InvalidArgument("the condition must be bool, but it is ", ToString(op.input(0)));
  }
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs.subspan(1), kAnyDType));
  TL_ASSIGN_OR_RETURN(Shape shape, BroadcastAll(op.inputs));
  return Give(out, op.input(1).dtype(), std::move(shape));
}

const DefineOps kLogicOps{
    Primitive<kAnyDType>("Equal(x, y)", "x == y. NaN equals nothing.", kPredicate),
    Primitive<kAnyDType>("NotEqual(x, y)", "x != y.", kPredicate),
    Primitive<kAnyDType>("Less(x, y)", "x < y.", kPredicate),
    Primitive<kAnyDType>("LessEqual(x, y)", "x <= y.", kPredicate),
    Primitive<kAnyDType>("Greater(x, y)", "x > y.", kPredicate),
    Primitive<kAnyDType>("GreaterEqual(x, y)", "x >= y.", kPredicate),

    Primitive<kFloats>("Signbit(x)", "Whether the sign bit is set, as it is in -0.", kPredicate),
    Composite<kAnyDType>("IsNan(x)", "Whether x is NaN.", DecomposeIsNan, kPredicate),
    Composite<kAnyDType>("IsInf(x)", "Whether x is infinite.", DecomposeIsInf, kPredicate),
    Composite<kAnyDType>("IsFinite(x)", "Whether x is neither infinite nor NaN.", DecomposeIsFinite,
                         kPredicate),

    Primitive<kBools>("LogicalAnd(x, y)", "Whether both are true."),
    Primitive<kBools>("LogicalOr(x, y)", "Whether either is true."),
    Primitive<kBools>("LogicalXor(x, y)", "Whether exactly one is true."),
    Primitive<kBools>("LogicalNot(x)", "Whether x is false."),

    Primitive<kBits>("BitwiseAnd(x, y)", "x & y."),
    Primitive<kBits>("BitwiseOr(x, y)", "x | y."),
    Primitive<kBits>("BitwiseXor(x, y)", "x ^ y."),
    Primitive<kBits>("Invert(x)", "Flips every bit, or negates a bool."),
    Primitive<kIntegers>("LeftShift(x, y)",
                         "x << y. A count that is negative or too large shifts every bit out."),
    Primitive<kIntegers>("RightShift(x, y)",
                         "x >> y, keeping the sign. A count that is negative or too large shifts "
                         "every bit out."),

    {.signature = "Select(condition, x, y)",
     .doc = "x where the condition is true, and y elsewhere. All three broadcast.",
     .traits = kElementwise | kLinear,
     .infer = InferSelect},
};

}  // namespace
}  // namespace tapeline
