// Gradients that run their op's functions again: those of If, While, Checkpoint and Vjp.
//
// A variable is recorded by its value from before the op, and the second run works on a copy of it.
#include <functional>

#include "gradients/deferred.h"
#include "gradients/journal.h"
#include "ops/control_flow.h"
#include "ops/dispatch.h"
#include "ops/expansion.h"
#include "ops/replay.h"
#include "ops/rewrite.h"

namespace tapeline {
namespace {

// Sends the gradient of the forward op.
using SendGradient = std::function<Exprs(const Forward& f, VjpCall& vjp)>;

class RecomputingRule final : public CustomRule {
 public:
  RecomputingRule(Ref<const GradientRegistry> registry, TensorRef journal, SendGradient send)
      : registry_(std::move(registry)), journal_(std::move(journal)), send_(std::move(send)) {}

  Reads reads() const override { return kReadsInputs; }

  absl::Status Apply(const Forward& f, const Exprs& output_grads,
                     Exprs& input_grads) const override {
    TL_ASSIGN_OR_RETURN(const Ref<Journaling> again,
                        Journaling::Reading(f.builder().context(), journal_.get()));
    Builder builder(*again);
    VjpCall vjp(builder, f, f.op().def == kOp<"If"> ? 1 : 0, output_grads, registry_);
    vjp.Scatter(f, send_(f, vjp), input_grads);
    return builder.status();
  }

