// The context that computes each operation at once.
#pragma once

#include "core/backend.h"
#include "eager/kernel_context.h"
#include "eager/plan/plan.h"

namespace tapeline {

class EagerContext final : public KernelContext {
 public:
  // 0 means all the threads, and no limit.
  explicit EagerContext(int threads = 0, int64_t memory_limit = 0);

  // For the ops that a plan of `backend` runs one by one, during a call on `outer`.
  EagerContext(EagerContext& outer, const Backend& backend);

  // The eager context that operations sent to `context` end in, or null.
  static EagerContext* Under(const Context& context) {
    return context.root().kind() == kEager ? static_cast<EagerContext*>(&context.root()) : nullptr;
  }
  // One with the default options, for work that belongs to no user's context.
  static EagerContext& Default();

  absl::Status Execute(const Op& op, TensorRef* out) override;
  absl::StatusOr<bool> TryDirectCall(const Function& function, TensorSpan arguments,
                                     TensorRef* out) override;

  Threads threads() const { return threads_; }
  Budget* budget() const { return budget_.get(); }
  // The backend that hot loop bodies are compiled by; null means the default one.
  const Backend* backend() const { return backend_; }

  // Ends the calls that are running. It is safe in a signal handler.
  void Cancel() { cancellations_->fetch_add(1, std::memory_order_relaxed); }
  Cancellation cancellation() const { return Cancellation(*cancellations_); }
  Frame frame(Profile* profile) { return {*this, threads_, cancellation(), profile}; }

 private:
  bool TryLoop(const Op& op, TensorRef* out);
  bool TryPackedLoop(const Op& op, TensorRef* out);
  absl::Status ExecuteInGeneral(const Op& op, TensorRef* out);
  absl::StatusOr<TensorRef> NewView(Tensor& base, DimSpan dims, const ViewLayout& layout) override;
  absl::Status Launch(const Op& op, const Kernel& kernel, const Types& types, Tensor* spare,
                      TensorRef* out) override;

  Threads threads_;
  Ref<Budget> budget_;
  const Backend* backend_ = nullptr;
  Ref<EagerContext> outer_;
  std::atomic<uint32_t> own_cancellations_{0};
  std::atomic<uint32_t>* cancellations_ = &own_cancellations_;
};

// Runs an op that is more than a kernel, such as one on a variable. Its inputs are dense tensors
// or variables, but its shape rule has not been run.
using EagerHandler = absl::Status (*)(EagerContext& context, const Op& op, TensorRef* out);

// A constant of this type at namespace scope gives an op its handler.
struct DefineEagerHandler {
  DefineEagerHandler(absl::string_view op_type, EagerHandler handler);
};

}  // namespace tapeline
