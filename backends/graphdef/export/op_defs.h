// What a writer must know of the TensorFlow ops that the forms use.
#pragma once

namespace tapeline::graphdef::exporter {

struct OpDef {
  // The ops that are alike, separated by spaces, as the other lists are.
  const char* types;
  // For each input, the attribute that holds its type, or "-" if that is fixed. "T[]" stands for N
  // inputs of one type, and "T..." for inputs whose types the attribute lists.
  const char* inputs;
  // The names of the outputs. A single one may be a list.
  const char* outputs;
  // The type of an only output: an attribute, "bool", "int32" or "list".
  const char* result;
};

inline constexpr OpDef kOpDefs[] = {
    {"Abs Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Digamma Erf Erfc Exp Expm1 Floor Invert "
     "Lgamma Log Log1p Neg Rint Rsqrt Sigmoid Sign Sin Sinh Sqrt Tan Tanh",
     "T", "y", "T"},
    {"All Any", "- Tidx", "output", "bool"},
    {"ArgMax", "T Tidx", "output", "output_type"},
    {"Assert", "- T...", "", nullptr},
    {"AddV2 RealDiv Atan2 BitwiseAnd BitwiseOr BitwiseXor DivNoNan FloorDiv FloorMod LeftShift "
     "Maximum Minimum "
     "Mul MulNoNan Polygamma Pow RightShift Sub",
     "T T", "z", "T"},
    {"AvgPool CheckNumerics Cholesky MaxPool Squeeze StopGradient", "T", "output", "T"},
    {"BatchMatMulV2 Conv2D DepthwiseConv2dNative MatrixSolve MatrixTriangularSolve NextAfter",
     "T T", "output", "T"},
    {"Bitcast", "T", "output", "type"},
    {"BroadcastGradientArgs", "T T", "r0 r1", nullptr},
    {"BroadcastTo Max Mean Min Prod ReverseV2 Sum", "T Tidx", "output", "T"},
    {"Cast", "SrcT", "y", "DstT"},
    {"ConcatV2", "T[] Tidx", "output", "T"},
    {"Const Placeholder", "", "output", "dtype"},
    {"Conv2DBackpropFilter DepthwiseConv2dNativeBackpropFilter", "T - T", "output", "T"},
    {"Conv2DBackpropInput DepthwiseConv2dNativeBackpropInput SelectV2", "- T T", "output", "T"},
    {"Cumprod Cumsum", "T Tidx", "out", "T"},
    {"Einsum Pack", "T[]", "output", "T"},
    {"Equal Greater GreaterEqual Less LessEqual NotEqual", "T T", "z", "bool"},
    {"ExpandDims", "T Tdim", "output", "T"},
    {"GatherV2", "Tparams Tindices Taxis", "output", "Tparams"},
    {"If", "Tcond Tin...", "output", nullptr},
    {"IsFinite IsInf IsNan", "T", "y", "bool"},
    {"LogMatrixDeterminant", "T", "sign log_abs_determinant", nullptr},
    {"LogSoftmax", "T", "logsoftmax", "T"},
    {"LogicalAnd LogicalOr", "- -", "z", "bool"},
    {"LogicalNot", "-", "y", "bool"},
    {"LowerBound UpperBound", "T T", "output", "out_type"},
    {"MatMul", "T T", "product", "T"},
    {"PadV2", "T Tpaddings T", "output", "T"},
    {"RandomUniformInt", "T Tout Tout", "output", "Tout"},
    {"Range", "Tidx Tidx Tidx", "output", "Tidx"},
    {"Rank", "T", "output", "int32"},
    {"Relu", "T", "activations", "T"},
    {"Reshape", "T Tshape", "output", "T"},
    {"Shape", "T", "output", "out_type"},
    {"Softmax", "T", "softmax", "T"},
    {"StatelessRandomNormal StatelessRandomUniform StatelessRandomUniformFullInt", "T Tseed",
     "output", "dtype"},
    {"StridedSlice", "T Index Index Index", "output", "T"},
    {"TensorListFromTensor", "element_dtype shape_type", "output_handle", "list"},
    {"TensorListGetItem", "- - -", "item", "element_dtype"},
    {"TensorListReserve", "shape_type -", "handle", "list"},
    {"TensorListSetItem", "- - element_dtype", "output_handle", "list"},
    {"TensorListStack", "- -", "tensor", "element_dtype"},
    {"TensorScatterAdd TensorScatterUpdate", "T Tindices T", "output", "T"},
    {"TensorStridedSliceUpdate", "T Index Index Index T", "output", "T"},
    {"Tile", "T Tmultiples", "output", "T"},
    {"TopKV2", "T Tk", "values indices", nullptr},
    {"Transpose", "T Tperm", "y", "T"},
    {"Unpack", "T", "output", nullptr},
    {"While", "T...", "output", nullptr},
};

}  // namespace tapeline::graphdef::exporter