 private:
  Ref<const GradientRegistry> registry_;
  TensorRef journal_;
  SendGradient send_;
};

// Records `op`, and runs it as `run` does.
absl::Status RunAndRecord(Tape& tape, const Op& op, TensorRef* out,
                          absl::FunctionRef<absl::Status(Context&)> run, SendGradient send) {
  TensorRefs values;
  for (Tensor* operand : op.inputs) {
    TL_ASSIGN_OR_RETURN(values.emplace_back(), ValueOf(tape, *operand));
  }
  TL_ASSIGN_OR_RETURN(const Ref<Journaling> first, Journaling::Writing(*tape.parent(), op));
  TL_RETURN_IF_ERROR(run(*first));
  const TensorPointers inputs = Borrow(values);
  return tape.Record(
      {op.def, inputs, op.attrs, op.info}, Borrow({out, NumOutputs(op)}),
      {.custom = MakeRef<RecomputingRule>(tape.registry(), first->journal(), std::move(send))});
}

absl::Status RunAndRecord(Tape& tape, const Op& op, TensorRef* out, SendGradient send) {
  return RunAndRecord(
      tape, op, out, [&](Context& context) { return context.Execute(op, out); }, std::move(send));
}

// Turns a failure into the builder's.
FunctionRef OrFail(const Forward& f, absl::StatusOr<FunctionRef> function) {
  f.builder().Fail(function.status());
  return std::move(function).value_or(nullptr);
}

absl::Status RecordCheckpoint(Tape& tape, const Op& op, TensorRef* out) {
  return RunAndRecord(tape, op, out, [](const Forward& f, VjpCall& vjp) {
    for (Expr& input : vjp.inputs) {
      if (IsFloat(input.dtype())) input = Call<"Afresh">(input);
    }
    return vjp.Send(*kOp<"Vjp">, f.attr(0).as_function());
  });
}

absl::Status RecordIf(Tape& tape, const Op& op, TensorRef* out) {
  return RunAndRecord(tape, op, out, [](const Forward& f, VjpCall& vjp) {
    const FunctionRef if_true = OrFail(f, vjp.AsFunction(f.attr(kIfTrue).as_function()));
    const FunctionRef if_false = OrFail(f, vjp.AsFunction(f.attr(kIfFalse).as_function()));
    if (!f.builder().ok()) return Exprs();
    return CallAll<"If">(vjp.builder, f.input(0), vjp.inputs, vjp.seeds, if_true, if_false);
  });
}

absl::Status RecordVjp(Tape& tape, const Op& op, TensorRef* out) {
  if (CanExpand(op)) return Expand(tape, op, out);
  return RunAndRecord(tape, op, out, [](const Forward& f, VjpCall& vjp) {
    const FunctionRef inner = OrFail(f, TraceOneOp(*kOp<"Vjp">, f));
    return inner ? vjp.Send(*f.op().def, *inner) : Exprs();
  });
}

// The loop again, as a function of its operands and then its number of trips.
absl::StatusOr<FunctionRef> AsScan(const Op& loop, Tensor& trips) {
  const Function& condition = loop.attr(kWhileCondition).as_function();
  const Function& body = loop.attr(kWhileBody).as_function();
  const auto examples = Joined<TensorPointers>(body.inputs(), TensorSpan{&trips});
  const auto trip = [&](Context& tracer, TensorSpan parameters) -> absl::StatusOr<TensorRefs> {
    parameters.remove_suffix(1);
    if (condition.is_stateful()) TL_RETURN_IF_ERROR(Replay(tracer, condition, parameters).status());
    return Replay(tracer, body, parameters);
  };
  TL_ASSIGN_OR_RETURN(const FunctionRef step,
                      TraceFunction(nullptr, nullptr, body.name(), examples, trip));
  return TraceFunction(
      nullptr, nullptr, body.name(), examples, [&](Context& tracer, TensorSpan parameters) {
        return Send(tracer,
                    {kOp<"Scan">, parameters, {step, loop.attr(kWhileCarries), 0, -1, false}});
      });
}

// The loop counts its trips in a new first carry.
absl::Status RecordWhile(Tape& tape, const Op& op, TensorRef* out) {
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  Builder builder(*tape.parent());
  const Expr zero = builder.IntScalar(0, DType::kInt64);
  TL_RETURN_IF_ERROR(builder.status());
  std::vector<Attr> attrs(op.attrs.begin(), op.attrs.end());
  for (const int attr : {kWhileCondition, kWhileBody}) {
    const Function& function = op.attr(attr).as_function();
    const auto counting = [&](Context& tracer,
                              TensorSpan parameters) -> absl::StatusOr<TensorRefs> {
      TL_ASSIGN_OR_RETURN(TensorRefs outputs, Replay(tracer, function, parameters.subspan(1)));
      Builder inner(tracer);
      if (attr == kWhileBody)
        outputs.insert(outputs.begin(), (inner.Borrow(parameters[0]) + 1).Take());
      TL_RETURN_IF_ERROR(inner.status());
      return outputs;
    };
    TL_ASSIGN_OR_RETURN(
        attrs[attr],
        TraceFunction(nullptr, nullptr, function.name(),
                      Joined<TensorPointers>(TensorSpan{zero.get()}, function.inputs()), counting));
  }
  attrs[kWhileCarries] = types.size() + 1;
  const auto operands = Joined<TensorPointers>(TensorSpan{zero.get()}, op.inputs);
  const auto trips = std::make_shared<TensorRef>();
  const auto run = [&](Context& context) -> absl::Status {
    TL_ASSIGN_OR_RETURN(const TensorRefs results,
                        Send(context, {op.def, operands, attrs, op.info, false, op.profile}));
    *trips = results[0];
    std::copy_n(results.begin() + 1, types.size(), out);
    return absl::OkStatus();
  };
  return RunAndRecord(tape, op, out, run, [trips](const Forward& f, VjpCall& vjp) {
    const FunctionRef scan = OrFail(f, AsScan(f.op(), **trips));
    vjp.inputs.push_back(vjp.builder.Borrow(trips->get()));
    return scan ? vjp.Send(*kOp<"LoopVjp">, *scan) : Exprs();
  });
}

const DefineTapeHandler kRecomputedHandlers[] = {
    {"Checkpoint", RecordCheckpoint}, {"If", RecordIf}, {"While", RecordWhile}, {"Vjp", RecordVjp},
    {"LoopVjp", RecordVjp},
};

}  // namespace
}  // namespace tapeline
