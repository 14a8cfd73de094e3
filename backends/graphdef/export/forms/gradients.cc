// Gradients that were put off because a shape is unknown, such as that of a batch. Each is a Vjp
// of a function of one op, whose operands are that op's inputs and then its output's gradient.
// These forms are shorter than an expansion for any size, and assume less.
#include "backends/graphdef/export/forms/windows.h"
#include "backends/graphdef/export/writer.h"

namespace tapeline::graphdef::exporter {
namespace {

Term OfProduct(const Site& s, const Step&, int64_t source) {
  const Term each = source == 0 ? MatMul(s[2], s[1], false, true) : MatMul(s[0], s[2], true, false);
  return s.symbol(2).rank() == 2 ? each : SumTo(each, s.ShapeOf(source));
}

Term OfConvolution(const Site& s, const Step& forward, int64_t source) {
  const Dims dims = FilterDims(s.symbol(1));
  return source == 0 ? ConvolutionImagesGradient(forward, s[2], s[1], dims, s.ShapeOf(0))
                     : ConvolutionFilterGradient(forward, s[0], s[2], dims);
}

Term OfMaxPool(const Site& s, const Step& forward, int64_t) {
  return MaxPoolGradient(forward, s[0], s.symbol(0).shape().dims, s[1]);
}

Term OfAvgPool(const Site& s, const Step& forward, int64_t) {
  return AvgPoolGradient(forward, s.symbol(0).shape().dims, s[1]);
}

Term OfConcat(const Site& s, const Step& forward, int64_t source) {
  const int64_t axis = forward.Int("axis");
  Term start = s.graph.Int(0);
  for (int64_t i = 0; i < source; ++i) start = start + s.Dim(i, axis);
  return Gather(s.terms.back(), start + Iota(s.Dim(source, axis)), axis);
}

Term OfStack(const Site& s, const Step& forward, int64_t source) {
  return Gather(s.terms.back(), s.graph.Int(source), forward.Int("axis"));
}

// For ops that only rename the axes.
Term OfReshape(const Site& s, const Step&, int64_t) { return Reshape(s[1], s.ShapeOf(0)); }

Term OfMatrixTranspose(const Site& s, const Step&, int64_t) {
  const int64_t rank = s.symbol(0).rank();
  return SwapAxes(s[1], rank, rank - 2, rank - 1);
}

Results Vjp(const Site& s) {
  using Gradient = Term (*)(const Site&, const Step& forward, int64_t source);
  static const std::map<std::string, Gradient> kGradients = {
      {"AvgPool", OfAvgPool}, {"Concat", OfConcat},   {"Conv2D", OfConvolution},
      {"MatMul", OfProduct},  {"MaxPool", OfMaxPool}, {"MatrixTranspose", OfMatrixTranspose},
      {"Squeeze", OfReshape}, {"Stack", OfStack}};
  const Listing function = s.writer.List(s.step.Function("function"));
  const bool is_one_op = function.steps.size() == 1 && !s.step.Has("registry") &&
                         HandlesOf(function.steps[0].inputs) == HandlesOf(function.inputs) &&
                         HandlesOf(function.steps[0].outputs) == HandlesOf(function.outputs) &&
                         s.terms.size() == function.inputs.size() + 1;
  const auto found = is_one_op ? kGradients.find(function.steps[0].type) : kGradients.end();
  const bool has_vector = found != kGradients.end() && found->second == OfProduct &&
                          std::min(s.symbol(0).rank(), s.symbol(1).rank()) < 2;
  if (found == kGradients.end() || has_vector)
    return s.writer.WriteForAnySize(s.step, s.terms, s.graph);
  Terms grads;
  for (const int64_t source : s.step.Ints("sources")) {
    grads.push_back(found->second(s, function.steps[0], source));
  }
  return grads;
}

const DefineForms kGradientForms{{"Vjp", kHalves, Vjp, true}};

}  // namespace
}  // namespace tapeline::graphdef::exporter
