// Dropout's gradient. Draws and optimiser updates have none.
#include "gradients/rule.h"

namespace tapeline {
namespace {

constexpr Partial kSameMask{In(1), [](const Forward& f, const Expr& g) {
                              return Call<"DropoutGrad">(g, f.input(1), f.attr(0));
                            }};

const DefineGradient kDropout("Dropout", {kSameMask, {}}, kAnyShape);
const DefineGradient kDropoutGrad("DropoutGrad", {kSameMask, {}}, kAnyShape);

const DefineNotDifferentiable kDraws{"NextRandomKey", "RandomBits",    "RandomUniform",
                                     "RandomNormal",  "RandomInteger", "RandomPermutation"};
const DefineNotDifferentiable kUpdates{"ApplyAdam", "ApplyMomentum", "AdamUpdate",
                                       "MomentumUpdate"};

}  // namespace
}  // namespace tapeline
