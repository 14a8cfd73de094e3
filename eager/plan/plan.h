// A plan: kernel calls over buffers that were assigned ahead of time. They are immutable, and each
// call brings its own workspace, so many threads can run one plan at once.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "core/object.h"
#include "core/status.h"
#include "core/tensor.h"
#include "eager/allocator.h"
#include "eager/plan/sharing_trial.h"
#include "eager/threads.h"

namespace tapeline {

class EagerContext;
class Profile;

// Tells whether an eager context has been cancelled since this was made.
class Cancellation {
 public:
  explicit Cancellation(const std::atomic<uint32_t>& count)
      : count_(&count), seen_(count.load(std::memory_order_relaxed)) {}

  absl::Status Check() const {
    return count_->load(std::memory_order_relaxed) == seen_ ? absl::OkStatus() : Cancelled();
  }

  // For generated code, which makes the same test itself.
  const std::atomic<uint32_t>* count() const { return count_; }
  uint32_t seen() const { return seen_; }

 private:
  [[gnu::cold]] static absl::Status Cancelled();

  const std::atomic<uint32_t>* count_;
  uint32_t seen_;
};

// What one call gives to its steps.
struct Frame {
  EagerContext& context;
  Threads threads;
  Cancellation cancellation;
  Profile* profile;  // may be null
};

class Step {
 public:
  explicit Step(std::string name) : name_(std::move(name)) {}
  virtual ~Step() = default;

  // The types of the ops that it stands for; empty if a profile should not show it.
  const std::string& name() const { return name_; }

  // `operands` has the address of each input and then of each output. `scratch` is as large as the
  // step asked.
  virtual absl::Status Run(void* const* operands, char* scratch, const Frame& frame) const = 0;

 private:
  std::string name_;
};

class Plan {
 public:
  size_t num_inputs() const { return reads_input_.size(); }
  size_t num_outputs() const { return num_outputs_; }
  bool reads_input(size_t index) const { return reads_input_[index] != 0; }
  size_t workspace_bytes() const { return workspace_bytes_; }

  // The caller puts the address of each row-major input, and then of each output, at the start of
  // an aligned workspace.
  static void** Buffers(char* workspace) { return reinterpret_cast<void**>(workspace); }
  absl::Status Run(char* workspace, const Frame& frame) const {
    return trial_.is_needless() ? RunSteps(workspace, frame) : RunOnTrial(workspace, frame);
  }

 private:
  friend class PlanBuilder;

  // An offset from an input, an output, the workspace or, for a constant, from zero.
  struct Address {
    int32_t base;
    intptr_t offset;
  };
  struct Entry {
    std::unique_ptr<Step> step;
    size_t num_operands;
    std::vector<TensorType> input_types;
  };

  absl::Status RunOnTrial(char* workspace, const Frame& frame) const;
  absl::Status RunSteps(char* workspace, const Frame& frame) const;
  absl::Status RunProfiled(const Entry& entry, void* const* operands, char* scratch,
                           const Frame& frame) const;

  std::vector<Ref<const Object>> kept_;  // constants and generated code
  std::vector<Entry> entries_;
  std::vector<Address> addresses_;
  std::vector<char> reads_input_;
  size_t num_outputs_ = 0;
  // From this step on variables are being overwritten, so a call can no longer be cancelled.
  size_t first_update_ = 0;
  // The workspace holds the bases, a step's operands, its scratch memory, and the values.
  size_t scratch_offset_ = 0;
  size_t workspace_bytes_ = 0;
  mutable SharingTrial trial_;
};

}  // namespace tapeline
