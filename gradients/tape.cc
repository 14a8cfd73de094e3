// The recording half of a tape; backward.cc has the other.
#include "gradients/tape.h"

#include <algorithm>

#include "gradients/deferred.h"
#include "ops/expansion.h"

namespace tapeline {
namespace {

constinit PerOp<TapeHandler> handlers = {};

using Slots = absl::InlinedVector<int32_t, 8>;

Reads ReadsOf(const GradientRule* rule, const int32_t* slots, size_t count) {
  if (!rule) return kReadsNothing;
  if (rule->custom) return rule->custom->reads();
  Reads reads = rule->joint.reads;
  for (size_t i = 0; i < std::min(count, rule->partials.size()); ++i) {
    if (slots[i] >= 0) reads |= rule->partials[i].reads;
  }
  return reads;
}

constexpr int Capped(size_t index) { return static_cast<int>(std::min<size_t>(index, 15)); }

}  // namespace

DefineTapeHandler::DefineTapeHandler(absl::string_view op_type, TapeHandler handler) {
  handlers[InternOp(op_type).index] = handler;
}

TapeHandler FindTapeHandler(const OpDef& def) { return handlers[def.index]; }

absl::Status Tape::CheckRecording() const {
  if (state_ == kRecording) return absl::OkStatus();
  return FailedPrecondition(
      state_ == kComputing ? "the tape is computing a gradient"
                           : "the tape has given its gradient; make it persistent to use it again");
}

absl::Status Tape::Watch(const Tensor& tensor) {
  TL_RETURN_IF_ERROR(CheckRecording());
  if (!IsFloat(tensor.dtype())) {
    return InvalidArgument("only floating-point tensors have gradients, not ", ToString(tensor));
  }
  if (!Tracks(tensor)) slots_.Set(tensor.id(), num_slots_++);
  return absl::OkStatus();
}

absl::Status Tape::Execute(const Op& op, TensorRef* out) {
  if (op.no_grad || state_ != kRecording) return parent()->Execute(op, out);
  constexpr size_t kFew = 4;
  int32_t slots[kFew];
  bool is_tracked = false;
  bool is_static = true;
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    if (watches_variables_ && op.input(i).is_variable() && IsFloat(op.input(i).dtype())) {
      TL_RETURN_IF_ERROR(Watch(op.input(i)));
    }
    const int32_t slot = slots_.Find(op.input(i).id());
    if (i < kFew) slots[i] = slot;
    is_tracked |= slot >= 0;
    is_static &= op.input(i).is_static();
  }
  if (!is_tracked) return parent()->Execute(op, out);

  const GradientRule* rule = registry_ ? registry_->Find(*op.def) : StandardRule(*op.def);
  if (!rule || rule->partials.empty() || !is_static || op.inputs.size() > kFew) {
    return ExecuteWithoutPlainRule(op, rule, out);
  }
  TL_RETURN_IF_ERROR(parent()->Execute(op, out));
  Tensor* const output = out->get();
  if (IsFloat(output->dtype())) Append(op, {&output, 1}, rule, slots);
  return absl::OkStatus();
}

absl::Status Tape::ExecuteWithoutPlainRule(const Op& op, const GradientRule* rule, TensorRef* out) {
  const size_t count = NumOutputs(op);
  if (count == 0 || (rule && rule->stops_gradients())) return parent()->Execute(op, out);
  if (!rule) {
    if (const TapeHandler handler = FindTapeHandler(*op.def)) return handler(*this, op, out);
    if (CanExpand(op)) return Expand(*this, op, out);
  }
  const bool must_wait = rule ? !rule->custom && rule->shapes == kStaticShapes &&
                                    !op.def->Has(kElementwise) &&
                                    !std::ranges::all_of(op.inputs, &Tensor::is_static)
                              : op.def->decompose != nullptr;
  TL_RETURN_IF_ERROR(parent()->Execute(op, out));
  const TensorPointers outputs = Borrow({out, count});
  if (std::ranges::none_of(outputs, IsFloat, &Tensor::dtype)) return absl::OkStatus();
  if (must_wait) return Record(op, outputs, DeferredRule(*this));
  Slots slots;
  for (const Tensor* input : op.inputs) slots.push_back(slots_.Find(input->id()));
  Append(op, outputs, rule, slots.data());
  return absl::OkStatus();
}

absl::Status Tape::Record(const Op& op, TensorSpan outputs, GradientRule rule) {
  TL_RETURN_IF_ERROR(CheckRecording());
  Slots slots;
  for (const Tensor* input : op.inputs) slots.push_back(slots_.Find(input->id()));
  if (std::ranges::all_of(slots, [](int32_t slot) { return slot < 0; })) return absl::OkStatus();
  own_rules_.push_back(std::make_unique<GradientRule>(std::move(rule)));
  Append(op, outputs, own_rules_.back().get(), slots.data());
  return absl::OkStatus();
}

inline void Tape::Save(Tensor& tensor, int32_t slot, bool is_read) {
  const bool is_static = tensor.is_static();
  saved_.push_back({.value = is_read || !is_static ? Share(&tensor) : nullptr,
                    .slot = slot,
                    .first_dim = static_cast<uint32_t>(dims_.size()),
                    .rank = static_cast<int8_t>(tensor.rank()),
                    .dtype = tensor.dtype(),
                    .is_static = is_static,
                    .needs_gradient = false});
  for (const int64_t dim : tensor.dims()) dims_.push_back(dim);
}

void Tape::Append(const Op& op, TensorSpan outputs, const GradientRule* rule,
                  const int32_t* slots) {
  // A host callback inside the op may have used the tape up.
  if (state_ != kRecording) return;
  if (entries_.empty()) {
    constexpr size_t kTypicalOps = 32;
    entries_.reserve(kTypicalOps);
    saved_.reserve(3 * kTypicalOps);
    dims_.reserve(4 * kTypicalOps);
  }
  const Entry entry{
      .def = op.def,
      .rule = rule,
      .info = op.info ? infos_.emplace_back(std::make_unique<OpInfo>(*op.info)).get() : nullptr,
      .first_saved = static_cast<uint32_t>(saved_.size()),
      .num_inputs = static_cast<uint32_t>(op.inputs.size()),
      .num_outputs = static_cast<uint32_t>(outputs.size()),
      .first_attr = static_cast<uint32_t>(attrs_.size())};
  if (!op.attrs.empty()) attrs_.insert(attrs_.end(), op.attrs.begin(), op.attrs.end());
  const Reads reads = ReadsOf(rule, slots, op.inputs.size());
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    Save(op.input(i), slots[i], (reads & In(Capped(i))) != 0);
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    const int32_t slot = IsFloat(outputs[i]->dtype()) ? num_slots_++ : -1;
    if (slot >= 0) slots_.Set(outputs[i]->id(), slot);
    Save(*outputs[i], slot, (reads & Out(Capped(i))) != 0);
  }
  entries_.push_back(entry);
}

void Tape::Forget() {
  state_ = kSpent;
  slots_ = {};
  entries_.clear();
  saved_.clear();
  attrs_.clear();
  own_rules_.clear();
  infos_.clear();
}

}  // namespace tapeline
