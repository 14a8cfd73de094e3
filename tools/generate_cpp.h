// The C++ binding's function for each op.
#pragma once

#include <string>

#include "absl/types/span.h"
#include "core/op.h"

namespace tapeline {

// The text of tapeline/cpp/ops.hpp. Each public op has its typed C call.
std::string CppOpsHeader(absl::Span<const OpDef* const> defs);

}  // namespace tapeline
