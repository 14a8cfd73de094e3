// Layer and batch normalisation.

#include "ops/axes.h"
#include "ops/expansion.h"
#include "ops/math.h"

namespace tapeline {
namespace {

// Checks that the inputs from `first` on have one value for each position along `axis` of x.
absl::Status CheckFeatures(const Op& op, size_t first, int64_t axis) {
  const Tensor& x = op.input(0);
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kFloats));
  TL_RETURN_IF_ERROR(CheckAxes(x, axis));
  if (const double epsilon = op.attr(0).as_float(); !(epsilon >= 0)) {
    return InvalidArgument("epsilon must be at least 0, but is ", epsilon);
  }
  const Shape features(Dims{DimAlong(x, axis)});
  for (size_t i = first; i < op.inputs.size(); ++i) {
    if (!Compatible(op.input(i).shape(), features)) {
      return InvalidArgument(ToString(x), " needs a ", op.def->inputs[i].name, " of shape ",
                             ToString(features), ", not ", ToString(op.input(i).shape()));
    }
  }
  return absl::OkStatus();
}

// x's type, and then twice that of a vector along `axis`.
absl::Status GiveWithTwoVectors(const Tensor& x, int64_t axis, Types& out) {
  out.push_back(x.type());
  out.insert(out.end(), 2, {x.dtype(), Dims{DimAlong(x, axis)}});
  return absl::OkStatus();
}

Dims AxesOtherThan(int axis, int rank) {
  Dims axes;
  for (int other = 0; other < rank; ++other) {
    if (other != axis) axes.push_back(other);
  }
  return axes;
}

struct Standardized {
  Standardized(const Expr& x, const Dims& axes, double epsilon) {
    // Far from zero a mean is rounded coarsely, so the mean of what is left is taken away too.
    const Expr rough_mean = Call<"StopGradient">(Call<"Mean">(x, axes, true));
    const Expr shifted = x - rough_mean;
    const Expr rest = Call<"Mean">(shifted, axes, true);
    centered = shifted - rest;
    mean = rough_mean + rest;
    variance = Call<"Mean">(centered * centered, axes, true);
    factor = Rsqrt(variance + epsilon);
  }

  Expr value() const { return centered * factor; }

  Expr mean, variance, centered, factor;
};

void ExpandLayerNorm(Expansion& e) {
  Expr y = Standardized(Widen(e.input(0)), Dims{-1}, e.attr(0).as_float()).value();
  if (e.num_inputs() > 1) y = y * Widen(e.input(1));
  if (e.num_inputs() > 2) y = y + Widen(e.input(2));
  e.Return(Cast(y, e.input(0).dtype()));
}

absl::Status InferGradients(const Op& op, int64_t axis, Types& out) {
  TL_RETURN_IF_ERROR(CheckFeatures(op, 2, axis));
  if (!Compatible(op.input(0).shape(), op.input(1).shape())) {
    return InvalidArgument("g must be ", ToString(op.input(0)), ", not ", ToString(op.input(1)));
  }
  return GiveWithTwoVectors(op.input(0), axis, out);
}

void ExpandLayerNormGrad(Expansion& e) {
  const DType dtype = e.input(0).dtype();
  const int rank = e.input(0).rank();
  const Dims last{-1};
  const Dims leading = AxesOtherThan(rank - 1, rank);
  const Standardized x(Widen(e.input(0)), last, e.attr(0).as_float());
  const Expr g = Widen(e.input(1));
  const Expr h = e.num_inputs() > 2 ? g * Widen(e.input(2)) : g;
  const Expr value = x.value();
  const Expr along_x = value * Call<"Mean">(h * value, last, true);
  e.Return(Cast((h - Call<"Mean">(h, last, true) - along_x) * x.factor, dtype));
  e.Return(Cast(Call<"Sum">(g * value, leading), dtype));
  e.Return(Cast(Call<"Sum">(g, leading), dtype));
}

int FeatureAxis(Expansion& e) { return FromFront(e.attr(1).as_int(), e.input(0).rank()); }

Expr Features(Expansion& e, size_t input) {
  return LyingAlong(Widen(e.input(input)), FeatureAxis(e), e.input(0).rank());
}

