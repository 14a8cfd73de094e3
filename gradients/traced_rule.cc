#include "gradients/traced_rule.h"

#include "gradients/tape.h"
#include "ops/replay.h"
#include "ops/rewrite.h"

namespace tapeline {
namespace {

struct TracedRule final : CustomRule {
  explicit TracedRule(FunctionRef function) : function(std::move(function)) {}

  const Function* traced() const override { return function.get(); }

  absl::Status Apply(const Forward& f, const Exprs& output_grads,
                     Exprs& input_grads) const override {
    Builder& builder = f.builder();
    TensorRefs arguments;
    for (size_t i = 0; i < f.num_inputs(); ++i) arguments.push_back(Share(f.input(i).get()));
    for (size_t i = 0; i < f.num_outputs(); ++i) arguments.push_back(Share(f.output(i).get()));
    for (size_t i = 0; i < f.num_outputs(); ++i) {
      arguments.push_back(output_grads[i] ? Share(output_grads[i].get())
                                          : f.ZerosLikeOutput(i).Take());
    }
    TL_RETURN_IF_ERROR(builder.status());
    TL_ASSIGN_OR_RETURN(const TensorRefs operands,
                        BindArguments(builder.context(), *function, Borrow(arguments)));
    TL_RETURN_IF_ERROR(function->CheckInputs(Borrow(operands)));
    TL_ASSIGN_OR_RETURN(const TensorRefs grads,
                        Replay(builder.context(), *function, Borrow(operands)));
    if (grads.size() != f.num_inputs()) {
      return InvalidArgument("the rule gives ", grads.size(), " gradients, not ", f.num_inputs());
    }
    for (size_t i = 0; i < grads.size(); ++i) {
      if (f.needs(i) && IsFloat(grads[i]->dtype())) input_grads[i] = Expr(builder, grads[i]);
    }
    return absl::OkStatus();
  }

  FunctionRef function;
};

// `parameters` are those of the rule's function.
absl::StatusOr<TensorRefs> ApplyRule(Context& tracer, Op op, TensorSpan parameters) {
  const size_t count = NumOutputs(op);
  op.inputs = parameters.first(op.inputs.size() - count);
  const TensorSpan values = parameters.subspan(op.inputs.size(), count);
  const auto tape = MakeRef<Tape>(tracer);
  TensorPointers sources, targets, seeds;
  for (Tensor* input : op.inputs) {
    if (IsFloat(input->dtype())) TL_RETURN_IF_ERROR(tape->Watch(*sources.emplace_back(input)));
  }
  for (size_t i = 0; i < count; ++i) {
    if (!IsFloat(values[i]->dtype())) continue;
    targets.push_back(values[i]);
    seeds.push_back(parameters.last(count)[i]);
  }
  TL_RETURN_IF_ERROR(
      tape->Record(op, values, {.custom = Share(&op.attr(0).as_opaque<CustomRule>())}));
  TensorRefs found(sources.size());
  TL_RETURN_IF_ERROR(tape->Gradient(targets, seeds, sources, found.data()));
  Builder builder(tracer);
  TensorRefs grads;
  const TensorRef* next = found.data();
  for (const Tensor* input : op.inputs) {
    const TensorRef grad = IsFloat(input->dtype()) ? *next++ : nullptr;
    grads.push_back(grad ? grad : builder.IntScalar(0, DType::kInt64).Take());
  }
  TL_RETURN_IF_ERROR(builder.status());
  return grads;
}

}  // namespace

absl::StatusOr<FunctionRef> RuleAsFunction(const Op& op) {
  if (const Function* traced = op.attr(0).as_opaque<CustomRule>().traced()) return Share(traced);
  const auto examples = Joined<TensorPointers>(op.inputs, op.inputs.last(NumOutputs(op)));
  return TraceFunction(
      nullptr, nullptr, "rule", examples,
      [&](Context& tracer, TensorSpan parameters) { return ApplyRule(tracer, op, parameters); });
}

Attr RuleFromFunction(FunctionRef function) {
  return Attr::Opaque(MakeRef<TracedRule>(std::move(function)));
}

}  // namespace tapeline
