#include "eager/kernel.h"

#include <deque>

namespace tapeline {

constinit PerOp<const Kernel*> internal::kernels = {};

DefineKernel::DefineKernel(absl::string_view op_type, const Kernel& kernel) {
  static std::deque<Kernel>& kept = *new std::deque<Kernel>;
  internal::kernels[InternOp(op_type).index] = &kept.emplace_back(kernel);
}

}  // namespace tapeline
