#include "tracing/recorder.h"

#include <algorithm>
#include <limits>

#include "core/registry.h"
#include "ops/dispatch.h"
#include "ops/expansion.h"

namespace tapeline {
namespace {

const DefineOps kOps{{
    .signature = "CheckBranch(condition, taken: bool) -> ()",
    .doc = "Fails unless the condition has the truth value that it had when it was recorded.",
    .traits = kCanFail | kInternal,
    .infer = [](const Op&, Types&) { return absl::OkStatus(); },
    .decompose =
        [](Expansion& e) {
          const Expr pass = e.Scalar(0, DType::kFloat32);
          const Expr fail = e.Scalar(std::numeric_limits<double>::quiet_NaN(), DType::kFloat32);
          const bool taken = e.attr(0).as_bool();
          const Expr truth = Cast(e.input(0), DType::kBool);
          Call<"CheckNumerics">(Select(truth, taken ? pass : fail, taken ? fail : pass),
                                "the call takes another branch");
        },
}};

// Whether the op fails for every call with these types, so that a trace may rely on it.
bool FailsByType(const Op& op) {
  Types types;
  return !InferTypes(op, types).ok();
}

}  // namespace

Recorder* Recorder::Under(Context& context) {
  for (Context* link = &context; link; link = link->parent()) {
    auto* recorder = link->kind() == kWrapper ? dynamic_cast<Recorder*>(link) : nullptr;
    if (recorder && !recorder->closed_) return recorder;
  }
  return nullptr;
}

absl::Status Recorder::Execute(const Op& op, TensorRef* out) {
  // Out of reach until the op is in the trace, so that an exception drops the recording.
  Ref<Tracer> tracer = std::move(tracer_);
  const absl::Status status = parent()->Execute(op, out);
  if (!tracer || !break_reason_.empty()) return status;
  // The host may catch a failure, and what it does then is no guide to calls that do not fail.
  if (status.ok() || FailsByType(op)) tracer_ = std::move(tracer);
  if (status.ok()) Record(op, out);
  return status;
}

void Recorder::Record(const Op& op, const TensorRef* results) {
  Ref<Tracer> tracer = std::move(tracer_);
  if (!CanStillFallBack(op)) {
    Survives(Unimplemented(
        "a host call with results cannot be undone, so it cannot share a trace with a branch on a "
        "tensor's value, or come before the end of a scope."));
    return;
  }
  const auto varies = [&](const Attr& attr) {
    return attr.kind() == AttrKind::kTensor && !attr.is_list() &&
           symbols_.contains(attr.as_tensor().id());
  };
  if (std::ranges::any_of(op.attrs, varies)) {
    Survives(Blame(op, Unimplemented("an attribute is a tensor that differs from call to call")));
    return;
  }
  const TensorPointers inputs = Symbols(op.inputs);
  Op recorded = op;
  recorded.inputs = inputs;
  TensorRefs symbols(NumOutputs(op));
  if (!Survives(tracer->Execute(recorded, symbols.data()))) return;
  for (size_t i = 0; i < symbols.size(); ++i) {
    // The host can read the real result's shape, and no key or guard would cover it.
    if (!symbols[i]->is_static()) {
      Survives(Blame(op, Unimplemented("the shape of the result depends on a tensor's values")));
      return;
    }
    symbols_[results[i]->id()] = std::move(symbols[i]);
  }
  tracer_ = std::move(tracer);
}

bool Recorder::CanStillFallBack(const Op& op) {
  // A scope with neither a name nor an unwinding function leaves its exit to the host.
  if (op.def == kOp<"ScopeEnter"> && op.attr(0).is_none() && op.attr(1).is_none()) {
    ++open_host_scopes_;
  }
  if (op.def == kOp<"ScopeExit"> && !op.attr(0).as_bool() && open_host_scopes_ > 0) {
    --open_host_scopes_;
  }
  has_lasting_effect_ |= CannotBeUndone(op);
  return !has_lasting_effect_ || (path_.empty() && open_host_scopes_ == 0);
}

TensorPointers Recorder::Symbols(TensorSpan tensors) const {
  TensorPointers symbols;
  for (Tensor* tensor : tensors) {
    const auto found = symbols_.find(tensor->id());
    symbols.push_back(found == symbols_.end() ? tensor : found->second.get());
  }
  return symbols;
}

bool Recorder::Survives(const absl::Status& status) {
  // A lack of memory passes, so the key may be recorded again.
  if (absl::IsResourceExhausted(status)) {
    tracer_ = nullptr;
  } else if (!status.ok()) {
    Break(status.message()).IgnoreError();
  }
  return status.ok();
}

void Recorder::AddInput(const Tensor& tensor) {
  if (!tracer_) return;
  absl::StatusOr<TensorRef> symbol = tracer_->AddParameterLike(tensor);
  if (Survives(symbol.status()) && !symbols_.emplace(tensor.id(), *std::move(symbol)).second) {
    Survives(Unimplemented("it keeps one of its own results in state that outlives the call"));
  }
}

void Recorder::AddBranch(Tensor& condition, bool taken) {
  // A tensor that the trace has not met is a constant.
  if (!tracer_ || !symbols_.contains(condition.id())) return;
  Tensor* const inputs[] = {&condition};
  const Attr attrs[] = {taken};
  path_.push_back(taken);
  Record({kOp<"CheckBranch">, inputs, attrs}, nullptr);
}

absl::Status Recorder::Break(absl::string_view reason) {
  if (break_reason_.empty())
    break_reason_ = reason.empty() ? "no reason given" : std::string(reason);
  tracer_ = nullptr;
  return status();
}

absl::Status Recorder::status() const {
  if (!strict_ || break_reason_.empty()) return absl::OkStatus();
  return FailedPrecondition("fullgraph is set, but the call cannot be compiled: ", break_reason_);
}

FunctionRef Recorder::Finalize(TensorSpan outputs) {
  if (!tracer_) return nullptr;
  absl::StatusOr<FunctionRef> function = tracer_->Finalize(Symbols(outputs));
  return Survives(function.status()) ? *std::move(function) : nullptr;
}

void Recorder::Close() {
  closed_ = true;
  tracer_ = nullptr;
  symbols_.clear();
}

absl::StatusOr<bool> Branch(Context& context, Tensor& condition) {
  TL_ASSIGN_OR_RETURN(const TensorRef value, ValueOf(context, condition));
  if (!value->is_dense()) {
    return FailedPrecondition("a symbol in a trace has no truth value: use cond or where");
  }
  if (value->size() != 1) {
    return InvalidArgument("only a tensor of one element has a truth value, not ", ToString(*value),
                           ": use any or all");
  }
  const bool taken = LoadAsDouble(value->dtype(), value->view().data) != 0;
  if (Recorder* recorder = Recorder::Under(context)) recorder->AddBranch(*value, taken);
  return taken;
}

}  // namespace tapeline
