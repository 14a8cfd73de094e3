// Steps that own sub-plans: branches and loops. Also profile ranges, and the gradient of a While.
#include <algorithm>
#include <cstring>

#include "eager/dense.h"
#include "eager/plan/builder.h"
#include "eager/plan/compiled.h"
#include "ops/control_flow.h"
#include "ops/profile.h"

namespace tapeline {
namespace {

// A carry this large is updated where it lies, so that writing a slice of it need not copy the
// rest.
constexpr size_t kInPlaceBytes = 16384;

absl::StatusOr<Plan> SubPlan(PlanBuilder& builder, const Op& op, int attr,
                             absl::Span<const int> replaces = {}) {
  return CompilePlan(builder.backend(), op.attr(attr).as_function(), {}, replaces);
}

absl::Status AddStep(PlanBuilder& builder, const Op& op, std::unique_ptr<Step> step,
                     size_t scratch_bytes, TensorRef* out) {
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  TensorRefs inputs;
  for (Tensor* input : op.inputs) {
    TL_ASSIGN_OR_RETURN(inputs.emplace_back(), Contiguous(builder, *input));
  }
  // Any of these steps can be cancelled.
  return builder.AddStep(std::move(step), Borrow(inputs), types, {scratch_bytes, true, {}}, out);
}

class IfStep final : public Step {
 public:
  IfStep(Plan if_true, Plan if_false)
      : Step("If"), if_true_(std::move(if_true)), if_false_(std::move(if_false)) {}

  absl::Status Run(void* const* operands, char* scratch, const Frame& frame) const override {
    const Plan& plan = *static_cast<const bool*>(operands[0]) ? if_true_ : if_false_;
    std::copy_n(operands + 1, plan.num_inputs() + plan.num_outputs(), Plan::Buffers(scratch));
    return plan.Run(scratch, frame);
  }

 private:
  Plan if_true_;
  Plan if_false_;
};

absl::Status AddIf(PlanBuilder& builder, const Op& op, TensorRef* out) {
  TL_ASSIGN_OR_RETURN(Plan if_true, SubPlan(builder, op, kIfTrue));
  TL_ASSIGN_OR_RETURN(Plan if_false, SubPlan(builder, op, kIfFalse));
  const size_t bytes = std::max(if_true.workspace_bytes(), if_false.workspace_bytes());
  return AddStep(builder, op, std::make_unique<IfStep>(std::move(if_true), std::move(if_false)),
                 bytes, out);
}

// A body whose first outputs are its first inputs on the next trip. A small carry goes back and
// forth between the step's output and a spare buffer.
class LoopBody {
 public:
  static absl::StatusOr<LoopBody> Make(PlanBuilder& builder, const Op& op, int attr) {
    LoopBody body;
    std::vector<int> replaces(op.attr(attr).as_function().outputs().size(), -1);
    for (const Tensor* carry : LoopOperands(op).carries) {
      const size_t bytes = carry->view().bytes();
      if (bytes >= kInPlaceBytes)
        replaces[body.carry_bytes_.size()] = static_cast<int>(body.carry_bytes_.size());
      body.carry_bytes_.push_back(bytes);
    }
    TL_ASSIGN_OR_RETURN(body.plan_, SubPlan(builder, op, attr, replaces));
    return body;
  }

  const Plan& plan() const { return plan_; }
  size_t num_carries() const { return carry_bytes_.size(); }

  size_t scratch_bytes() const {
    size_t total = Aligned(plan_.workspace_bytes());
    for (const size_t bytes : carry_bytes_) total += bytes < kInPlaceBytes ? Aligned(bytes) : 0;
    return total;
  }

  // Gives the plan's buffers, which start as the step's operands.
  void** Start(void* const* operands, char* scratch) const {
    void** inputs = Plan::Buffers(scratch);
    void** outputs = inputs + plan_.num_inputs();
    std::copy_n(operands, plan_.num_inputs() + plan_.num_outputs(), inputs);
    char* spare = scratch + Aligned(plan_.workspace_bytes());
    for (size_t i = 0; i < num_carries(); ++i) {
      const size_t bytes = carry_bytes_[i];
      void* first =
          bytes < kInPlaceBytes ? std::exchange(spare, spare + Aligned(bytes)) : outputs[i];
      if (bytes > 0) std::memcpy(first, inputs[i], bytes);
      inputs[i] = first;
    }
    return inputs;
  }

  absl::Status Trip(char* scratch, const Frame& frame) const {
    TL_RETURN_IF_ERROR(frame.cancellation.Check());
    TL_RETURN_IF_ERROR(plan_.Run(scratch, frame));
    void** inputs = Plan::Buffers(scratch);
    for (size_t i = 0; i < num_carries(); ++i) std::swap(inputs[i], inputs[plan_.num_inputs() + i]);
    return absl::OkStatus();
  }

  void Finish(void* const* operands, char* scratch) const {
    for (size_t i = 0; i < num_carries(); ++i) {
      void* output = operands[plan_.num_inputs() + i];
      const void* last = Plan::Buffers(scratch)[i];
      if (last != output && carry_bytes_[i] > 0) std::memcpy(output, last, carry_bytes_[i]);
    }
  }

 private:
  Plan plan_;
  std::vector<size_t> carry_bytes_;
};

// The trips of a loop, which may be millions, are profiled only if it holds a range.
Frame ForTrips(const Frame& frame, bool has_ranges) {
  return {frame.context, frame.threads, frame.cancellation, has_ranges ? frame.profile : nullptr};
}

// Once specialised, a While's condition is its last carry.
class WhileStep final : public Step {
 public:
  WhileStep(LoopBody body, bool has_ranges)
      : Step("While"), body_(std::move(body)), has_ranges_(has_ranges) {}

