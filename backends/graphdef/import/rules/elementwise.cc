// Constants, identities and elementwise ops.
#include <algorithm>
#include <cmath>
#include <map>

#include "backends/graphdef/import/node.h"

namespace tapeline::graphdef::importer {
namespace {

Results SameName(Node& n) { return n.Op(n.type().c_str(), n.inputs()); }

Results Renamed(Node& n) {
  static const std::map<std::string, const char*> kOurs = {{"AddV2", "Add"},
                                                           {"ClipByValue", "Clip"},
                                                           {"Inv", "Reciprocal"},
                                                           {"Rint", "Round"},
                                                           {"SelectV2", "Select"}};
  return n.Op(kOurs.at(n.type()), n.inputs());
}

// Python's == asks for shapes that do not broadcast to count as unequal.
Results Compare(Node& n) {
  const Dims a = n.input(0).shape().dims;
  const Dims b = n.input(1).shape().dims;
  const auto differing =
      std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend(), [](auto x, auto y) {
        return x == y || x == 1 || y == 1 || x == TL_UNKNOWN_DIM || y == TL_UNKNOWN_DIM;
      });
  const bool broadcasts = differing.first == a.rend() || differing.second == b.rend();
  if (n.Bool("incompatible_shape_error", true) || broadcasts) return SameName(n);
  return n.Scalar(n.type() == "NotEqual" ? 1 : 0, TL_BOOL);
}

Value Like(const Value& x, double value) { return Builder::Scalar(value, x.dtype()); }

// As C's %: the result has the sign of the dividend.
Value Remainder(Node& n) {
  const Value& x = n.input(0);
  const Value size = n.Op("FloorMod", {n.Op("Abs", {x}), n.Op("Abs", {n.input(1)})});
  if (IsFloat(x.dtype())) return n.Op("CopySign", {size, x});
  const Value floored = n.Op("FloorMod", n.inputs());
  const Value zero = Like(x, 0);
  const Value differs =
      n.Op("NotEqual", {n.Op("Less", {x, zero}), n.Op("Less", {n.input(1), zero})});
  const Value is_moved = n.Op("LogicalAnd", {differs, n.Op("NotEqual", {floored, zero})});
  return n.Op("Select", {is_moved, n.Op("Sub", {floored, n.input(1)}), floored});
}

Results Divide(Node& n) {
  if (!IsFloat(n.input(0).dtype())) {
    return n.Op("FloorDiv", {n.Op("Sub", {n.input(0), Remainder(n)}), n.input(1)});
  }
  const Value quotient = n.Op("Div", n.inputs());
  return n.type() == "TruncateDiv" ? n.Op("Trunc", {quotient}) : quotient;
}

// TensorFlow clamps the count.
Results Shift(Node& n) {
  const Value& count = n.input(1);
  const double most = 8.0 * static_cast<double>(tl_dtype_size(count.dtype())) - 1;
  return n.Op(n.type().c_str(),
              {n.input(0), n.Op("Clip", {count, Like(count, 0), Like(count, most)})});
}

// A vector condition picks whole rows.
Results SelectRows(Node& n) {
  Value condition = n.input(0);
  if (condition.rank() == 1 && n.input(1).rank() > 1) {
    condition = n.Op("ExpandDims", {condition}, {{"axes", Sequence(1, n.input(1).rank())}});
  }
  return n.Op("Select", {condition, n.input(1), n.input(2)});
}

Results AddAll(Node& n) {
  Value sum = n.input(0);
  for (size_t i = 1; i < n.operands().size(); ++i) sum = n.Op("Add", {sum, n.input(i)});
  return sum;
}

Results Relu6(Node& n) {
  const Value& x = n.input(0);
  // Unlike Clip, this has no slope at its corners, as in TensorFlow.
  const Value six = Like(x, 6);
  return n.Op("Select", {n.Op("GreaterEqual", {x, six}), six, n.Op("Relu", {x})});
}

Results Selu(Node& n) {
  const Value elu = n.Op("Elu", n.inputs(), {{"alpha", 1.6732632423543772848}});
  return n.Op("Mul", {elu, Like(elu, 1.0507009873554804934)});
}

// x f(y), or 0 where x is 0.
Results TimesUnlessZero(Node& n) {
  const Value& y = n.input(1);
  if (n.type() == "Xdivy") {
    const Value is_zero = n.Op("Equal", {n.input(0), Like(y, 0)});
    return n.Op("Select", {is_zero, Like(y, 0), n.Op("Div", n.inputs())});
  }
  return n.Op("MulNoNan", {n.Op(n.type() == "Xlogy" ? "Log" : "Log1p", {y}), n.input(0)});
}

// The strings that TensorFlow would print are not read; the node's name stands for them.
Results Assert(Node& n) {
  n.Pass({"summarize"});
  const Value verdict =
      n.Op("Select", {n.input(0), n.Scalar(0, TL_FLOAT32), n.Scalar(NAN, TL_FLOAT32)});
  n.Op("CheckNumerics", {verdict}, {{"message", std::string("an assertion failed")}});
  return Values();
}

Results Bitcast(Node& n) {
  const tl_dtype dtype = n.Type("type");
  n.Honour(tl_dtype_size(dtype) == tl_dtype_size(n.input(0).dtype()), "type", tl_dtype_name(dtype));
  return n.Op("Bitcast", n.inputs(), {{"dtype", DType{dtype}}});
}

const DefineRules kElementwiseRules{
    {"Const",
     [](Node& n) -> Results {
       n.Pass({"dtype"});
       return n.Constant("value");
     }},
    {"Placeholder PlaceholderV2",
     [](Node&) -> Results { Reject("the outputs need this placeholder; name it as an input"); }},
    {"PlaceholderWithDefault EnsureShape",
     [](Node& n) -> Results {
       n.Pass({"dtype", "shape"});
       return n.input(0);
     }},
    {"Identity IdentityN Snapshot NoOp", [](Node& n) -> Results { return n.operands(); }},
    {"StopGradient PreventGradient",
     [](Node& n) -> Results {
       n.Pass({"message"});
       return n.Op("StopGradient", n.inputs());
     }},
    {"Abs Acos Acosh Add Asin Asinh Atan Atan2 Atanh BitwiseAnd BitwiseOr BitwiseXor Ceil Cos Cosh "
     "Digamma DivNoNan Elu Erf Erfc Exp Expm1 Floor FloorDiv FloorMod Greater GreaterEqual Invert "
     "IsFinite IsInf IsNan Less LessEqual Lgamma Log Log1p LogicalAnd LogicalNot LogicalOr Maximum "
     "Minimum Mul MulNoNan Neg NextAfter OnesLike Polygamma Pow Reciprocal Relu Round Rsqrt "
     "Sigmoid "
     "Sign Sin Sinh Softplus Sqrt Square Sub Tan Tanh ZerosLike",
     SameName},
    {"AddV2 ClipByValue Inv Rint SelectV2", Renamed},
    {"Equal NotEqual", Compare},
    {"Div RealDiv TruncateDiv", Divide},
    {"Mod TruncateMod", [](Node& n) -> Results { return Remainder(n); }},
    {"LeftShift RightShift", Shift},
    {"Select", SelectRows},
    {"AddN", AddAll},
    {"Relu6", Relu6},
    {"Selu", Selu},
    {"LeakyRelu",
     [](Node& n) -> Results {
       return n.Op("LeakyRelu", n.inputs(), {{"slope", n.Float("alpha", 0.2F)}});
     }},
    {"Softsign",
     [](Node& n) -> Results {
       const Value& x = n.input(0);
       return n.Op("Div", {x, n.Op("Add", {n.Op("Abs", {x}), Like(x, 1)})});
     }},
    {"SquaredDifference",
     [](Node& n) -> Results { return n.Op("Square", {n.Op("Sub", n.inputs())}); }},
    {"Xdivy Xlogy Xlog1py", TimesUnlessZero},
    {"Cast",
     [](Node& n) -> Results {
       n.RequireFalse("Truncate");
       return n.Cast(n.input(0), n.Type("DstT"));
     }},
    {"Bitcast", Bitcast},
    {"CheckNumerics CheckNumericsV2",
     [](Node& n) -> Results {
       return n.Op("CheckNumerics", n.inputs(), {{"message", n.String("message")}});
     }},
    {.types = "Assert", .translate = Assert, .num_needed = 1},
};

}  // namespace
}  // namespace tapeline::graphdef::importer
