// What the kernels on stacks of matrices share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "eager/gemm/scratch.h"
#include "eager/gemm/strided.h"
#include "eager/kernel.h"

namespace tapeline {

// The stride of the batch axis that is `back` places before the last two, or 0 if it is broadcast.
inline int64_t BatchStride(const View& matrices, int back) {
  const int axis = matrices.rank - 2 - back;
  return axis < 0 || matrices.dims[axis] == 1 ? 0 : matrices.strides[axis];
}

// The matrix at `position` of the broadcast `batch`. Its own two axes broadcast too.
template <typename T>
Strided<const T> MatrixAt(const View& matrices, DimSpan batch, int64_t position) {
  int64_t offset = 0;
  for (int back = 1; position > 0; ++back) {
    const int64_t size = batch[batch.size() - back];
    offset += position % size * BatchStride(matrices, back);
    position /= size;
  }
  return {matrices.as<T>() + offset, BatchStride(matrices, 0), BatchStride(matrices, -1)};
}

// A kernel in float32 and float64 from a class template. An instance is made from the arguments,
// and has scratch_bytes() and Run(). Without `static`, GCC 12 merges the instances for templates
// of one name in different files' anonymous namespaces.
template <template <typename> class Job>
static constexpr Kernel FloatKernel(uint32_t contiguous_inputs = 0) {
  Kernel kernel;
  kernel.run = [](const KernelArgs& args) {
    args.output().dtype == DType::kFloat32 ? Job<float>(args).Run() : Job<double>(args).Run();
    return absl::OkStatus();
  };
  kernel.scratch_size = [](const KernelArgs& args) -> size_t {
    return args.output().dtype == DType::kFloat32 ? Job<float>(args).scratch_bytes()
                                                  : Job<double>(args).scratch_bytes();
  };
  kernel.contiguous_inputs = contiguous_inputs;
  kernel.widens_halves = true;
  return kernel;
}

}  // namespace tapeline
