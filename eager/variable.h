// A variable: a slot that holds a dense, contiguous tensor. Readers share that tensor, so it is
// overwritten only when none is left.
#pragma once

#include <mutex>

#include "core/tensor.h"

namespace tapeline {

class Variable final : public Tensor {
 public:
  explicit Variable(TensorRef value)
      : Tensor(kVariable, NewTensorIds()), type_(value->type()), value_(std::move(value)) {
    Describe(type_);
  }

  static Variable& From(Tensor& handle) { return static_cast<Variable&>(handle); }

  TensorRef Snapshot() {
    const std::lock_guard lock(mutex_);
    return value_;
  }

  // Only while the variable is locked.
  TensorRef& value() { return value_; }

 private:
  friend class VariableLocks;

  TensorType type_;
  // Recursive, because an atomic update is made of reads and writes that lock it again.
  std::recursive_mutex mutex_;
  TensorRef value_;
};

// Locks the variables among some handles, in an order that is the same for every thread.
class VariableLocks {
 public:
  explicit VariableLocks(TensorSpan handles);
  // Only those at the given positions.
  VariableLocks(TensorSpan handles, absl::Span<const int> positions);
  VariableLocks(const VariableLocks&) = delete;
  VariableLocks& operator=(const VariableLocks&) = delete;
  ~VariableLocks();

 private:
  void Lock();

  absl::InlinedVector<Variable*, 32> locked_;
};

}  // namespace tapeline
