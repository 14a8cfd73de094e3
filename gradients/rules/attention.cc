// The gradient of attention, which recomputes the weights instead of keeping them. Higher orders
// come from the decomposition of AttentionGrad.

#include "gradients/rule.h"

namespace tapeline {
namespace {

void AttentionGradient(const Forward& f, const Exprs& output_grads, Exprs& input_grads) {
  Exprs operands = {f.input(0), f.input(1), f.input(2), output_grads[0]};
  if (f.num_inputs() == 4) {
    operands.push_back(f.input(3));
    if (f.needs(3)) input_grads[3] = Call<"AttentionMaskGrad">(operands, f.attrs());
  }
  if (!f.needs(0) && !f.needs(1) && !f.needs(2)) return;
  const Exprs gradients = CallAll<"AttentionGrad">(operands, f.attrs());
  for (int i = 0; i < 3; ++i) {
    if (f.needs(i)) input_grads[i] = SumTo(gradients[i], f.input_dims(i));
  }
}

const DefineJointGradient kAttention("Attention", {kReadsInputs, AttentionGradient});

}  // namespace
}  // namespace tapeline
