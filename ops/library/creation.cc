// Ops that make tensors from nothing, or from another's shape.

#include <algorithm>
#include <cmath>

#include "ops/axes.h"
#include "ops/expansion.h"

namespace tapeline {
namespace {

// Each of these ops has its dtype as its last attribute.
DType DTypeAttr(const Op& op) { return op.attrs.back().as_dtype(); }

absl::Status InferFilled(const Op& op, Types& out) {
  TL_ASSIGN_OR_RETURN(Shape shape, ShapeOperand(op));
  if (!HasShapeInput(op)) {
    if (!shape.has_rank) return InvalidArgument("the shape must be known");
    TL_RETURN_IF_ERROR(CheckDims(shape.dims, false));
  }
  return Give(out, DTypeAttr(op), std::move(shape));
}

void ReturnFilled(Expansion& e, double value) {
  e.Return(e.Full(e.output_type().shape.dims, value, e.output_type().dtype));
}

absl::Status GiveSequence(const Op& op, int64_t count, Types& out) {
  TL_RETURN_IF_ERROR(CheckCount("count", count));
  if (DTypeAttr(op) == DType::kBool) return InvalidArgument("the dtype must be numeric, not bool");
  return Give(out, DTypeAttr(op), Dims{count});
}

absl::Status InferArange(const Op& op, Types& out) {
  const double start = op.attr(0).as_float();
  const double stop = op.attr(1).as_float();
  const double step = op.attr(2).as_float();
  const double count = std::max(std::ceil((stop - start) / step), 0.0);
  if (step == 0 || !std::isfinite(step) || !(count < 0x1p62)) {
    return InvalidArgument("cannot count from ", start, " to ", stop, " in steps of ", step);
  }
  return GiveSequence(op, static_cast<int64_t>(count), out);
}

// start, start + step, and so on, as many as the op gives.
Expr Progression(Expansion& e, double start, double step, DType dtype) {
  const Expr positions = Call<"Iota">(e, e.output_type().shape.dims[0], dtype);
  const Expr distances = step == 1 ? positions : positions * step;
  return start == 0 ? distances : distances + start;
}

void ExpandArange(Expansion& e) {
  const double start = e.attr(0).as_float();
  const double step = e.attr(2).as_float();
  const DType dtype = e.output_type().dtype;
  const auto is_int64 = [](double x) { return x == std::trunc(x) && std::abs(x) < 0x1p63; };
  DType exact = DType::kFloat64;
  if (IsInteger(dtype) && is_int64(start) && is_int64(step)) exact = DType::kInt64;
  if (start == 0 && step == 1) exact = dtype;
  e.Return(Cast(Progression(e, start, step, exact), dtype));
}

void ExpandLinspace(Expansion& e) {
  const double start = e.attr(0).as_float();
  const double stop = e.attr(1).as_float();
  const bool ends_at_stop = e.attr(3).as_bool() && e.attr(2).as_int() > 1;
  const int64_t steps = std::max<int64_t>(e.attr(2).as_int() - (ends_at_stop ? 1 : 0), 1);
  Expr y = Progression(e, start, (stop - start) / static_cast<double>(steps), DType::kFloat64);
  if (ends_at_stop) y = Call<"SliceUpdate">(y, y.Like(stop), Dims{-1}, Dims{kToEnd}, Dims{1});
  e.Return(Cast(y, e.output_type().dtype));
}

// Compares each element's column with the column in which diagonal `k` crosses its row.
template <OpName kComparison>
Expr AgainstDiagonal(Expansion& e, int64_t k) {
  const Dims& dims = e.output_type().shape.dims;
  const int64_t rows = dims[dims.size() - 2];
  const int64_t columns = dims.back();
  const Expr shift = e.IntScalar(std::clamp(k, -rows, columns), DType::kInt64);
  return Call<kComparison>(Positions(e, columns), LyingAlong(Positions(e, rows) + shift, 0, 2));
}

absl::Status InferEye(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckCount("rows", op.attr(0).as_int()));
  TL_RETURN_IF_ERROR(CheckCount("columns", op.attr(1).as_int()));
  return Give(out, DTypeAttr(op), Dims{op.attr(0).as_int(), op.attr(1).as_int()});
}

absl::Status InferTriangle(const Op& op, Types& out) {
  if (const Tensor& x = op.input(0); x.has_rank() && x.rank() < 2) {
    return InvalidArgument("x must have at least two axes, but is ", ToString(x));
  }
  return LikeFirstInput(op, out);
}

template <OpName kComparison>
void ExpandTriangle(Expansion& e) {
  e.Return(Select(AgainstDiagonal<kComparison>(e, e.attr(0).as_int()), e.input(0), 0.0));
}

// The axis of the grid along which an input lies.
int GridAxis(const Op& op, size_t input) {
  const bool swapped = op.attr(0).as_string() == "xy" && op.inputs.size() > 1 && input < 2;
  return static_cast<int>(swapped ? 1 - input : input);
}

absl::Status InferMeshgrid(const Op& op, Types& out) {
  if (const std::string& indexing = op.attr(0).as_string(); indexing != "xy" && indexing != "ij") {
    return InvalidArgument("indexing must be 'xy' or 'ij', not '", indexing, "'");
  }
  Dims dims(op.inputs.size());
  for (size_t i = 0; i < dims.size(); ++i) {
    const Tensor& x = op.input(i);
    if (!Compatible(x.rank(), 1)) return InvalidArgument(ToString(x), " is not a vector");
    dims[GridAxis(op, i)] = DimAlong(x, 0);
  }
  TL_RETURN_IF_ERROR(CheckDims(dims, true));
  for (const Tensor* x : op.inputs) out.push_back({x->dtype(), dims});
  return absl::OkStatus();
}

void ExpandMeshgrid(Expansion& e) {
  for (size_t i = 0; i < e.num_inputs(); ++i) {
    const Shape& grid = e.output_type().shape;
    e.Return(BroadcastTo(LyingAlong(e.input(i), GridAxis(e.op(), i), grid.rank()), grid.dims));
  }
}

const DefineOps kCreationOps{
    {.signature = "Iota(count: int, dtype: dtype)",
     .doc = "The vector 0, 1, ..., count - 1.",
     .infer = [](const Op& op, Types& out) { return GiveSequence(op, op.attr(0).as_int(), out); }},
    {.signature = "Zeros(dims?, shape: shape, dtype: dtype)",
     .doc = "A tensor of zeros.",
     .traits = kShapeOperand,
     .infer = InferFilled,
     .decompose = [](Expansion& e) { ReturnFilled(e, 0); }},
    {.signature = "Ones(dims?, shape: shape, dtype: dtype)",
     .doc = "A tensor of ones.",
     .traits = kShapeOperand,
     .infer = InferFilled,
     .decompose = [](Expansion& e) { ReturnFilled(e, 1); }},
    {.signature = "Full(dims?, shape: shape, value: float, dtype: dtype)",
     .doc = "A tensor that holds one value everywhere.",
     .traits = kShapeOperand,
     .infer = InferFilled,
     .decompose = [](Expansion& e) { ReturnFilled(e, e.attr(1).as_float()); }},
    {.signature = "ZerosLike(x)",
     .doc = "Zeros with the shape and dtype of x.",
     .infer = LikeFirstInput<>,
     .decompose = [](Expansion& e) { ReturnFilled(e, 0); }},
    {.signature = "OnesLike(x)",
     .doc = "Ones with the shape and dtype of x.",
     .infer = LikeFirstInput<>,
     .decompose = [](Expansion& e) { ReturnFilled(e, 1); }},
    {.signature = "FullLike(x, value: float)",
     .doc = "One value everywhere, with the shape and dtype of x.",
     .infer = LikeFirstInput<>,
     .decompose = [](Expansion& e) { ReturnFilled(e, e.attr(0).as_float()); }},
    {.signature = "Arange(start: float, stop: float, step: float, dtype: dtype)",
     .doc = "start, start + step, and so on, up to but not including `stop`.",
     .infer = InferArange,
     .decompose = ExpandArange},
    {.signature = "Linspace(start: float, stop: float, count: int, endpoint: bool, dtype: dtype)",
     .doc = "`count` evenly spaced values from `start` towards `stop`, which `endpoint` includes.",
     .infer = [](const Op& op, Types& out) { return GiveSequence(op, op.attr(2).as_int(), out); },
     .decompose = ExpandLinspace},
    {.signature = "Eye(rows: int, columns: int, k: int, dtype: dtype)",
     .doc = "A matrix with ones on diagonal `k`, which is above the main one if positive.",
     .infer = InferEye,
     .decompose =
         [](Expansion& e) {
           e.Return(Cast(AgainstDiagonal<"Equal">(e, e.attr(2).as_int()), e.output_type().dtype));
         }},
    {.signature = "Tril(x, k: int = 0)",
     .doc = "The matrices in the last two axes, with zeros above diagonal `k`.",
     .traits = kLinear,
     .infer = InferTriangle,
     .decompose = ExpandTriangle<"LessEqual">},
    {.signature = "Triu(x, k: int = 0)",
     .doc = "The matrices in the last two axes, with zeros below diagonal `k`.",
     .traits = kLinear,
     .infer = InferTriangle,
     .decompose = ExpandTriangle<"GreaterEqual">},
    {.signature = "Meshgrid(xs[], indexing: string = \"xy\") -> grids[]",
     .doc = "Each vector, broadcast along its own axis of a grid. Indexing \"xy\" swaps the first "
            "two axes, and \"ij\" does not.",
     .traits = kLinear,
     .infer = InferMeshgrid,
     .decompose = ExpandMeshgrid,
     .count_outputs = [](const Op& op) { return op.inputs.size(); }},
};

}  // namespace
}  // namespace tapeline
