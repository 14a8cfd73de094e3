// Choosing how an op runs on the CPU: as a view, on a kernel, or as its decomposition. The eager
// context then runs the kernel, and a plan builder notes it for later.
#pragma once

#include "core/context.h"
#include "eager/allocator.h"
#include "eager/kernel.h"

namespace tapeline {

class KernelContext : public Context {
 protected:
  using Context::Context;

  // The inputs have strides.
  absl::Status Lower(const Op& op, TensorRef* out);

  virtual absl::StatusOr<TensorRef> NewView(Tensor& base, DimSpan dims,
                                            const ViewLayout& layout) = 0;
  // `spare`, unless null, is an input that nothing else holds and that the first output may
  // replace.
  virtual absl::Status Launch(const Op& op, const Kernel& kernel, const Types& types, Tensor* spare,
                              TensorRef* out) = 0;

 private:
  absl::Status LowerView(const Op& op, const Kernel& kernel, DimSpan dims, TensorRef* out);
  absl::Status LowerInOrder(const Op& op, DimSpan order, TensorRef* out);
  absl::Status LowerWidened(const Op& op, const Types& types, TensorRef* out);
};

// `tensor` itself if it is contiguous, and otherwise a copy that `context` makes.
absl::StatusOr<TensorRef> Contiguous(Context& context, Tensor& tensor);

// Whether the op has a kernel that takes it.
bool RunsOnKernel(const Op& op);

// Gives the op's kernel the scratch memory that it asks for, and runs it.
absl::Status RunKernel(KernelArgs args, Budget* budget);

}  // namespace tapeline
