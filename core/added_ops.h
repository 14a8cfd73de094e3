// Adding to the op table after start-up, while other threads read it.
#pragma once

#include "absl/functional/function_ref.h"
#include "core/op.h"

namespace tapeline {

// `def` has its signature parsed. `attach` fills in the side tables, and is called before any other
// thread can find the op.
absl::Status AddOp(OpDef def, absl::FunctionRef<void(const OpDef&)> attach);

}  // namespace tapeline
