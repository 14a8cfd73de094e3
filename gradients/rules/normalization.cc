// Gradients of the softmax family and of normalisation. Each is an op of its own, so that it runs
// as one kernel; higher derivatives come from those ops' decompositions.

#include "gradients/rule.h"
#include "ops/axes.h"
#include "ops/math.h"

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

void BatchNormGradients(const Forward& f, const Exprs& g, Exprs& grads) {
  const Expr x = f.input(0);
  Exprs all(3);
  if (g[0]) all = CallAll<"BatchNormGrad">(Exprs{x, g[0], f.input(1)}, f.attr(0), f.attr(1));
  // The mean and the variance seldom have gradients.
  if (f.needs(0) && (g[1] || g[2])) {
    const int axis = FromFront(f.attr(1).as_int(), x.rank());
    const auto count = static_cast<double>(x.size()) / std::max<int64_t>(x.dim(axis), 1);
    const auto share = [&](const Expr& v) { return LyingAlong(Widen(v), axis, x.rank()) / count; };
    Expr dx = g[0] ? Widen(all[0]) : BroadcastTo(Widen(x.Like(0)), x.dims());
    if (g[1]) dx = dx + share(g[1]);
    if (g[2]) {
      Dims others;
      for (int other = 0; other < x.rank(); ++other) {
        if (other != axis) others.push_back(other);
      }
      const Expr shifted = Widen(x) - Call<"Mean">(Widen(x), others, true);
      dx = dx + Chain(shifted - Call<"Mean">(shifted, others, true), share(g[2]) * 2);
    }
    all[0] = Cast(dx, x.dtype());
  }
  for (size_t i = 0; i < all.size(); ++i) {
    if (f.needs(i)) grads[i] = all[i];
  }
}

const DefineGradient kSoftmax("Softmax", {{Out(), FromOutput<"SoftmaxGrad">}}, kAnyShape);
const DefineGradient kLogSoftmax("LogSoftmax", {{Out(), FromOutput<"LogSoftmaxGrad">}}, kAnyShape);
const DefineGradient kCrossEntropy(
    "CrossEntropy", {{In(0) | In(1), LogitsGradient}, {In(0), ProbabilitiesGradient}}, kAnyShape);
const DefineJointGradient kLayerNorm("LayerNorm", {In(0) | In(1), LayerNormGradients}, kAnyShape);
const DefineJointGradient kBatchNorm("BatchNormTraining", {In(0) | In(1), BatchNormGradients});

}  // namespace
}  // namespace tapeline
