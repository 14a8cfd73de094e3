#include "eager/plan/builder.h"

#include <algorithm>

#include "eager/dense.h"
#include "eager/eager_context.h"
#include "eager/plan/kernel_step.h"

namespace tapeline {
namespace {

constinit PerOp<PlanHandler> plan_handlers = {};

}  // namespace

DefinePlanHandler::DefinePlanHandler(absl::string_view op_type, PlanHandler handler) {
  plan_handlers[InternOp(op_type).index] = handler;
}

// A window on one of the plan's buffers.
class PlanBuilder::Value final : public Tensor {
 public:
  Value(DType dtype, DimSpan dims, const int64_t* strides, uint64_t plan, int buffer,
        int64_t offset)
      : Tensor(kPlanned, NewTensorIds()),
        plan(plan),
        buffer(buffer),
        offset(offset),
        dims_(dims.begin(), dims.end()),
        strides_(strides, strides + dims.size()) {
    view_ = MakeView(nullptr, dtype, dims_, strides_.data());
  }

  bool IsSameWindow(const Value& other) const {
    return buffer == other.buffer && offset == other.offset && dims_ == other.dims_ &&
           strides_ == other.strides_;
  }

  const uint64_t plan;
  const int buffer;
  const int64_t offset;  // in elements

 private:
  Dims dims_;
  Dims strides_;
};

TensorRef PlanBuilder::NewValue(const TensorType& type) {
  const Dims& dims = type.shape.dims;
  int64_t strides[kMaxRank];
  RowMajorStrides(dims, strides);
  buffers_.push_back({.bytes = NumElements(dims) * SizeOf(type.dtype)});
  return MakeRef<Value>(type.dtype, dims, strides, id_, std::ssize(buffers_) - 1, 0);
}

TensorRef PlanBuilder::AddInput(const TensorType& type) {
  TensorRef value = NewValue(type);
  buffers_.back().address = {static_cast<int>(inputs_.size()), 0};
  inputs_.push_back(static_cast<int>(buffers_.size()) - 1);
  return value;
}

PlanBuilder::Operand PlanBuilder::OperandOf(Tensor& handle) {
  const View& view = handle.view();
  const size_t element_size = SizeOf(view.dtype);
  if (!handle.is_dense()) {
    const auto& value = static_cast<const Value&>(handle);
    const bool is_whole = view.contiguous && view.bytes() == buffers_[value.buffer].bytes;
    return {value.buffer, value.offset * static_cast<int64_t>(element_size), is_whole,
            element_size};
  }
  const auto [entry, is_new] = constants_.try_emplace(handle.id(), buffers_.size());
  if (is_new) {
    Keep(Share(&handle));
    buffers_.push_back({view.bytes(), {kConstant, reinterpret_cast<intptr_t>(view.data)}});
  }
  return {entry->second, 0, false, element_size};
}

absl::Status PlanBuilder::CheckOperands(TensorSpan handles) const {
  for (const Tensor* handle : handles) {
    const bool is_ours =
        handle->kind() == Tensor::kPlanned && static_cast<const Value*>(handle)->plan == id_;
    if (!is_ours && !handle->is_dense()) {
      return InvalidArgument("the handle of type ", ToString(*handle), " is not part of this plan");
    }
  }
  return absl::OkStatus();
}

absl::Status PlanBuilder::Execute(const Op& op, TensorRef* out) {
  if (const absl::Status status = CheckOperands(op.inputs); !status.ok()) return Blame(op, status);
  if (const PlanHandler handler = plan_handlers[op.def->index]) return handler(*this, op, out);
  if (op.def == kOp<"Const"> || op.def == kOp<"Scalar"> || op.def == kOp<"IntScalar">) {
    return EagerContext::Default().Execute(op, out);
  }
  if (op.def == kOp<"Identity">) {
    ViewLayout same;
    std::copy_n(op.input(0).view().strides, op.input(0).rank(), same.strides);
    TL_ASSIGN_OR_RETURN(*out, NewView(op.input(0), op.input(0).dims(), same));
    return absl::OkStatus();
  }
  if (op.def == kOp<"Copy"> && !op.input(0).is_dense() && !op.input(0).view().contiguous) {
    return CopyOrReuse(op, out);
  }
  return Lower(op, out);
}

absl::Status PlanBuilder::CopyOrReuse(const Op& op, TensorRef* out) {
  // An older copy would hold its memory for too long.
  constexpr size_t kMostStepsBetween = 2;
  const auto& wanted = static_cast<const Value&>(op.input(0));
  if (!copy_ || steps_.size() > steps_after_copy_ + kMostStepsBetween ||
      !wanted.IsSameWindow(static_cast<const Value&>(*copied_))) {
    TensorRef copy;
    TL_RETURN_IF_ERROR(Lower(op, &copy));
    copy_ = std::move(copy);
    copied_ = Share(op.inputs[0]);
    steps_after_copy_ = steps_.size();
  }
  *out = copy_;
  return absl::OkStatus();
}

absl::StatusOr<TensorRef> PlanBuilder::NewView(Tensor& base, DimSpan dims,
                                               const ViewLayout& layout) {
  if (base.is_dense()) return Dense::ViewOf(base, layout.offset, dims, layout.strides);
  const auto& value = static_cast<const Value&>(base);
  return TensorRef(MakeRef<Value>(base.dtype(), dims, layout.strides, id_, value.buffer,
                                  value.offset + layout.offset));
}

absl::Status PlanBuilder::Launch(const Op& op, const Kernel& kernel, const Types& types,
                                 Tensor* /*spare*/, TensorRef* out) {
  const auto is_empty = [](const TensorType& type) { return NumElements(type.shape.dims) == 0; };
  if (!types.empty() && std::ranges::all_of(types, is_empty)) {
    for (const TensorType& type : types) *out++ = NewValue(type);
    return absl::OkStatus();
  }
  StepTraits traits;
  std::unique_ptr<Step> step = MakeKernelStep(op, kernel, types, traits);
  return AddStep(std::move(step), op.inputs, types, std::move(traits), out);
}

absl::Status PlanBuilder::AddStep(std::unique_ptr<Step> step, TensorSpan inputs,
                                  absl::Span<const TensorType> types, StepTraits traits,
                                  TensorRef* out) {
  const int index = static_cast<int>(steps_.size());
  absl::InlinedVector<Operand, 3> operands;
  std::vector<TensorType> input_types;
  input_types.reserve(inputs.size());
  for (Tensor* input : inputs) {
    operands.push_back(OperandOf(*input));
    input_types.push_back(input->type());
  }
  for (const TensorType& type : types) {
    *out = NewValue(type);
    buffers_.back().producer = index;
    operands.push_back(OperandOf(**out++));
  }
  for (const Operand& operand : operands) buffers_[operand.buffer].last_use = index;
  steps_.push_back({std::move(step), std::move(operands), inputs.size(), std::move(input_types),
                    std::move(traits)});
  return absl::OkStatus();
}

absl::StatusOr<TensorRef> PlanBuilder::CopyOf(Tensor& value) {
  TensorRef copy;
  TL_RETURN_IF_ERROR(Lower({kOp<"Copy">, {&value}, {}}, &copy));
  return copy;
}

}  // namespace tapeline
