// Softmax, losses, normalisation and attention. Most are for unknown shapes, which keep an op from
// being expanded.
#include <cmath>

#include "backends/graphdef/export/forms/indexing.h"

namespace tapeline::graphdef::exporter {
namespace {

// On some processors TensorFlow gives zeros for a row that has no finite maximum.
Term AlongLastAxis(const Site& s, const Term& x) {
  const Term is_defined = Op("IsFinite", {Reduce("Max", x, Dims{-1}, true)});
  const Term y = Op(s.step.type, {x});
  return s.step.type == "Softmax" ? Select(is_defined, y, Like(y, NAN)) : y;
}

Results Softmax(const Site& s) {
  if (s.step.Int("axis") == -1) return AlongLastAxis(s, s[0]);
  const int64_t rank = s.symbol(0).rank();
  const int64_t axis = s.symbol(0).Axis(s.step.Int("axis"));
  return SwapAxes(AlongLastAxis(s, SwapAxes(s[0], rank, axis, rank - 1)), rank, axis, rank - 1);
}

Results SoftmaxGrad(const Site& s) {
  const Dims axes{s.step.Int("axis")};
  const Term& y = s[0];
  const Term& g = s[1];
  if (s.step.type == "SoftmaxGrad") return y * (g - Reduce("Sum", g * y, axes, true));
  return g - Op("Exp", {y}) * Reduce("Sum", g, axes, true);
}

// The probability of each class.
Term Targets(const Site& s) {
  return IsFloat(s[1].dtype) ? s[1] : Cast(IndexMask(s[1], s.Dim(0, -1)), s[0].dtype);
}

Results CrossEntropy(const Site& s) {
  return -Reduce("Sum", Op("MulNoNan", {Op("LogSoftmax", {s[0]}), Targets(s)}), Dims{-1}, false);
}

Results CrossEntropyGrad(const Site& s) {
  const Term targets = Targets(s);
  const Term slope = Op("Softmax", {s[0]}) * Reduce("Sum", targets, Dims{-1}, true) - targets;
  return slope * ExpandDims(s[2], -1);
}

struct Moments {
  Moments(const Site& s, const Dims& axes) {
    // The mean of what is left makes up for the rounding of the first mean.
    const Term rough = Reduce("Mean", s[0], axes, true);
    const Term shifted = s[0] - rough;
    const Term rest = Reduce("Mean", shifted, axes, true);
    const Term centered = shifted - rest;
    mean = rough + rest;
    variance = Reduce("Mean", centered * centered, axes, true);
    factor = Op("Rsqrt", {variance + Like(variance, s.step.Float("epsilon"))});
    standardized = centered * factor;
  }

  Term mean, variance, factor, standardized;
};

Results LayerNorm(const Site& s) {
  Term y = Moments(s, {-1}).standardized;
  if (s.terms.size() > 1) y = y * s[1];
  return s.terms.size() > 2 ? y + s[2] : y;
}

Results LayerNormGrad(const Site& s) {
  const Moments moments(s, {-1});
  const Term& x = moments.standardized;
  const Term h = s.terms.size() > 2 ? s[1] * s[2] : s[1];
  const Term dx = h - Reduce("Mean", h, Dims{-1}, true) - x * Reduce("Mean", h * x, Dims{-1}, true);
  const Dims leading = Sequence(0, s.symbol(0).rank() - 1);
  return Terms{dx * moments.factor, Reduce("Sum", s[1] * x, leading, false),
               Reduce("Sum", s[1], leading, false)};
}

// An input that has a value for each position along the axis, ready to broadcast.
Term Features(const Site& s, size_t input) {
  Dims shape(s.symbol(0).rank() - s.symbol(0).Axis(s.step.Int("axis")), 1);
  shape[0] = -1;
  return shape.size() == 1 ? s[input] : Reshape(s[input], s.graph.Vector(shape));
}

Results BatchNorm(const Site& s) {
  const Term factor = Op("Rsqrt", {Features(s, 4) + Like(s[0], s.step.Float("epsilon"))});
  return (s[0] - Features(s, 3)) * (Features(s, 1) * factor) + Features(s, 2);
}

Results BatchNormTraining(const Site& s) {
  Dims others = Sequence(0, s.symbol(0).rank());
  others.erase(others.begin() + s.symbol(0).Axis(s.step.Int("axis")));
  const Moments moments(s, others);
  return Terms{moments.standardized * Features(s, 1) + Features(s, 2),
               Squeeze(moments.mean, others), Squeeze(moments.variance, others)};
}

Results Attention(const Site& s) {
  const Term scale =
      s.step.Has("scale")
          ? Like(s[0], s.step.Float("scale"))
          : Op("Rsqrt", {Op("Maximum", {Cast(s.Dim(0, -1), s[0].dtype), Like(s[0], 1)})});
  const Term masked = Like(s[0], -INFINITY);
  const Term zero = Like(s[0], 0);
  Term scores = MatMul(s[0] * scale, s[1], false, true);
  if (s.terms.size() > 3)
    scores = scores + (s[3].dtype == TL_BOOL ? Select(s[3], zero, masked) : s[3]);
  if (s.step.Bool("causal")) {
    scores = Select(ExpandDims(Iota(s.Dim(0, -2)), 1) >= Iota(s.Dim(1, -2)), scores, masked);
  }
  const Term sees_nothing = Equal(Reduce("Max", scores, Dims{-1}, true), masked);
  return MatMul(Select(sees_nothing, zero, Op("Softmax", {scores})), s[2]);
}

const DefineForms kLayerForms{
    {"LogSoftmax Softmax", kHalves, Softmax},
    {"LogSoftmaxGrad SoftmaxGrad", kHalves, SoftmaxGrad, true},
    {"CrossEntropy", kHalves, CrossEntropy, true},
    {"CrossEntropyGrad", kHalves, CrossEntropyGrad, true},
    {"LayerNorm", kHalves, LayerNorm, true},
    {"LayerNormGrad", kHalves, LayerNormGrad, true},
    {"BatchNorm", kHalves, BatchNorm, true},
    {"BatchNormTraining", kHalves, BatchNormTraining, true},
    {"Attention", kHalves, Attention, true},
};

}  // namespace
}  // namespace tapeline::graphdef::exporter
