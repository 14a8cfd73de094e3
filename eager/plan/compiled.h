// A function compiled for one kind of call, and how a call binds tensors and variables to its plan.
#pragma once

#include <vector>

#include "eager/eager_context.h"
#include "eager/plan/plan.h"
#include "ops/specialize.h"

namespace tapeline {

// Specialises a function for its backend, keeping the composites that are best left to a kernel.
absl::StatusOr<Specialized> SpecializeFor(const Backend& backend, const Function& function,
                                          absl::Span<const InputFacts> inputs,
                                          bool keeps_ranges = false);

// Has the backend compile a specialised function. Its last inputs are bound to `constants`, and
// `replaces` is as for PlanBuilder::Finish.
absl::StatusOr<Plan> CompilePlan(const Backend& backend, const Function& specialized,
                                 TensorSpan constants, absl::Span<const int> replaces);

// What a call with these operands is compiled for. With `by_layout`, a transposed or broadcast
// operand is taken as it lies in memory, and not copied.
std::vector<InputFacts> FactsOf(const Function& function, TensorSpan operands, bool by_layout);

// Whether a plan stopped because one of its ops failed, which running them one by one explains.
inline bool IsOpFailure(const absl::Status& status) {
  return !status.ok() && !absl::IsResourceExhausted(status) && !absl::IsCancelled(status);
}

class Compiled final : public Object {
 public:
  static absl::StatusOr<Ref<const Compiled>> Make(const Function& function,
                                                  absl::Span<const InputFacts> inputs,
                                                  Specialized specialized);

  const Plan& plan() const { return plan_; }
  // Symbols with the types of the function's outputs.
  absl::Span<const TensorRef> outputs() const { return outputs_; }

  // Runs on the operands that the facts were taken from, or ones like them. After a failure no
  // variable has changed.
  absl::Status Call(const Frame& frame, TensorSpan operands, TensorRef* out) const;

  // The same, for operands that need no copying.
  absl::Status CallAsLaidOut(const Frame& frame, TensorSpan operands, TensorRef* out) const;

  // The same, once the caller has put the addresses of the tensor inputs and of the outputs in the
  // workspace. Only the variables among `operands` are looked at. `held` has a null entry for each
  // operand, and is left so.
  absl::Status Run(const Frame& frame, TensorSpan operands, char* workspace, TensorRef* held) const;

 private:
  absl::Status RunOnVariables(const Frame& frame, TensorSpan operands, char* workspace) const;

  Plan plan_;
  TensorRefs outputs_;
  std::vector<char> is_packed_;
  std::vector<int> read_;  // the variables that are only read
  std::vector<int> written_;
  bool has_variables_ = false;
};

}  // namespace tapeline
