// A function called under a tape runs as a compiled forward function, and a compiled backward one.
#include "gradients/split.h"
#include "gradients/tape.h"
#include "ops/control_flow.h"
#include "ops/expansion.h"
#include "ops/replay.h"

namespace tapeline {
namespace {

class CallRule final : public CustomRule {
 public:
  // `values` are the forward function's inputs and then its outputs.
  CallRule(Ref<Split> split, TensorSpan values) : split_(std::move(split)), saved_(values.size()) {
    for (const int position : split_->whole().saved) saved_[position] = Share(values[position]);
  }

  Reads reads() const override { return kReadsNothing; }

  absl::Status Apply(const Forward& f, const Exprs& output_grads,
                     Exprs& input_grads) const override {
    Mask given;
    Mask wanted;
    for (const Expr& grad : output_grads) given.push_back(static_cast<bool>(grad));
    for (size_t i = 0; i < f.num_inputs(); ++i) wanted.push_back(f.needs(i));
    TL_ASSIGN_OR_RETURN(const Ref<const Pullback> pullback, split_->Partial(given, wanted));
    Builder& builder = f.builder();
    TensorRefs arguments;
    for (const int position : pullback->saved) arguments.push_back(saved_[position]);
    for (const int target : pullback->targets) {
      arguments.push_back(given[target] ? Share(output_grads[target].get())
                                        : f.ZerosLikeOutput(target).Take());
    }
    TL_RETURN_IF_ERROR(builder.status());
    TensorRefs grads(pullback->sources.size());
    TL_RETURN_IF_ERROR(
        CallFunction(builder.context(), *pullback->function, Borrow(arguments), grads.data()));
    for (size_t i = 0; i < grads.size(); ++i)
      input_grads[pullback->sources[i]] = Expr(builder, grads[i]);
    return absl::OkStatus();
  }

 private:
  Ref<Split> split_;
  TensorRefs saved_;
};

absl::Status RecordCall(Tape& tape, const Op& op, TensorRef* out) {
  const Function& function = op.attr(0).as_function();
  TL_RETURN_IF_ERROR(function.CheckInputs(op.inputs));
  const bool has_hooks = TrainingSourceOf(function) != nullptr;
  const bool is_compiled = tape.root().kind() == Context::kEager && function.backend();
  // The split is made by the standard rules. Where it cannot be used or made, the ops are recorded
  // one by one, and fail only if a gradient is asked of the one at fault.
  const auto record_ops = [&] {
    if (op.attr(1).as_bool() && is_compiled)
      return absl::AbortedError("the call cannot be differentiated as a whole");
    return Expand(tape, op, out);
  };
  if (tape.registry() || (!is_compiled && !has_hooks)) return record_ops();
  Mask watched;
  for (const Tensor* input : op.inputs) watched.push_back(tape.Tracks(*input));
  const absl::StatusOr<Ref<Split>> split = Split::Of(function, watched, {});
  if (!split.ok()) return has_hooks ? split.status() : record_ops();

  const Function& forward = (*split)->forward();
  const auto operands = Joined<TensorPointers>(op.inputs, Borrow(forward.captures()));
  const Attr attrs[] = {Share(&forward), op.attr(1)};
  TL_ASSIGN_OR_RETURN(const TensorRefs results,
                      Send(*tape.parent(), {op.def, operands, attrs, op.info, false, op.profile}));
  const TensorPointers outputs = Borrow(results);
  const size_t count = function.outputs().size();
  std::copy_n(results.begin(), count, out);
  return tape.Record(
      op, TensorSpan(outputs).first(count),
      {.custom = MakeRef<CallRule>(*split, Joined<TensorPointers>(op.inputs, outputs))});
}

const DefineTapeHandler kCall("Call", RecordCall);

const DefineNotDifferentiable kMarks{"ScopeEnter", "ScopeExit"};

}  // namespace
}  // namespace tapeline
