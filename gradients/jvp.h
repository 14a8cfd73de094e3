// Forward mode: a context that forwards each operation, and then works out its outputs' tangents.
//
// It has no rules of its own. A linear or bilinear op is applied to the tangents, an elementwise op
// multiplies them by its partial derivatives, and any other has its reverse rule transposed.
#pragma once

#include "core/context.h"
#include "core/hash_map.h"
#include "gradients/rule.h"
#include "ops/rewrite.h"

namespace tapeline {

class Jvp final : public Context {
 public:
  explicit Jvp(Context& parent) : Context(kJvp, &parent) {}

  // `primal` is a floating-point tensor or variable, and `tangent` a tensor of its type.
  absl::Status Watch(Tensor& primal, Tensor& tangent);
  // Null if it depends on nothing that is watched.
  Tensor* TangentOf(const Tensor& primal) const;

  absl::Status Execute(const Op& op, TensorRef* out) override;

 private:
  struct Pair {
    TensorRef primal;
    TensorRef tangent;
  };

  void Set(const TensorRef& primal, TensorRef tangent);
  absl::Status ApplyRule(const Op& op, const GradientRule* rule, TensorRef* out);
  absl::Status Transpose(const Op& op, TensorRef* out);

  // Functions are traced again, to take and give a tangent after each floating-point value.
  absl::StatusOr<TensorRefs> Flatten(TensorSpan primals);
  TensorRefs Unflatten(TensorSpan flat);
  absl::StatusOr<FunctionRef> TraceBody(const Function& body, TensorSpan flat, TensorSpan captured,
                                        bool has_tangents = true);
  absl::StatusOr<TensorRefs> SendCall(const Op& op);
  absl::StatusOr<TensorRefs> SendControlFlow(const Op& op);

  HashMap<uint64_t, Pair> pairs_;
  size_t next_sweep_ = 0;
};

}  // namespace tapeline
