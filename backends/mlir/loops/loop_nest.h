// Writes a kernel as explicit loops over vectors.
#pragma once

#include "backends/mlir/emit/builder.h"
#include "backends/mlir/fusion/kernel.h"
#include "backends/mlir/jit/processor.h"
#include "backends/mlir/loops/passes.h"
#include "backends/mlir/loops/tiling.h"

namespace tapeline::compiler {

struct LoopNest {
  LoopNest(Kernel source, const Processor& target, Sharing sharing)
      : kernel(std::move(source)),
        processor(target),
        tiling(kernel, target.vector_bytes, sharing),
        passes(kernel, tiling) {}

  // The inputs, the outputs, and then the scratch memory.
  int buffers() const { return kernel.inputs + static_cast<int>(kernel.outputs.size()) + 1; }
  // Whether an output is stored past the caches.
  bool Streams(int output) const;
  // `task` is not read if there is only one.
  void EmitTask(Builder& builder, Values buffers, Value task) const;

  Kernel kernel;
  const Processor& processor;
  Tiling tiling;
  Passes passes;
};

}  // namespace tapeline::compiler
