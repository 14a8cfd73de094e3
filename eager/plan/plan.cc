#include "eager/plan/plan.h"

namespace tapeline {

absl::Status Plan::Run(char* workspace, const Frame& frame) const {
  void** bases = Buffers(workspace);
  const size_t own = num_inputs() + num_outputs_;
  bases[own] = workspace;
  bases[own + 1] = nullptr;
  void** operands = bases + own + 2;
  const Address* address = addresses_.data();
  for (const Entry& entry : entries_) {
    for (size_t i = 0; i < entry.num_operands; ++i, ++address) {
      operands[i] = reinterpret_cast<void*>(reinterpret_cast<intptr_t>(bases[address->base]) +
                                            address->offset);
    }
    TL_RETURN_IF_ERROR(entry.step->Run(operands, workspace + scratch_offset_, frame));
  }
  return absl::OkStatus();
}

}  // namespace tapeline
