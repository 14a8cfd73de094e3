// Shows a fused program in the `tl` dialect: a function of `tl.kernel` calls and eager ops, and for
// each kernel a function that says what it computes at one position.
#pragma once

#include <string_view>

#include "backends/mlir/plan/program.h"

namespace tapeline::compiler {

// `module` must be in the context of the program's ops.
void WriteFusedModule(const Program& program, std::string_view name, size_t inputs,
                      MlirModule module);

}  // namespace tapeline::compiler
