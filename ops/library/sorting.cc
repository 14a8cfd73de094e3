// Sorting and searching. In their order NaN is greater than every number, and -0 equals 0.

#include "ops/axes.h"
#include "ops/expansion.h"

namespace tapeline {
namespace {

absl::Status InferTopK(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  const int64_t k = op.attr(0).as_int();
  const int64_t axis = op.attr(1).as_int();
  TL_RETURN_IF_ERROR(CheckCount("k", k));
  TL_RETURN_IF_ERROR(CheckAxes(x, axis));
  if (const int64_t dim = DimAlong(x, axis); dim != kUnknownDim && k > dim) {
    return InvalidArgument("cannot take ", k, " elements along axis ", axis, " of shape ",
                           ToString(x.shape()));
  }
  out.push_back({x.dtype(), WithDim(x, axis, k)});
  return Give(out, DType::kInt64, WithDim(x, axis, k));
}

void ExpandTopK(Expansion& e) {
  const Expr x = e.input(0);
  const int axis = FromFront(e.attr(1).as_int(), x.rank());
  const Expr indices = SliceAxis(Call<"ArgSort">(x, axis, true), axis, 0, e.attr(0).as_int());
  e.Return(Call<"TakeAlongAxis">(x, indices, axis));
  e.Return(indices);
}

absl::Status InferSearchSorted(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kAnyDType));
  if (!Compatible(op.input(0).rank(), 1)) {
    return InvalidArgument("sorted must be a vector, not ", ToString(op.input(0)));
  }
  return Give(out, DType::kInt64, op.input(1).shape());
}

const DefineOps kSortingOps{
    {.signature = "ArgSort(x, axis: int = -1, descending: bool = false)",
     .doc = "The int64 indices that sort each line along the axis. Equal elements keep their "
            "order, and NaN is the greatest.",
     .alias = "argsort",
     .infer =
         [](const Op& op, Types& out) {
           TL_RETURN_IF_ERROR(CheckAxes(op.input(0), op.attr(0)));
           return Give(out, DType::kInt64, op.input(0).shape());
         }},
    {.signature = "Sort(x, axis: int = -1, descending: bool = false)",
     .doc = "Each line along the axis, in the order that ArgSort gives.",
     .infer = AlongAxes<kAnyDType>,
     .decompose =
         [](Expansion& e) {
           const Expr order = Call<"ArgSort">(e.input(0), e.op().attrs);
           e.Return(Call<"TakeAlongAxis">(e.input(0), order, e.attr(0)));
         }},
    {.signature = "TopK(x, k: int, axis: int = -1) -> values, indices",
     .doc = "The k greatest elements along the axis, in descending order, and their indices.",
     .infer = InferTopK,
     .decompose = ExpandTopK},
    {.signature = "SearchSorted(sorted, values, right: bool = false)",
     .doc = "For each value, how many elements of an ascending vector are less than it, or with "
            "`right` are not greater.",
     .alias = "searchsorted",
     .infer = InferSearchSorted},
};

}  // namespace
}  // namespace tapeline
