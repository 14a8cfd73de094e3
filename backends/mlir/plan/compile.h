// Compiles a program's kernels to machine code, on the library's threads.
#pragma once

#include <memory>
#include <string>

#include "backends/mlir/jit/loaded_code.h"
#include "backends/mlir/plan/program.h"

namespace tapeline::compiler {

// The symbol of a program's routine, in every stage.
std::string KernelName(size_t index);

// Appends a routine to the builder's module, as a function that the library can run.
void EmitRoutine(const Program& program, size_t index, Builder& builder);

// The addresses are in the order of the routines.
absl::StatusOr<std::unique_ptr<LoadedCode>> CompileKernels(const Program& program);

}  // namespace tapeline::compiler
