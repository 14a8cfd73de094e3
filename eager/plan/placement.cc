// The end of building a plan: deciding where each value lives.
#include <algorithm>

#include "eager/plan/arena.h"
#include "eager/plan/builder.h"

namespace tapeline {
namespace {

// The odd line keeps large buffers from starting on the same cache set.
size_t Padded(size_t bytes) {
  return Aligned(std::max<size_t>(bytes, 1)) + (bytes >= 4096 ? 3 * kAlignment : 0);
}

}  // namespace

// Whether the step that gives `target` may write it over `source`, which that step reads last.
bool PlanBuilder::MayOverwrite(int target, int source) const {
  const PendingStep& step = steps_[buffers_[target].producer];
  const auto outputs = absl::MakeSpan(step.operands).subspan(step.num_inputs);
  const auto output = std::ranges::find(outputs, target, &Operand::buffer);
  if (buffers_[source].bytes != buffers_[target].bytes) return false;
  for (size_t i = 0; i < step.num_inputs; ++i) {
    const Operand& input = step.operands[i];
    if (input.buffer != source) continue;
    const std::pair<int, int> pair(output - outputs.begin(), i);
    if (!input.is_whole || input.element_size != output->element_size ||
        std::ranges::count(step.traits.may_overwrite, pair) == 0) {
      return false;
    }
  }
  return true;
}

// A value is computed straight into the caller's buffer where it can be, and copied otherwise.
absl::Status PlanBuilder::BindOutputs(TensorSpan outputs, absl::Span<const int> replaces) {
  const auto is_free = [&](Tensor& value) {
    const Operand operand = OperandOf(value);
    return operand.is_whole && buffers_[operand.buffer].address.base == kUnplaced;
  };
  const auto bind = [&](size_t index, Tensor& value, bool directly) -> absl::Status {
    TL_ASSIGN_OR_RETURN(const TensorRef bound, directly ? Share(&value) : CopyOf(value));
    const int buffer = OperandOf(*bound).buffer;
    buffers_[buffer].address = {static_cast<int>(inputs_.size() + index), 0};
    return absl::OkStatus();
  };
  std::vector<std::pair<size_t, TensorRef>> updates;
  for (size_t i = 0; i < outputs.size(); ++i) {
    Tensor& value = *outputs[i];
    if (replaces.empty() || replaces[i] < 0) {
      TL_RETURN_IF_ERROR(bind(i, value, is_free(value)));
      continue;
    }
    // Every read of an input that may be overwritten has to come before the final copies.
    const int buffer = OperandOf(value).buffer;
    const bool is_input = buffers_[buffer].producer < 0 && !value.is_dense();
    TL_ASSIGN_OR_RETURN(TensorRef update, is_input ? CopyOf(value) : Share(&value));
    updates.emplace_back(i, std::move(update));
  }
  plan_.first_update_ = steps_.size();
  int last_failure = -1;
  for (int i = 0; i < std::ssize(steps_); ++i) {
    if (steps_[i].traits.can_fail) last_failure = i;
  }
  for (const auto& [index, value] : updates) {
    const int source = inputs_[replaces[index]];
    const int target = OperandOf(*value).buffer;
    const int producer = buffers_[target].producer;
    const int last_read = buffers_[source].last_use;
    const bool in_place =
        is_free(*value) && producer > last_failure &&
        (last_read < producer || (last_read == producer && MayOverwrite(target, source)));
    if (in_place) plan_.first_update_ = std::min<size_t>(plan_.first_update_, producer);
    TL_RETURN_IF_ERROR(bind(index, *value, in_place));
  }
  return absl::OkStatus();
}

// Gives every other value an offset from `start`, and returns the bytes that they need.
size_t PlanBuilder::PlaceValues(int base, size_t start) {
  Arena arena;
  std::vector<bool> holds_space(buffers_.size());
  for (int index = 0; index < std::ssize(steps_); ++index) {
    const PendingStep& step = steps_[index];
    const auto dies_here = [&](int buffer) {
      return holds_space[buffer] && buffers_[buffer].last_use == index;
    };
    for (const auto& [output, input] : step.traits.may_overwrite) {
      const int target = step.operands[step.num_inputs + output].buffer;
      const int source = step.operands[input].buffer;
      if (buffers_[target].address.base == kUnplaced && dies_here(source) &&
          MayOverwrite(target, source)) {
        buffers_[target].address = buffers_[source].address;
        holds_space[source] = false;
        holds_space[target] = true;
      }
    }
    for (const Operand& operand : step.operands) {
      Buffer& buffer = buffers_[operand.buffer];
      if (buffer.address.base != kUnplaced) continue;
      buffer.address = {base, static_cast<intptr_t>(start + arena.Take(Padded(buffer.bytes)))};
      holds_space[operand.buffer] = true;
    }
    for (const Operand& operand : step.operands) {
      if (!dies_here(operand.buffer)) continue;
      const Buffer& buffer = buffers_[operand.buffer];
      arena.GiveBack(buffer.address.offset - start, Padded(buffer.bytes));
      holds_space[operand.buffer] = false;
    }
  }
  return arena.size();
}

absl::StatusOr<Plan> PlanBuilder::Finish(TensorSpan outputs, absl::Span<const int> replaces) {
  TL_RETURN_IF_ERROR(CheckOperands(outputs));
  TL_RETURN_IF_ERROR(BindOutputs(outputs, replaces));
  size_t most_operands = 0;
  size_t scratch_bytes = 0;
  for (const PendingStep& step : steps_) {
    most_operands = std::max(most_operands, step.operands.size());
    scratch_bytes = std::max(scratch_bytes, step.traits.scratch_bytes);
  }
  const int workspace = static_cast<int>(inputs_.size() + outputs.size());
  plan_.num_outputs_ = outputs.size();
  plan_.scratch_offset_ = Aligned((workspace + 2 + most_operands) * sizeof(void*));
  const size_t values_offset = plan_.scratch_offset_ + Aligned(scratch_bytes);
  plan_.workspace_bytes_ = values_offset + PlaceValues(workspace, values_offset);

  for (const int buffer : inputs_) plan_.reads_input_.push_back(buffers_[buffer].last_use >= 0);
  plan_.entries_.reserve(steps_.size());
  for (PendingStep& step : steps_) {
    for (const Operand& operand : step.operands) {
      const auto [base, offset] = buffers_[operand.buffer].address;
      plan_.addresses_.push_back(
          {base == kConstant ? workspace + 1 : base, offset + operand.offset});
    }
    plan_.entries_.push_back(
        {std::move(step.step), step.operands.size(), std::move(step.input_types)});
  }
  steps_.clear();
  return std::move(plan_);
}

}  // namespace tapeline
