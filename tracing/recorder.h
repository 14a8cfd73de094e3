// The context that runs a call for real while it records it, so that the call's errors, effects and
// branches are the real ones.
#pragma once

#include <string>
#include <vector>

#include "core/context.h"
#include "core/hash_map.h"
#include "ops/tracer.h"

namespace tapeline {

class Recorder final : public Context {
 public:
  // With `strict`, a break is an error.
  Recorder(Context& parent, Ref<Tracer> tracer, bool strict)
      : Context(kWrapper, &parent), tracer_(std::move(tracer)), strict_(strict) {}

  // The recorder whose call is under way in `context`, or null.
  static Recorder* Under(Context& context);

  absl::Status Execute(const Op& op, TensorRef* out) override;

  // Makes `tensor` the function's next parameter. Other tensors from outside are constants.
  void AddInput(const Tensor& tensor);
  // Records a check that `condition`, a tensor of one element, has the truth value `taken`.
  void AddBranch(Tensor& condition, bool taken);
  // Drops the recording, because the call does something that a trace could not repeat.
  absl::Status Break(absl::string_view reason);

  // Gives null after a break, and after a failure that the host caught.
  FunctionRef Finalize(TensorSpan outputs);
  // From now on operations only pass through.
  void Close();

  const std::vector<bool>& path() const { return path_; }
  const std::string& break_reason() const { return break_reason_; }
  // The error that a break is, if it is one.
  absl::Status status() const;

 private:
  void Record(const Op& op, const TensorRef* results);
  // Gives false if the op would leave the trace unable to start over as the host function.
  bool CanStillFallBack(const Op& op);
  TensorPointers Symbols(TensorSpan tensors) const;
  // Gives whether `status` is OK, and breaks if it is not.
  bool Survives(const absl::Status& status);

  Ref<Tracer> tracer_;  // null once the recording is dropped
  bool strict_;
  bool closed_ = false;
  HashMap<uint64_t, TensorRef> symbols_;  // by the id of the real tensor
  std::vector<bool> path_;
  bool has_lasting_effect_ = false;
  int open_host_scopes_ = 0;
  std::string break_reason_;
};

// The truth value of a tensor of one element. A recording under `context` gains a check for it.
absl::StatusOr<bool> Branch(Context& context, Tensor& condition);

}  // namespace tapeline
