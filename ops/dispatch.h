// The front door for operations that users send, and the small contexts that only pass them on.
#pragma once

#include <vector>

#include "core/context.h"

namespace tapeline {

[[gnu::cold]] absl::Status DispatchReadingVariables(Context& context, const Op& op, TensorRef* out);

// Context::Execute, after reading each variable that stands where the op takes a tensor.
inline absl::Status Dispatch(Context& context, const Op& op, TensorRef* out) {
  for (const Tensor* input : op.inputs) {
    if (input->is_variable()) return DispatchReadingVariables(context, op, out);
  }
  return context.Execute(op, out);
}

// The value of a variable, or else `tensor` itself.
absl::StatusOr<TensorRef> ValueOf(Context& context, Tensor& tensor);

// Owns the tensors that the C ABI hands out through it.
class Pool final : public Context {
 public:
  explicit Pool(Context& parent) : Context(kPool, &parent) {}

  absl::Status Execute(const Op& op, TensorRef* out) override { return parent()->Execute(op, out); }

  Tensor* Keep(TensorRef tensor) { return owned_.emplace_back(std::move(tensor)).get(); }
  void Clear() { owned_.clear(); }

 private:
  std::vector<TensorRef> owned_;
};

// Marks each op so that no tape records it.
class NoGrad final : public Context {
 public:
  explicit NoGrad(Context& parent) : Context(kWrapper, &parent) {}

  absl::Status Execute(const Op& op, TensorRef* out) override;
};

// Puts a prefix before the name of each op.
class NameScope final : public Context {
 public:
  NameScope(Context& parent, std::string name)
      : Context(kWrapper, &parent), name_(std::move(name)) {}

  absl::Status Execute(const Op& op, TensorRef* out) override;

 private:
  std::string name_;
};

// Expands composites, but for those in `keep` and those whose shapes are not yet known.
class Decompose final : public Context {
 public:
  Decompose(Context& parent, std::vector<const OpDef*> keep)
      : Context(kWrapper, &parent), keep_(std::move(keep)) {}

  absl::Status Execute(const Op& op, TensorRef* out) override;

 private:
  std::vector<const OpDef*> keep_;
};

}  // namespace tapeline
