#include "eager/plan/prepared.h"

#include "eager/dense.h"
#include "ops/replay.h"
#include "ops/rewrite.h"

namespace tapeline {
namespace {

absl::Status CheckBuffer(const void* buffer, const Tensor& type, const char* role, size_t index) {
  const bool is_aligned = (reinterpret_cast<uintptr_t>(buffer) & (SizeOf(type.dtype()) - 1)) == 0;
  if (is_aligned && (buffer || type.size() == 0)) return absl::OkStatus();
  return InvalidArgument("the buffer of ", role, " ", index, " is ",
                         buffer ? "not aligned for its dtype" : "NULL");
}

bool Overlap(const void* a, const Tensor& a_type, const void* b, const Tensor& b_type) {
  const auto a_start = reinterpret_cast<uintptr_t>(a);
  const auto b_start = reinterpret_cast<uintptr_t>(b);
  return std::max(a_start, b_start) <
         std::min(a_start + a_type.view().bytes(), b_start + b_type.view().bytes());
}

}  // namespace

absl::StatusOr<std::unique_ptr<Prepared>> Prepared::Make(EagerContext& context,
                                                         const Function& function,
                                                         TensorSpan examples) {
  if (!function.backend())
    return FailedPrecondition("function '", function.name(), "' has no backend");
  auto prepared = std::make_unique<Prepared>();
  TL_ASSIGN_OR_RETURN(prepared->operands_, BindArguments(context, function, examples));
  TL_RETURN_IF_ERROR(function.CheckInputs(Borrow(prepared->operands_)));
  for (size_t i = 0; i < prepared->operands_.size(); ++i) {
    TensorRef& operand = prepared->operands_[i];
    const bool is_buffer = i < function.num_parameters() && !operand->is_variable();
    if (is_buffer ? !operand->is_static() : Symbol::From(*operand) != nullptr) {
      return InvalidArgument("input '", function.input_name(i), "' of function '", function.name(),
                             "' needs a concrete example");
    }
    if (is_buffer) operand = Placeholder(operand->type());
  }
  prepared->context_ = Share(&context);
  prepared->function_ = Share(&function);
  const std::vector<InputFacts> inputs =
      FactsOf(function, Borrow(prepared->operands_), /*by_layout=*/false);
  TL_ASSIGN_OR_RETURN(Specialized specialized,
                      SpecializeFor(*function.backend(), function, inputs));
  TL_ASSIGN_OR_RETURN(prepared->compiled_,
                      Compiled::Make(function, inputs, std::move(specialized)));
  TL_RETURN_IF_ERROR(prepared->Reserve());
  return prepared;
}

absl::StatusOr<std::unique_ptr<Prepared>> Prepared::Clone() const {
  auto clone = std::make_unique<Prepared>();
  clone->context_ = context_;
  clone->function_ = function_;
  clone->compiled_ = compiled_;
  clone->operands_ = operands_;
  TL_RETURN_IF_ERROR(clone->Reserve());
  return clone;
}

absl::Status Prepared::Reserve() {
  operand_pointers_ = Borrow(operands_);
  held_.resize(operands_.size());
  // Starting the pool's threads allocates, so it is not left to the first run.
  context_->threads().ParallelFor(context_->threads().count(), [](int64_t, int) {});
  return workspace_.Reserve(compiled_->plan().workspace_bytes(), context_->budget());
}

absl::Status Prepared::CheckBuffers(absl::Span<const void* const> inputs,
                                    absl::Span<void* const> outputs) const {
  const absl::Span<const TensorRef> types = this->outputs();
  if (inputs.size() != function_->num_parameters() || outputs.size() != types.size()) {
    return InvalidArgument("function '", function_->name(), "' needs ", function_->num_parameters(),
                           " input and ", types.size(), " output buffers, and was given ",
                           inputs.size(), " and ", outputs.size());
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (operands_[i]->is_variable()) continue;
    TL_RETURN_IF_ERROR(CheckBuffer(inputs[i], *operands_[i], "input", i));
    for (size_t j = 0; j < outputs.size(); ++j) {
      if (Overlap(inputs[i], *operands_[i], outputs[j], *types[j])) {
        return InvalidArgument("output ", j, " overlaps input ", i);
      }
    }
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    TL_RETURN_IF_ERROR(CheckBuffer(outputs[i], *types[i], "output", i));
    for (size_t j = 0; j < i; ++j) {
      if (Overlap(outputs[i], *types[i], outputs[j], *types[j])) {
        return InvalidArgument("output ", i, " overlaps output ", j);
      }
    }
  }
  return absl::OkStatus();
}

absl::Status Prepared::Run(absl::Span<const void* const> inputs, absl::Span<void* const> outputs) {
  TL_RETURN_IF_ERROR(CheckBuffers(inputs, outputs));
  void** buffers = Plan::Buffers(workspace_.data());
  for (size_t i = 0; i < inputs.size(); ++i) buffers[i] = const_cast<void*>(inputs[i]);
  for (size_t i = 0; i < outputs.size(); ++i) buffers[operands_.size() + i] = outputs[i];
  absl::Status status =
      compiled_->Run(context_->frame(nullptr), operand_pointers_, workspace_.data(), held_.data());
  return IsOpFailure(status) ? RunOpByOp(inputs, outputs) : status;
}

absl::Status Prepared::RunOpByOp(absl::Span<const void* const> inputs,
                                 absl::Span<void* const> outputs) {
  // The inputs are copied, since one may end up as the value of a variable.
  TensorRefs operands = operands_;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (operands[i]->is_variable()) continue;
    TL_ASSIGN_OR_RETURN(
        operands[i], Dense::New(operands_[i]->dtype(), operands_[i]->dims(), context_->budget()));
    View given = operands[i]->view();
    given.data = const_cast<void*>(inputs[i]);
    TL_RETURN_IF_ERROR(CopyElements(given, operands[i]->view().data));
  }
  TensorRefs results(outputs.size());
  TL_RETURN_IF_ERROR(Replay(*context_, *function_, Borrow(operands), results.data()));
  for (size_t i = 0; i < outputs.size(); ++i) {
    TL_RETURN_IF_ERROR(CopyElements(results[i]->view(), outputs[i]));
  }
  return absl::OkStatus();
}

}  // namespace tapeline
