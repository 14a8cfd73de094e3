// A call that is compiled up front, and runs on the caller's own buffers.
#pragma once

#include <memory>
#include <vector>

#include "eager/plan/compiled.h"

namespace tapeline {

class Prepared {
 public:
  // `examples` has a handle with a static shape for each parameter.
  static absl::StatusOr<std::unique_ptr<Prepared>> Make(EagerContext& context,
                                                        const Function& function,
                                                        TensorSpan examples);

  // Another call of the same code, with a workspace of its own.
  absl::StatusOr<std::unique_ptr<Prepared>> Clone() const;

  TensorSpan parameters() const {
    return TensorSpan(operand_pointers_).first(function_->num_parameters());
  }
  absl::Span<const TensorRef> outputs() const { return compiled_->outputs(); }

  absl::Status Run(absl::Span<const void* const> inputs, absl::Span<void* const> outputs);

 private:
  // Gets all that a run needs, once the operands and the code are set.
  absl::Status Reserve();
  absl::Status CheckBuffers(absl::Span<const void* const> inputs,
                            absl::Span<void* const> outputs) const;
  absl::Status RunOpByOp(absl::Span<const void* const> inputs, absl::Span<void* const> outputs);

  Ref<EagerContext> context_;
  FunctionRef function_;
  Ref<const Compiled> compiled_;
  // A symbol for each parameter that is a tensor; the variables and the captures themselves.
  TensorRefs operands_;
  TensorPointers operand_pointers_;
  std::vector<TensorRef> held_;
  Scratch workspace_;
};

}  // namespace tapeline
