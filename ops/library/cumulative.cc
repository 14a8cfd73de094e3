// Running sums and products along an axis, and differences.

#include <algorithm>

#include "ops/axes.h"
#include "ops/expansion.h"
#include "ops/math.h"
#include "ops/scans.h"

namespace tapeline {
namespace {

absl::Status InferCumulative(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(AlongAxes<kNumbers>(op, out));
  const Tensor& x = op.input(0);
  const int64_t axis = op.attr(0).as_int();
  if (op.attr(1).as_bool() && DimAlong(x, axis) != kUnknownDim) {
    out[0].shape = WithDim(x, axis, DimAlong(x, axis) + 1);
  }
  return absl::OkStatus();
}

// The shape of x with `n` fewer elements along an axis, or none.
Shape Shortened(const Tensor& x, int64_t axis, int64_t n) {
  const int64_t dim = DimAlong(x, axis);
  return WithDim(x, axis, dim == kUnknownDim ? dim : std::max<int64_t>(dim - n, 0));
}

absl::Status InferLinearRecurrence(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kFloats));
  TL_RETURN_IF_ERROR(AlongAxes<kFloats>(op, out));
  const Shape links = Shortened(op.input(0), op.attr(0).as_int(), 1);
  if (!Compatible(op.input(1).shape(), links)) {
    return InvalidArgument(ToString(op.input(0)), " needs links of shape ", ToString(links),
                           ", not ", ToString(op.input(1).shape()));
  }
  return absl::OkStatus();
}

absl::Status InferProdGrad(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kFloats));
  const Tensor &rows = op.input(0), &g = op.input(1);
  if (!Compatible(rows.shape(), Dims{kUnknownDim, kUnknownDim}) ||
      !Compatible(g.shape(), Dims{DimAlong(rows, 0)})) {
    return InvalidArgument("expected a matrix and one gradient for each row, got ", ToString(rows),
                           " and ", ToString(g));
  }
  return LikeFirstInput<kFloats>(op, out);
}

// For each element of a matrix, the product of the others in its row. A scan is serial, so long
// rows are first folded in half.
Expr ProductOfOthers(const Expr& rows) {
  const int64_t count = rows.dim(0), length = rows.dim(1), half = (length + 1) / 2;
  if (length < 64 || rows.size() < 4096) {
    return ProductBefore(rows, 1, false) * ProductBefore(rows, 1, true);
  }
  const Expr even =
      length % 2 == 0 ? rows : Call<"Concat">(rows, BroadcastTo(rows.Like(1), Dims{count, 1}), 1);
  const Expr beyond =
      ProductOfOthers(SliceAxis(even, 1, 0, half) * SliceAxis(even, 1, half, kToEnd));
  const Expr partners = Call<"Flip">(Reshape(even, Dims{count, 2, half}), Dims{1});
  const Expr others = partners * Reshape(beyond, Dims{count, 1, half});
  return SliceAxis(Reshape(others, even.dims()), 1, 0, length);
}

void ExpandProdGrad(Expansion& e) {
  const Expr g = LyingAlong(Widen(e.input(1)), 0, 2);
  e.Return(Cast(Call<"MulNoNan">(ProductOfOthers(Widen(e.input(0))), g), e.input(0).dtype()));
}

absl::Status InferDiff(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  TL_RETURN_IF_ERROR(CheckCount("n", op.attr(0).as_int()));
  TL_RETURN_IF_ERROR(CheckAxes(x, op.attr(1)));
  return Give(out, x.dtype(), Shortened(x, op.attr(1).as_int(), op.attr(0).as_int()));
}

void ExpandDiff(Expansion& e) {
  const Expr x = e.input(0);
  const int axis = FromFront(e.attr(1).as_int(), x.rank());
  if (e.attr(0).as_int() >= x.dim(axis)) return e.Return(SliceAxis(x, axis, 0, 0));
  Expr y = Widen(x);
  for (int64_t i = 0; i < e.attr(0).as_int() && e.ok(); ++i) {
    const Expr later = SliceAxis(y, axis, 1, kToEnd);
    const Expr earlier = SliceAxis(y, axis, 0, -1);
    y = x.dtype() == DType::kBool ? NotEqual(later, earlier) : later - earlier;
  }
  e.Return(Cast(y, x.dtype()));
}

const DefineOps kCumulativeOps{
    {.signature = "CumSum(x, axis: int = 0, include_initial: bool = false, reverse: bool = false)",
     .doc = "The running sum along an axis, from its end if `reverse`. `include_initial` adds the "
            "0 that it starts from.",
     .alias = "cumulative_sum",
     .traits = kLinear,
     .infer = InferCumulative},
    {.signature = "CumProd(x, axis: int = 0, include_initial: bool = false, reverse: bool = false)",
     .doc = "The running product along an axis, from its end if `reverse`. `include_initial` adds "
            "the 1 that it starts from.",
     .alias = "cumulative_prod",
     .infer = InferCumulative},
    {.signature = "LinearRecurrence(x, links, axis: int = 0, reverse: bool = false)",
     .doc = "y[i + 1] = x[i + 1] + links[i] * y[i] along an axis, or the same from its end. The "
            "gradients of products are written with it, since it needs no division.",
     .traits = kInternal,
     .infer = InferLinearRecurrence},
    {.signature = "ProdGrad(rows, g)",
     .doc =
         "The gradient of a matrix, given that of each row's product. It never divides, so it is "
         "right at zeros.",
     .traits = kInternal,
     .infer = InferProdGrad,
     .decompose = ExpandProdGrad},
    {.signature = "Diff(x, n: int = 1, axis: int = -1)",
     .doc = "The differences of neighbours along an axis, taken n times.",
     .traits = kLinear,
     .infer = InferDiff,
     .decompose = ExpandDiff},
};

}  // namespace
}  // namespace tapeline
