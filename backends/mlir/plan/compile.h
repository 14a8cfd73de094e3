// Compiles a program's kernels to machine code, on the library's threads.
#pragma once

#include <memory>
#include <string>

#include "backends/mlir/jit/loaded_code.h"
#include "backends/mlir/plan/program.h"

namespace tapeline::compiler {

// The symbol of a program's kernel, in every stage.
std::string KernelName(size_t index);

// Appends a kernel to the builder's module, as a function that the library can run.
void EmitKernel(const Program& program, size_t index, Builder& builder);

// The addresses are in the order of the kernels.
absl::StatusOr<std::unique_ptr<LoadedCode>> CompileKernels(const Program& program);

}  // namespace tapeline::compiler
