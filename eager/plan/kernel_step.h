// Steps that run an eager kernel.
#pragma once

#include <memory>

#include "eager/plan/builder.h"

namespace tapeline {

// The step keeps the layouts of the op's inputs, and `traits` is filled in for it.
std::unique_ptr<Step> MakeKernelStep(const Op& op, const Kernel& kernel, const Types& types,
                                     StepTraits& traits);

}  // namespace tapeline
