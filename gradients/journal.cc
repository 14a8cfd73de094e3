#include "gradients/journal.h"

#include <algorithm>

#include "gradients/live_forward.h"
#include "ops/control_flow.h"
#include "ops/replay.h"
#include "ops/rewrite.h"

namespace tapeline {
namespace {

bool IsJournaled(const Op& op) { return op.def->Has(kExternal) && NumOutputs(op) > 0; }

// The rule of a plugin's external op, such as a collective, for results that come from a journal.
class RuleOfOp final : public CustomRule {
 public:
  explicit RuleOfOp(const Op& op) : def_(op.def), attrs_(op.attrs.begin(), op.attrs.end()) {}

  absl::Status Apply(const Forward& f, const Exprs& output_grads,
                     Exprs& input_grads) const override {
    TensorPointers inputs;
    TensorPointers outputs;
    for (size_t i = 0; i < f.num_inputs(); ++i) inputs.push_back(f.input(i).get());
    for (size_t i = 0; i < f.num_outputs(); ++i) outputs.push_back(f.output(i).get());
    const Op op{def_, inputs, attrs_};
    return StandardRule(*def_)->custom->Apply(LiveForward(f.builder(), op, outputs).get(),
                                              output_grads, input_grads);
  }

 private:
  const OpDef* def_;
  std::vector<Attr> attrs_;
};

bool HoldsJournaled(const Op& op) {
  return CannotBeUndone(op) && std::ranges::any_of(op.attrs, [](const Attr& attr) {
           return attr.kind() == AttrKind::kFunction && !attr.is_list() &&
                  std::ranges::any_of(attr.as_function().nodes(), [](const Node& node) {
                    return IsJournaled(node.op()) || HoldsJournaled(node.op());
                  });
         });
}

void RefuseGradient(const Forward& f, const Exprs&, Exprs&) {
  f.builder().Fail(
      Locate(f.op().info, absl::NotFoundError("HostCall: the callback has no gradient function")));
}

const DefineJointGradient kRefusals[] = {
    {"HostCall", {kReadsNothing, RefuseGradient}, kAnyShape},
    {"JournalRead", {kReadsNothing, RefuseGradient}, kAnyShape},
};
const DefineNotDifferentiable kBookkeeping{"JournalOpen", "JournalWrite"};

}  // namespace

absl::StatusOr<Ref<Journaling>> Journaling::Writing(Context& parent, const Op& op) {
  TensorRef journal;
  if (HoldsJournaled(op))
    TL_RETURN_IF_ERROR(parent.Execute({kOp<"JournalOpen">, {}, {}}, &journal));
  return MakeRef<Journaling>(parent, std::move(journal), false);
}

absl::StatusOr<Ref<Journaling>> Journaling::Reading(Context& parent, Tensor* journal) {
  TensorRef reader;
  if (journal) TL_RETURN_IF_ERROR(parent.Execute({kOp<"JournalOpen">, {journal}, {}}, &reader));
  return MakeRef<Journaling>(parent, std::move(reader), true);
}

absl::Status Journaling::Execute(const Op& op, TensorRef* out) {
  if (!op.def->Has(kExternal)) {
    return CannotBeUndone(op) && (journal_ || reads_) ? ExecuteHolder(op, out)
                                                      : parent()->Execute(op, out);
  }
  if (reads_ && NumOutputs(op) == 0) return absl::OkStatus();
  if (!IsJournaled(op)) return parent()->Execute(op, out);
  if (!reads_) {
    TL_RETURN_IF_ERROR(parent()->Execute(op, out));
    const auto operands =
        Joined<TensorPointers>(TensorSpan{journal_.get()}, Borrow({out, NumOutputs(op)}));
    return Send(*parent(), {kOp<"JournalWrite">, operands, {}}).status();
  }
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  const auto operands = Joined<TensorPointers>(TensorSpan{journal_.get()}, op.inputs);
  const GradientRule* rule = StandardRule(*op.def);
  const bool has_own_rule = rule && (rule->custom || rule->stops_gradients());
  TL_RETURN_IF_ERROR(parent()->Execute(
      {kOp<"JournalRead">, operands, TypeAttrs(types), op.info, op.no_grad || has_own_rule}, out));
  if (!has_own_rule || !rule->custom || op.no_grad) return absl::OkStatus();
  const TensorRefs values(out, out + types.size());
  const Attr attrs[] = {Attr::Opaque(MakeRef<RuleOfOp>(op)), values.size()};
  return parent()->Execute(
      {kOp<"CustomGradient">, Joined<TensorPointers>(op.inputs, Borrow(values)), attrs}, out);
}

// The journal becomes one more operand of the op, and one more parameter of its functions.
absl::Status Journaling::ExecuteHolder(const Op& op, TensorRef* out) {
  const bool keeps_last = op.def == kOp<"Scan"> && IsCounted(op);
  std::vector<Attr> attrs(op.attrs.begin(), op.attrs.end());
  size_t place = 0;
  for (Attr& attr : attrs) {
    if (attr.kind() != AttrKind::kFunction) continue;
    const Function& function = attr.as_function();
    auto examples = Joined<TensorPointers>(function.inputs());
    place = examples.size() - (keeps_last ? 1 : 0);
    if (journal_) examples.insert(examples.begin() + place, journal_.get());
    const auto body = [&](Context& tracer, TensorSpan parameters) {
      auto inputs = Joined<TensorPointers>(parameters);
      if (journal_) inputs.erase(inputs.begin() + place);
      return Replay(
          *MakeRef<Journaling>(tracer, journal_ ? Share(parameters[place]) : nullptr, reads_),
          function, inputs);
    };
    TL_ASSIGN_OR_RETURN(attr, TraceFunction(nullptr, nullptr, function.name(), examples, body));
  }
  auto operands = Joined<TensorPointers>(op.inputs);
  if (journal_)
    operands.insert(operands.begin() + place + (op.def == kOp<"If"> ? 1 : 0), journal_.get());
  Op sent = op;
  sent.inputs = operands;
  sent.attrs = attrs;
  return parent()->Execute(sent, out);
}

}  // namespace tapeline