void ExpandBatchNorm(Expansion& e) {
  const Expr factor = Features(e, 1) * Rsqrt(Features(e, 4) + e.attr(0).as_float());
  const Expr y = (Widen(e.input(0)) - Features(e, 3)) * factor + Features(e, 2);
  e.Return(Cast(y, e.input(0).dtype()));
}

void ExpandBatchNormTraining(Expansion& e) {
  const DType dtype = e.input(0).dtype();
  const Standardized x(Widen(e.input(0)), AxesOtherThan(FeatureAxis(e), e.input(0).rank()),
                       e.attr(0).as_float());
  e.Return(Cast(x.centered * (x.factor * Features(e, 1)) + Features(e, 2), dtype));
  e.Return(Cast(Reshape(x.mean, e.input(1).dims()), dtype));
  e.Return(Cast(Reshape(x.variance, e.input(1).dims()), dtype));
}

void ExpandBatchNormGrad(Expansion& e) {
  const DType dtype = e.input(0).dtype();
  const Dims axes = AxesOtherThan(FeatureAxis(e), e.input(0).rank());
  const Standardized x(Widen(e.input(0)), axes, e.attr(0).as_float());
  const Expr g = Widen(e.input(1));
  const Expr value = x.value();
  const Expr dscale = Call<"Sum">(g * value, axes, true);
  const Expr dbias = Call<"Sum">(g, axes, true);
  const auto count = static_cast<double>(g.size()) / std::max<int64_t>(dbias.size(), 1);
  const Expr centered = g - dbias / count - value * (dscale / count);
  e.Return(Cast(centered * (x.factor * Features(e, 2)), dtype));
  e.Return(Cast(Reshape(dscale, e.input(2).dims()), dtype));
  e.Return(Cast(Reshape(dbias, e.input(2).dims()), dtype));
}

const DefineOps kNormalizationOps{
    {.signature = "LayerNorm(x, scale?, bias?, epsilon: float = 1e-5)",
     .doc = "(x - mean) / sqrt(variance + epsilon) * scale + bias, over the last axis.",
     .infer =
         [](const Op& op, Types& out) {
           TL_RETURN_IF_ERROR(CheckFeatures(op, 1, -1));
           return LikeFirstInput(op, out);
         },
     .decompose = ExpandLayerNorm},
    {.signature = "LayerNormGrad(x, g, scale?, epsilon: float = 1e-5) -> dx, dscale, dbias",
     .doc = "The gradients of LayerNorm's inputs, given that of its result.",
     .traits = kInternal,
     .infer = [](const Op& op, Types& out) { return InferGradients(op, -1, out); },
     .decompose = ExpandLayerNormGrad},
    {.signature =
         "BatchNorm(x, scale, bias, mean, variance, epsilon: float = 1e-5, axis: int = -1)",
     .doc = "(x - mean) / sqrt(variance + epsilon) * scale + bias, where those four vectors lie "
            "along the axis.",
     .infer =
         [](const Op& op, Types& out) {
           TL_RETURN_IF_ERROR(CheckFeatures(op, 1, op.attr(1).as_int()));
           return LikeFirstInput(op, out);
         },
     .decompose = ExpandBatchNorm},
    {.signature = "BatchNormTraining(x, scale, bias, epsilon: float = 1e-5, axis: int = -1)"
                  " -> y, mean, variance",
     .doc = "BatchNorm with the mean and the uncorrected variance of x over every other axis, "
            "which are also given.",
     .infer =
         [](const Op& op, Types& out) {
           TL_RETURN_IF_ERROR(CheckFeatures(op, 1, op.attr(1).as_int()));
           return GiveWithTwoVectors(op.input(0), op.attr(1).as_int(), out);
         },
     .decompose = ExpandBatchNormTraining},
    {.signature = "BatchNormGrad(x, g, scale, epsilon: float = 1e-5, axis: int = -1)"
                  " -> dx, dscale, dbias",
     .doc = "The gradients of BatchNormTraining's inputs, given that of its first result.",
     .traits = kInternal,
     .infer = [](const Op& op, Types& out) { return InferGradients(op, op.attr(1).as_int(), out); },
     .decompose = ExpandBatchNormGrad},
};

}  // namespace
}  // namespace tapeline
