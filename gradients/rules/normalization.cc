// Gradients of the softmax family and of layer normalisation. Each is an op of its own, so that it
// runs as one kernel; higher derivatives come from those ops' decompositions.

#include "gradients/rule.h"
#include "ops/axes.h"

namespace tapeline {
namespace {

template <OpName kGradient>
Expr FromOutput(const Forward& f, const Expr& g) {
  return Call<kGradient>(f.output(), g, f.attr(0));
}

Expr LogitsGradient(const Forward& f, const Expr& g) {
  return Call<"CrossEntropyGrad">(f.input(0), f.input(1), g);
}

Expr ProbabilitiesGradient(const Forward& f, const Expr& g) {
  return Chain(Call<"LogSoftmax">(f.input(0)), Call<"ExpandDims">(-g, Dims{-1}));
}

void LayerNormGradients(const Forward& f, const Exprs& g, Exprs& grads) {
  Exprs inputs{f.input(0), g[0]};
  if (f.num_inputs() > 1) inputs.push_back(f.input(1));
  const Exprs all = CallAll<"LayerNormGrad">(inputs, f.attr(0));
  for (size_t i = 0; i < f.num_inputs(); ++i) {
    if (f.needs(i)) grads[i] = all[i];
  }
}

const DefineGradient kSoftmax("Softmax", {{Out(), FromOutput<"SoftmaxGrad">}}, kAnyShape);
const DefineGradient kLogSoftmax("LogSoftmax", {{Out(), FromOutput<"LogSoftmaxGrad">}}, kAnyShape);
const DefineGradient kCrossEntropy(
    "CrossEntropy", {{In(0) | In(1), LogitsGradient}, {In(0), ProbabilitiesGradient}}, kAnyShape);
const DefineJointGradient kLayerNorm("LayerNorm", {In(0) | In(1), LayerNormGradients}, kAnyShape);

}  // namespace
}  // namespace tapeline