  absl::Status Run(void* const* operands, char* scratch, const Frame& outer) const override {
    const Frame frame = ForTrips(outer, has_ranges_);
    void* const* goes_on = body_.Start(operands, scratch) + body_.num_carries() - 1;
    while (*static_cast<const bool*>(*goes_on)) TL_RETURN_IF_ERROR(body_.Trip(scratch, frame));
    body_.Finish(operands, scratch);
    return absl::OkStatus();
  }

 private:
  LoopBody body_;
  bool has_ranges_;
};

absl::Status AddWhile(PlanBuilder& builder, const Op& op, TensorRef* out) {
  const Function& condition = op.attr(kWhileCondition).as_function();
  const size_t num_carries = LoopOperands(op).carries.size();
  if (num_carries == 0 || condition.outputs()[0] != condition.inputs()[num_carries - 1]) {
    return Blame(op, InvalidArgument("in a plan, the condition must be the last carry"));
  }
  TL_ASSIGN_OR_RETURN(LoopBody body, LoopBody::Make(builder, op, kWhileBody));
  const size_t bytes = body.scratch_bytes();
  return AddStep(builder, op, std::make_unique<WhileStep>(std::move(body), IsStateful(op)), bytes,
                 out);
}

class ScanStep final : public Step {
 public:
  ScanStep(LoopBody body, const Op& op)
      : Step("Scan"), body_(std::move(body)), length_(ScanLength(op)), has_ranges_(IsStateful(op)) {
    const Function& function = op.attr(kScanBody).as_function();
    const auto add = [&](size_t buffer, const Tensor& slice) {
      const auto bytes = static_cast<int64_t>(slice.view().bytes());
      const bool reverse = op.attr(kScanReverse).as_bool();
      stacks_.push_back({buffer, reverse ? (length_ - 1) * bytes : 0, reverse ? -bytes : bytes});
    };
    const size_t first = body_.num_carries();
    for (size_t i = first; i < first + LoopOperands(op).xs.size(); ++i)
      add(i, *function.inputs()[i]);
    for (size_t i = first; i < function.outputs().size(); ++i)
      add(op.inputs.size() + i, *function.outputs()[i]);
  }

  absl::Status Run(void* const* operands, char* scratch, const Frame& outer) const override {
    const Frame frame = ForTrips(outer, has_ranges_);
    void** buffers = body_.Start(operands, scratch);
    for (int64_t trip = 0; trip < length_; ++trip) {
      for (const auto& [buffer, start, step] : stacks_) {
        buffers[buffer] = static_cast<char*>(operands[buffer]) + start + trip * step;
      }
      TL_RETURN_IF_ERROR(body_.Trip(scratch, frame));
    }
    body_.Finish(operands, scratch);
    return absl::OkStatus();
  }

 private:
  struct Stack {
    size_t buffer;
    int64_t start;
    int64_t step;
  };

  LoopBody body_;
  int64_t length_;
  bool has_ranges_;
  std::vector<Stack> stacks_;
};

absl::Status AddScan(PlanBuilder& builder, const Op& op, TensorRef* out) {
  TL_ASSIGN_OR_RETURN(LoopBody body, LoopBody::Make(builder, op, kScanBody));
  const size_t bytes = body.scratch_bytes();
  return AddStep(builder, op, std::make_unique<ScanStep>(std::move(body), op), bytes, out);
}

// The stacks of a While's gradient are sized at run time, so its loops are sent to an eager
// context.
class LoopVjpStep final : public Step {
 public:
  LoopVjpStep(const Op& op, const Backend& backend)
      : Step("LoopVjp"), attrs_(op.attrs.begin(), op.attrs.end()), backend_(backend) {
    for (const Tensor* input : op.inputs) types_.push_back(input->type());
  }

  absl::Status Run(void* const* operands, char*, const Frame& frame) const override {
    const auto context = MakeRef<EagerContext>(frame.context, backend_);
    TensorRefs inputs;
    for (const TensorType& type : types_) {
      TL_ASSIGN_OR_RETURN(inputs.emplace_back(),
                          Dense::Over(*context, *operands++, type.dtype, type.shape.dims, nullptr));
    }
    TL_ASSIGN_OR_RETURN(const TensorRefs results,
                        Send(*context, {kOp<"LoopVjp">, Borrow(inputs), attrs_}));
    for (const TensorRef& result : results)
      TL_RETURN_IF_ERROR(CopyElements(result->view(), *operands++));
    return absl::OkStatus();
  }

 private:
  std::vector<Attr> attrs_;
  std::vector<TensorType> types_;
  const Backend& backend_;
};

absl::Status AddLoopVjp(PlanBuilder& builder, const Op& op, TensorRef* out) {
  return AddStep(builder, op, std::make_unique<LoopVjpStep>(op, builder.backend()), 0, out);
}

class RangeStep final : public Step {
 public:
  explicit RangeStep(Attr name) : Step(""), range_(std::move(name)) {}

  absl::Status Run(void* const*, char*, const Frame& frame) const override {
    if (range_.kind() == AttrKind::kString) {
      frame.profile->BeginRange(range_.as_string());
    } else {
      frame.profile->EndRange();
    }
    return absl::OkStatus();
  }

 private:
  Attr range_;
};

absl::Status AddRangeMark(PlanBuilder& builder, const Op& op, TensorRef* out) {
  return builder.AddStep(std::make_unique<RangeStep>(op.attr(0)), {}, {}, {}, out);
}

const DefinePlanHandler kControlStepsHandlers[] = {
    {"If", AddIf},           {"While", AddWhile},          {"Scan", AddScan},
    {"LoopVjp", AddLoopVjp}, {"ScopeEnter", AddRangeMark}, {"ScopeExit", AddRangeMark},
};

}  // namespace
}  // namespace tapeline
