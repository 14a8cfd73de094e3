// Specialising control flow.
#include <algorithm>

#include "ops/control_flow.h"
#include "ops/expansion.h"
#include "ops/replay.h"
#include "ops/specializer.h"

namespace tapeline {
namespace {

// The distinct variables among `operands` that the functions do more than read.
TensorPointers Written(TensorSpan operands, std::initializer_list<const Function*> functions) {
  TensorPointers written;
  for (const Function* function : functions) {
    for (const Node& node : function->nodes()) {
      if (node.def == kOp<"ReadVariable">) continue;
      for (const Tensor* input : node.inputs) {
        if (!input->is_variable()) continue;
        const TensorSpan inputs = function->inputs();
        const size_t index = std::ranges::find(inputs, input) - inputs.begin();
        if (index < operands.size() && std::ranges::count(written, operands[index]) == 0) {
          written.push_back(operands[index]);
        }
      }
    }
  }
  return written;
}

}  // namespace

TensorRefs Specializer::ValuesOf(TensorSpan variables) {
  TensorRefs values;
  for (const Tensor* variable : variables) values.push_back(variables_[variable->id()].value);
  return values;
}

void Specializer::Assign(TensorSpan variables, TensorSpan values) {
  for (size_t i = 0; i < variables.size(); ++i)
    variables_[variables[i]->id()] = {Share(values[i]), true};
}

// The body captures what it uses of the outer values.
absl::StatusOr<FunctionRef> Specializer::TraceBody(
    const std::string& name, TensorSpan examples,
    absl::FunctionRef<absl::StatusOr<TensorRefs>(Specializer&, TensorSpan)> body) {
  const auto trace = [&](Context& tracer, TensorSpan parameters) -> absl::StatusOr<TensorRefs> {
    const auto inner = MakeRef<Specializer>(tracer, options_);
    inner->variables_ = variables_;
    TL_ASSIGN_OR_RETURN(TensorRefs outputs, body(*inner, parameters));
    for (TensorRef& output : outputs) {
      TL_ASSIGN_OR_RETURN(output, inner->Inlined(*output));
    }
    return outputs;
  };
  return TraceFunction(this, nullptr, name, examples, trace);
}

// The first results are the values of `written`, and the next `count` are the op's own.
void Specializer::TakeResults(TensorSpan written, TensorRefs results, size_t count,
                              TensorRef* out) {
  Assign(written, Borrow(results));
  std::copy_n(results.begin() + written.size(), count, out);
}

absl::Status Specializer::EmitIf(const Op& op, TensorRef* out) {
  const TensorSpan operands = op.inputs.subspan(1);
  const Function* branches[] = {&op.attr(kIfTrue).as_function(), &op.attr(kIfFalse).as_function()};
  if (op.input(0).is_dense()) {
    const Function& taken = *branches[*op.input(0).view().as<bool>() ? 0 : 1];
    return Expand(*this, {kOp<"Call">, operands, {Share(&taken), false}}, out);
  }
  const TensorPointers written = Written(operands, {branches[0], branches[1]});
  FunctionRef traced[2];
  for (int i = 0; i < 2; ++i) {
    const auto branch = [&](Specializer& inner, TensorSpan) -> absl::StatusOr<TensorRefs> {
      TL_ASSIGN_OR_RETURN(const TensorRefs outputs, Replay(inner, *branches[i], operands));
      return Joined<TensorRefs>(inner.ValuesOf(written), outputs);
    };
    TL_ASSIGN_OR_RETURN(traced[i], TraceBody(branches[i]->name(), {}, branch));
  }
  TL_ASSIGN_OR_RETURN(TensorRefs results,
                      SendIf(*parent(), op.input(0), *traced[0], *traced[1], {}));
  TakeResults(written, std::move(results), NumOutputs(op), out);
  return absl::OkStatus();
}

absl::Status Specializer::EmitWhile(const Op& op, TensorRef* out) {
  const Function& condition = op.attr(kWhileCondition).as_function();
  const Function& body = op.attr(kWhileBody).as_function();
  const LoopOperands operands(op);
  const TensorPointers written = Written(op.inputs, {&condition, &body});
  // The condition may write variables too, so it moves to the end of the body, and before the loop.
  // Its result is the last carry.
  const auto test = [&](Specializer& inner,
                        absl::Span<const TensorRef> carries) -> absl::StatusOr<TensorRefs> {
    TL_ASSIGN_OR_RETURN(
        const TensorRefs goes_on,
        Replay(inner, condition, Joined<TensorPointers>(Borrow(carries), operands.invariants)));
    return Joined<TensorRefs>(inner.ValuesOf(written), carries, goes_on);
  };
  const auto step = [&](Specializer& inner, TensorSpan state) -> absl::StatusOr<TensorRefs> {
    inner.Assign(written, state);
    const TensorSpan carries = state.subspan(written.size(), operands.carries.size());
    TL_ASSIGN_OR_RETURN(const TensorRefs next,
                        Replay(inner, body, Joined<TensorPointers>(carries, operands.invariants)));
    return test(inner, next);
  };
  const auto last = [](Specializer&, TensorSpan state) { return TensorRefs{Share(state.back())}; };
  TL_ASSIGN_OR_RETURN(const TensorRefs initial, test(*this, ShareAll(operands.carries)));
  const TensorPointers state = Borrow(initial);
  TL_ASSIGN_OR_RETURN(const FunctionRef new_condition, TraceBody(condition.name(), state, last));
  TL_ASSIGN_OR_RETURN(const FunctionRef new_body, TraceBody(body.name(), state, step));
  TL_ASSIGN_OR_RETURN(TensorRefs results, SendWhile(*parent(), *new_condition, *new_body, state));
  TakeResults(written, std::move(results), NumOutputs(op), out);
  return absl::OkStatus();
}

absl::Status Specializer::EmitScan(const Op& op, TensorRef* out) {
  const Function& body = op.attr(kScanBody).as_function();
  const LoopOperands operands(op);
  const TensorPointers written = Written(op.inputs, {&body});
  const auto initial = Joined<TensorRefs>(ValuesOf(written), ShareAll(operands.carries));
  const TensorRefs examples = ScanExamples(Borrow(initial), operands.xs);
  const auto step = [&](Specializer& inner, TensorSpan state) -> absl::StatusOr<TensorRefs> {
    inner.Assign(written, state);
    TL_ASSIGN_OR_RETURN(
        const TensorRefs outputs,
        Replay(inner, body,
               Joined<TensorPointers>(state.subspan(written.size()), operands.invariants)));
    return Joined<TensorRefs>(inner.ValuesOf(written), outputs);
  };
  TL_ASSIGN_OR_RETURN(const FunctionRef new_body, TraceBody(body.name(), Borrow(examples), step));
  TL_ASSIGN_OR_RETURN(TensorRefs results,
                      SendScan(*parent(), *new_body, Borrow(initial), operands.xs, ScanLength(op),
                               op.attr(kScanReverse).as_bool()));
  TakeResults(written, std::move(results), NumOutputs(op), out);
  return absl::OkStatus();
}

}  // namespace tapeline
