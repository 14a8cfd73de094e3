// The op table as bindings see it.
#pragma once

#include <string>

#include "core/op.h"

namespace tapeline {

// The op's name in bindings; its typed C call puts "tl_" before it.
std::string BindingName(const OpDef& def);

// "rule", "decomposition", "none" for an op that is marked as not differentiable, or "missing".
const char* GradientKind(const OpDef& def);

std::string OpTableJson(absl::Span<const OpDef* const> defs);

}  // namespace tapeline
