// The context that computes each operation at once.
#pragma once

#include "eager/kernel_context.h"
#include "eager/plan/plan.h"

namespace tapeline {

class EagerContext final : public KernelContext {
 public:
  // 0 means all the threads, and no limit.
  explicit EagerContext(int threads = 0, int64_t memory_limit = 0);

  // The eager context that operations sent to `context` end in, or null.
  static EagerContext* Under(const Context& context) {
    return context.root().kind() == kEager ? static_cast<EagerContext*>(&context.root()) : nullptr;
  }
  // One with the default options, for work that belongs to no user's context.
  static EagerContext& Default();

  absl::Status Execute(const Op& op, TensorRef* out) override;

  Threads threads() const { return threads_; }
  Budget* budget() const { return budget_.get(); }
  Frame frame() const { return {threads_, budget()}; }

 private:
  bool TryLoop(const Op& op, TensorRef* out);
  absl::Status ExecuteInGeneral(const Op& op, TensorRef* out);
  absl::StatusOr<TensorRef> NewView(Tensor& base, DimSpan dims, const ViewLayout& layout) override;
  absl::Status Launch(const Op& op, const Kernel& kernel, const Types& types,
                      TensorRef* out) override;

  Threads threads_;
  Ref<Budget> budget_;
};

// Runs an op that is more than a kernel, such as one on a variable. Its inputs are dense tensors
// or variables, but its shape rule has not been run.
using EagerHandler = absl::Status (*)(EagerContext& context, const Op& op, TensorRef* out);

// A constant of this type at namespace scope gives an op its handler.
struct DefineEagerHandler {
  DefineEagerHandler(absl::string_view op_type, EagerHandler handler);
};

}  // namespace tapeline
