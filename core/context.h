// The abstract context: it is sent an operation, and answers with tensors or a status.
#pragma once

#include <atomic>
#include <string>

#include "core/object.h"
#include "core/op.h"
#include "core/status.h"
#include "core/tensor.h"

namespace tapeline {

class FunctionScope;

class Context : public Object {
 public:
  enum Kind : uint8_t { kEager, kTracer, kPlan, kPool, kTape, kProfile, kJvp, kVmap, kWrapper };

  // Sets NumOutputs(op) entries of `out`, each to a handle with a new id. The op fits its
  // signature, and has variables only where that allows them. After a failure, which names the op,
  // `out` may be partly set.
  virtual absl::Status Execute(const Op& op, TensorRef* out) = 0;

  // A short way to call `function`, for a caller that knows the arguments to have its parameters'
  // types. Gives false, with nothing done, if the call has to be sent as an op. If one of the
  // function's ops fails, nothing has changed and the status is ABORTED.
  virtual absl::StatusOr<bool> TryDirectCall(const Function&, TensorSpan /*arguments*/,
                                             TensorRef* /*out*/) {
    return false;
  }

  Kind kind() const { return kind_; }

  // The context that this one forwards to, or null.
  Context* parent() const { return parent_.get(); }
  // The end of the chain of parents.
  Context& root() const { return *root_; }
  // This context or the nearest one under it of that kind, or null.
  Context* Nearest(Kind kind);
  // Nearest(kPool), which every typed call needs.
  Context* pool() const { return pool_; }

  // The functions that were registered here by name.
  FunctionScope& functions();
  // A function registered here, or in a context that this one was opened from; or null.
  Ref<const Function> FindFunction(absl::string_view name) const;

 protected:
  explicit Context(Kind kind, Context* parent = nullptr);
  ~Context() override;

  // The context that this one was opened from.
  virtual const Context* outer() const { return parent(); }

 private:
  Kind kind_;
  Ref<Context> parent_;
  Context* root_;
  Context* pool_;
  std::atomic<FunctionScope*> functions_{nullptr};
};

}  // namespace tapeline
