// Writes a kernel as one function of explicit loops over vectors.
#pragma once

#include <string>

#include "backends/mlir/emit/builder.h"
#include "backends/mlir/fusion/kernel.h"
#include "backends/mlir/jit/processor.h"
#include "backends/mlir/loops/passes.h"
#include "backends/mlir/loops/tiling.h"

namespace tapeline::compiler {

struct LoopNest {
  LoopNest(Kernel source, const Processor& target)
      : kernel(std::move(source)),
        processor(target),
        tiling(kernel, target.vector_bytes),
        passes(kernel, tiling) {}

  // The function takes the buffers of the inputs, the outputs and the scratch memory, and a task.
  // The buffer of a reduction is [outer, tiling.Partials(), inner].
  void Emit(Builder& builder, const std::string& name) const;

  Kernel kernel;
  const Processor& processor;
  Tiling tiling;
  Passes passes;
};

}  // namespace tapeline::compiler
