// Reductions and statistics. Each reduces the given axes, or all of them if there is no list.

#include <algorithm>

#include "ops/axes.h"
#include "ops/expansion.h"
#include "ops/math.h"

namespace tapeline {
namespace {

template <DType kResult>
absl::Status ReductionTo(const Op& op, Types& out) {
  return InferReduction(op, kAnyDType, kResult, out);
}

absl::Status InferArgReduction(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(InferReduction(op, kAnyDType, DType::kInt64, out));
  const Tensor& x = op.input(0);
  if (x.is_static() && CountAlong(x.dims(), op.attr(0)) == 0) {
    return InvalidArgument("there is no element to choose in shape ", ToString(x.shape()));
  }
  return absl::OkStatus();
}

// Applies a reduction to `x`, with the axes and keepdims of the op being expanded.
template <OpName kName>
Expr Reduced(Expansion& e, const Expr& x) {
  return Call<kName>(x, e.attr(0), e.attr(1));
}

double Count(Expansion& e) { return static_cast<double>(CountAlong(e.input(0).dims(), e.attr(0))); }

void ReturnNarrowed(Expansion& e, const Expr& y) { e.Return(Cast(y, e.output_type().dtype)); }

Expr Variance(Expansion& e) {
  const Expr x = Widen(e.input(0));
  const Expr deviation = x - Call<"Mean">(x, e.attr(0), true);
  return Reduced<"Sum">(e, deviation * deviation) / std::max(Count(e) - e.attr(2).as_float(), 0.0);
}

void ExpandLogSumExp(Expansion& e) {
  const Expr x = Widen(e.input(0));
  const Expr peak = Call<"StopGradient">(Call<"Max">(x, e.attr(0), true));
  const Expr shift = Select(Call<"IsFinite">(peak), peak, 0.0);
  const Expr y = Log(Call<"Sum">(Exp(x - shift), e.attr(0), true)) + shift;
  ReturnNarrowed(e, Reshape(y, e.output_type().shape.dims));
}

// The least position among the elements that equal the extreme.
template <OpName kExtreme>
void ExpandArgReduction(Expansion& e) {
  const bool flatten = e.attr(0).is_none();
  const Expr x = flatten ? Reshape(e.input(0), Dims{e.input(0).size()}) : e.input(0);
  if (!e.ok()) return;
  const int axis = flatten ? 0 : FromFront(e.attr(0).as_int(), x.rank());
  Expr found = Equal(x, Call<kExtreme>(x, Dims{axis}, true));
  if (IsFloat(x.dtype())) found = Call<"LogicalOr">(found, NotEqual(x, x));
  const Expr positions = Select(found, LyingAlong(Positions(e, x.dim(axis)), axis, x.rank()),
                                e.IntScalar(x.dim(axis), DType::kInt64));
  e.Return(Reshape(Call<"Min">(positions, Dims{axis}), e.output_type().shape.dims));
}

const DefineOps kReductionsOps{
    {.signature = "Sum(x, axes: int[]?, keepdims: bool = false)",
     .doc = "The sum along the axes, by default all of them. Integers wrap.",
     .traits = kLinear,
     .infer = Reduction<kNumbers>},
    {.signature = "Prod(x, axes: int[]?, keepdims: bool = false)",
     .doc = "The product along the axes, by default all of them. Integers wrap.",
     .infer = Reduction<kNumbers>},
    {.signature = "Max(x, axes: int[]?, keepdims: bool = false)",
     .doc = "The greatest element along the axes. NaN wins; no elements give the least value.",
     .infer = Reduction<kAnyDType>},
    {.signature = "Min(x, axes: int[]?, keepdims: bool = false)",
     .doc = "The least element along the axes. NaN wins; no elements give the greatest value.",
     .infer = Reduction<kAnyDType>},
    {.signature = "Mean(x, axes: int[]?, keepdims: bool = false)",
     .doc = "The arithmetic mean along the axes, by default all of them.",
     .traits = kLinear,
     .infer = Reduction<kFloats>,
     .decompose =
         [](Expansion& e) { ReturnNarrowed(e, Reduced<"Sum">(e, Widen(e.input(0))) / Count(e)); }},
    {.signature = "Var(x, axes: int[]?, keepdims: bool = false, correction: float = 0)",
     .doc = "The sum of squared deviations from the mean, over the count less `correction`.",
     .infer = Reduction<kFloats>,
     .decompose = [](Expansion& e) { ReturnNarrowed(e, Variance(e)); }},
    {.signature = "Std(x, axes: int[]?, keepdims: bool = false, correction: float = 0)",
     .doc = "The standard deviation: the square root of Var.",
     .infer = Reduction<kFloats>,
     .decompose = [](Expansion& e) { ReturnNarrowed(e, Sqrt(Variance(e))); }},
    {.signature = "LogSumExp(x, axes: int[]?, keepdims: bool = false)",
     .doc = "log(sum(exp(x))) along the axes, without overflow.",
     .alias = "logsumexp",
     .infer = Reduction<kFloats>,
     .decompose = ExpandLogSumExp},
    {.signature = "All(x, axes: int[]?, keepdims: bool = false)",
     .doc = "Whether no element along the axes is zero.",
     .infer = ReductionTo<DType::kBool>,
     .decompose =
         [](Expansion& e) { e.Return(Reduced<"Min">(e, Cast(e.input(0), DType::kBool))); }},
    {.signature = "Any(x, axes: int[]?, keepdims: bool = false)",
     .doc = "Whether some element along the axes is not zero.",
     .infer = ReductionTo<DType::kBool>,
     .decompose =
         [](Expansion& e) { e.Return(Reduced<"Max">(e, Cast(e.input(0), DType::kBool))); }},
    {.signature = "CountNonzero(x, axes: int[]?, keepdims: bool = false)",
     .doc = "How many elements along the axes are not zero, as int64.",
     .infer = ReductionTo<DType::kInt64>,
     .decompose =
         [](Expansion& e) {
           e.Return(Reduced<"Sum">(e, Cast(Cast(e.input(0), DType::kBool), DType::kInt64)));
         }},
    {.signature = "ArgMax(x, axis: int?, keepdims: bool = false)",
     .doc = "The int64 position of the first greatest element, or of the first NaN, along the axis "
            "or else in the flattened tensor.",
     .alias = "argmax",
     .infer = InferArgReduction,
     .decompose = ExpandArgReduction<"Max">},
    {.signature = "ArgMin(x, axis: int?, keepdims: bool = false)",
     .doc = "The int64 position of the first least element, or of the first NaN, along the axis "
            "or else in the flattened tensor.",
     .alias = "argmin",
     .infer = InferArgReduction,
     .decompose = ExpandArgReduction<"Min">},
};

}  // namespace
}  // namespace tapeline
