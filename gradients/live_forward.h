// An op that has just run, as a gradient rule sees it, for callers other than a tape.
#pragma once

#include "gradients/rule.h"

namespace tapeline {

class LiveForward {
 public:
  // Every floating-point input needs its gradient.
  LiveForward(Builder& builder, const Op& op, TensorSpan outputs) : builder_(builder), op_(op) {
    for (const TensorSpan tensors : {op.inputs, outputs}) {
      for (Tensor* tensor : tensors) {
        saved_.push_back({.value = Share(tensor),
                          .slot = -1,
                          .first_dim = static_cast<uint32_t>(dims_.size()),
                          .rank = static_cast<int8_t>(tensor->rank()),
                          .dtype = tensor->dtype(),
                          .is_static = tensor->is_static(),
                          .needs_gradient = IsFloat(tensor->dtype())});
        dims_.insert(dims_.end(), tensor->dims().begin(), tensor->dims().end());
      }
    }
  }

  Forward get() const {
    const absl::Span<const Saved> all = saved_;
    return {builder_, op_, all.first(op_.inputs.size()), all.subspan(op_.inputs.size()),
            dims_.data()};
  }

 private:
  Builder& builder_;
  const Op& op_;
  absl::InlinedVector<Saved, 4> saved_;
  absl::InlinedVector<int64_t, 16> dims_;
};

}  // namespace tapeline
