// Removing ops that change nothing, and merging those that compute the same thing.
#pragma once

#include "core/function.h"

namespace tapeline {

// For a function with static shapes, no variables and no captures. Every result keeps its bits,
// but the choices that only matter to gradients are dropped. `backend` may be null.
absl::StatusOr<FunctionRef> Simplify(const Function& function, const Backend* backend);

}  // namespace tapeline
