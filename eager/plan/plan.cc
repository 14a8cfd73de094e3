#include "eager/plan/plan.h"

#include "absl/strings/str_join.h"
#include "ops/profile.h"

namespace tapeline {

absl::Status Cancellation::Cancelled() { return absl::CancelledError("the call was cancelled"); }

[[gnu::noinline]] absl::Status Plan::RunProfiled(const Entry& entry, void* const* operands,
                                                 char* scratch, const Frame& frame) const {
  const auto append = [](std::string* out, const TensorType& type) { out->append(ToString(type)); };
  const ScopedEvent event(entry.step->name().empty() ? nullptr : frame.profile, entry.step->name(),
                          absl::StrJoin(entry.input_types, ", ", append));
  return entry.step->Run(operands, scratch, frame);
}

absl::Status Plan::RunOnTrial(char* workspace, const Frame& frame) const {
  const SharingTrial::Turn turn = trial_.Next();
  Frame ours = frame;
  ours.threads = frame.threads.SharingBriefJobs(turn.shares);
  if (!turn.is_timed) return RunSteps(workspace, ours);
  const auto start = std::chrono::steady_clock::now();
  TL_RETURN_IF_ERROR(RunSteps(workspace, ours));
  trial_.Report(turn, std::chrono::steady_clock::now() - start);
  return absl::OkStatus();
}

absl::Status Plan::RunSteps(char* workspace, const Frame& frame) const {
  void** bases = Buffers(workspace);
  const size_t own = num_inputs() + num_outputs_;
  bases[own] = workspace;
  bases[own + 1] = nullptr;
  void** operands = bases + own + 2;
  const Address* address = addresses_.data();
  char* const scratch = workspace + scratch_offset_;
  const Entry* const first_update = entries_.data() + first_update_;
  for (const Entry& entry : entries_) {
    if (&entry <= first_update) TL_RETURN_IF_ERROR(frame.cancellation.Check());
    for (size_t i = 0; i < entry.num_operands; ++i, ++address) {
      operands[i] = reinterpret_cast<void*>(reinterpret_cast<intptr_t>(bases[address->base]) +
                                            address->offset);
    }
    TL_RETURN_IF_ERROR(frame.profile ? RunProfiled(entry, operands, scratch, frame)
                                     : entry.step->Run(operands, scratch, frame));
  }
  return absl::OkStatus();
}

}  // namespace tapeline
