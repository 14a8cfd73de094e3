// Constants and elementwise ops. Where TensorFlow's op of the same name has other corners than
// ours, the form mends them.
#include <cmath>
#include <numbers>

#include "backends/graphdef/export/form.h"

namespace tapeline::graphdef::exporter {
namespace {

Results SameName(const Site& s) { return Op(s.step.type, s.terms); }

int WidthOf(tl_dtype dtype) { return 8 * static_cast<int>(tl_dtype_size(dtype)); }

Term Abs(const Term& x) { return x.dtype == TL_UINT64 ? x : Op("Abs", {x}); }

Term Signbit(const Term& x) {
  const Term bits = BitsOf(x);
  return bits < Like(bits, 0);
}

Results Rounding(const Site& s) {
  const Term& x = s[0];
  if (!IsFloat(x.dtype)) return x;
  if (s.step.type == "Trunc") return Select(x < Like(x, 0), Op("Ceil", {x}), Op("Floor", {x}));
  return Op(s.step.type == "Round" ? "Rint" : s.step.type, {x});
}

// In float64, so that a power of the base gives a whole number.
Results Logarithm(const Site& s) {
  const Term x = Cast(s[0], TL_FLOAT64);
  return Op("Log", {x}) / Like(x, s.step.type == "Log2" ? std::numbers::ln2 : std::numbers::ln10);
}

Results Power(const Site& s) {
  const Term& x = s[0];
  const Term& y = s[1];
  if (s.symbol(1).dtype() == TL_UINT64) {
    // Large exponents have become negative. Modulo 2^64, only their low bits matter.
    const Term low_bits = Op("BitwiseAnd", {y, s.graph.Int(INT64_MAX)});
    const Term still_large = Op("BitwiseOr", {low_bits, s.graph.Int(int64_t{1} << 62)});
    return Op("Pow", {x, Select(y < Like(y, 0), still_large, y)});
  }
  if (!IsFloat(x.dtype)) return SameName(s);
  // TensorFlow may take a root instead, which minds the signs of 0 and of infinity.
  const Term is_edge = Or(Equal(x, Like(x, 0)), Op("IsInf", {x}));
  return Op("Pow", {Select(And(is_edge, Op("Floor", {y}) < y), Abs(x), x), y});
}

Results Digamma(const Site& s) {
  return Select(Equal(s[0], Like(s[0], 0)), Like(s[0], -1) / s[0], Op("Digamma", s.terms));
}

// TensorFlow's goes wrong for negative numbers. Its series there is the terms on either side of
// zero, less those beyond x, and each of the three is the series of a positive number.
Results Polygamma(const Site& s) {
  const Term& order = s[0];
  const Term& x = s[1];
  const auto at = [&](const Term& y) { return Op("Polygamma", {order, y}); };
  const Term one = Like(x, 1);
  const Term fraction = Op("Ceil", {x}) - x;
  const Term sign = Op("FloorMod", {order, Like(x, 2)}) * Like(x, 2) - one;
  const Term mirrored = at(x - Op("Floor", {x})) + sign * at(fraction) - sign * at(one - x);
  return Select(And(x < Like(x, 0), Like(x, 0) < fraction), mirrored, at(x));
}

// TensorFlow's is NaN at the infinities.
Results Erf(const Site& s) {
  return Op("Erf", {Op("Minimum", {Op("Maximum", {s[0], Like(s[0], -10)}), Like(s[0], 10)})});
}

Results Hypot(const Site& s) {
  const Term large = Op("Maximum", {Abs(s[0]), Abs(s[1])});
  const Term ratio = Op("DivNoNan", {Op("Minimum", {Abs(s[0]), Abs(s[1])}), large});
  const Term length = large * Op("Sqrt", {ratio * ratio + Like(ratio, 1)});
  return Select(Or(Op("IsInf", {s[0]}), Op("IsInf", {s[1]})), Like(length, INFINITY), length);
}

// The smallest integer divided by -1 is an error in TensorFlow, and its floats are floored after
// the quotient is rounded.
Results FloorDivision(const Site& s) {
  const Term& x = s[0];
  const Term& y = s[1];
  const bool gives_quotient = s.step.type == "FloorDiv";
  if (IsSigned(x.dtype)) {
    const Term negates = Equal(y, Like(y, -1));
    const Term result = Op(s.step.type, {x, Select(negates, Like(y, 1), y)});
    return gives_quotient ? Select(negates, -x, result) : result;
  }
  if (!IsFloat(x.dtype) || !gives_quotient) return SameName(s);
  const Term rest = Op("FloorMod", {x, y});
  const Term quotient = Select(Op("IsInf", {rest}), Like(x, -1), Op("Rint", {(x - rest) / y}));
  return Select(Equal(y, Like(y, 0)), x / y, quotient);
}

// TensorFlow clamps the count, and we shift every bit out.
Results Shift(const Site& s) {
  const Term& x = s[0];
  const Term& count = s[1];
  const Term zero = Like(x, 0);
  const Term fits = And(count >= zero, count < Like(x, WidthOf(s.symbol(0).dtype())));
  const Term fill =
      s.step.type == "RightShift" && IsSigned(x.dtype) ? Select(x < zero, Like(x, -1), zero) : zero;
  return Select(fits, Op(s.step.type, s.terms), fill);
}

// A 16-bit float must step in its own bits.
Results NextAfter(const Site& s) {
  if (WidthOf(s[0].dtype) > 16) return SameName(s);
  const Term x = Cast(s[0], TL_FLOAT32);
  const Term y = Cast(s[1], TL_FLOAT32);
  const Term bits = Cast(BitsOf(s[0]), TL_INT32);
  const Term grows = Op("NotEqual", {x < y, x < Like(x, 0)});
  const Term moved = Select(Equal(x, Like(x, 0)), Select(x < y, Like(bits, 1), Like(bits, -0x7fff)),
                            bits + Select(grows, Like(bits, 1), Like(bits, -1)));
  const Term next = Select(Equal(x, y), s[1], Bitcast(Cast(moved, TL_INT16), s[0].dtype));
  return Select(Or(Op("IsNan", {x}), Op("IsNan", {y})), Like(s[0], NAN), next);
}

// From a float to an integer it saturates, which TensorFlow leaves undefined.
Results Convert(const Site& s) {
  const Term& x = s[0];
  const tl_dtype to = s.result().dtype();
  if (!IsFloat(x.dtype) || !IsInteger(to)) return x;
  const double bound = std::ldexp(1, WidthOf(to) - (IsSigned(to) ? 1 : 0));
  const Term low = Like(x, IsSigned(to) ? -bound : 0);
  const Term is_high = x >= Like(x, bound);
  const Term safe = Select(Or(Op("IsNan", {x}), is_high), Like(x, 0), Op("Maximum", {x, low}));
  return Select(is_high, s.graph.Scalar(INFINITY, to), Cast(safe, to));
}

Results CheckNumerics(const Site& s) {
  const Term checked = Op("CheckNumerics", s.terms, {{"message", s.step.String("message")}});
  s.graph.Keep(checked);
  return checked;
}

const DefineForms kElementwiseForms{
    {"Const", kAsTheyAre,
     [](const Site& s) -> Results { return s.graph.Constant(s.step.Constant("value")); }},
    {"Scalar", kAsTheyAre,
     [](const Site& s) -> Results {
       if (s.varying.contains("value")) return Squeeze(s.varying.at("value"), {0});
       return s.graph.Scalar(s.step.Float("value"), s.result().dtype());
     }},
    {"IntScalar", kAsTheyAre,
     [](const Site& s) -> Results {
       return s.varying.empty() ? s.graph.Int(s.step.Int("value"), s.result().dtype())
                                : s.Int("value");
     }},
    {"Afresh Copy Identity IdentityN ReadVariable", kAsTheyAre,
     [](const Site& s) -> Results { return s.terms; }},
    {"Cast", kHalves, Convert},
    {"Bitcast", kAsTheyAre,
     [](const Site& s) -> Results { return Bitcast(s[0], s.result().dtype()); }},
    {"CheckNumerics", kHalves, CheckNumerics},
    {"LogicalAnd LogicalNot LogicalOr StopGradient", kAsTheyAre, SameName},
    {"LogicalXor", kAsTheyAre, [](const Site& s) -> Results { return Op("NotEqual", s.terms); }},
    {"Select", kAsTheyAre, [](const Site& s) -> Results { return Op("SelectV2", s.terms); }},
    {"Acos Acosh Asin Asinh Atan Atan2 Atanh Cos Cosh DivNoNan Erfc Exp Expm1 Lgamma Log Log1p "
     "MulNoNan Rsqrt Sigmoid Sin Sinh Sqrt Tan Tanh",
     kHalves, SameName},
    {"Greater GreaterEqual Less LessEqual Maximum Minimum", kValues, SameName},
    {"BitwiseAnd BitwiseOr BitwiseXor Equal Mul Neg NotEqual Sub", kBits, SameName},
    {"Add", kBits, [](const Site& s) -> Results { return s[0] + s[1]; }},
    {"Div", kHalves, [](const Site& s) -> Results { return s[0] / s[1]; }},
    {"Abs", kValues, [](const Site& s) -> Results { return Abs(s[0]); }},
    {"Sign", kValues,
     [](const Site& s) -> Results {
       return s[0].dtype == TL_UINT64 ? Cast(s[0], TL_BOOL) : SameName(s);
     }},
    {"Relu", kValues,
     [](const Site& s) -> Results { return s[0].dtype == TL_UINT64 ? s[0] : SameName(s); }},
    {"Invert", kAsTheyAre,
     [](const Site& s) -> Results {
       return Op(s[0].dtype == TL_BOOL ? "LogicalNot" : "Invert", s.terms);
     }},
    {"Ceil Floor Round Trunc", kHalves, Rounding},
    {"Log10 Log2", kHalves, Logarithm},
    {"Pow", kBits, Power},
    {"Digamma", kHalves, Digamma},
    {"Polygamma", kHalves, Polygamma},
    {"Erf", kHalves, Erf},
    {"Hypot", kHalves, Hypot},
    {"Signbit", kAsTheyAre, [](const Site& s) -> Results { return Signbit(s[0]); }},
    {"CopySign", kHalves,
     [](const Site& s) -> Results { return Select(Signbit(s[1]), -Abs(s[0]), Abs(s[0])); }},
    {"NextAfter", kAsTheyAre, NextAfter},
    {"FloorDiv FloorMod", kValues, FloorDivision},
    {"LeftShift RightShift", kValues, Shift},
};

}  // namespace
}  // namespace tapeline::graphdef::exporter
