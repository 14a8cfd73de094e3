// Prints a trace at any stage of its compilation.
#pragma once

#include <string>
#include <string_view>

#include "backends/mlir/dialect/trace.h"

namespace tapeline::compiler {

absl::StatusOr<std::string> Print(Trace& trace, std::string_view stage);

}  // namespace tapeline::compiler
