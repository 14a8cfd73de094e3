#include "gradients/deferred.h"

#include <algorithm>

#include "ops/control_flow.h"
#include "ops/dispatch.h"
#include "ops/expansion.h"
#include "ops/replay.h"
#include "ops/rewrite.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

enum VjpAttr { kFunction, kTargets, kSources, kRegistry };

absl::Status InferVjp(const Op& op, Types& out) {
  const Function& function = op.attr(kFunction).as_function();
  const size_t num_inputs = function.inputs().size();
  const DimSpan targets = op.attr(kTargets).as_ints();
  const DimSpan sources = op.attr(kSources).as_ints();
  const auto all_below = [](DimSpan list, size_t bound) {
    return std::ranges::all_of(list,
                               [&](int64_t index) { return static_cast<size_t>(index) < bound; });
  };
  if (op.inputs.size() != num_inputs + targets.size() || !all_below(sources, num_inputs) ||
      !all_below(targets, function.outputs().size())) {
    return InvalidArgument("the operands do not fit the function");
  }
  for (const int64_t source : sources) out.push_back(op.input(source).type());
  TensorRefs inputs = ShareAll(op.inputs.first(num_inputs));
  for (size_t i = 0; i < num_inputs; ++i) {
    if (function.inputs()[i]->is_variable()) inputs[i] = Placeholder(inputs[i]->type(), true);
  }
  return function.CheckInputs(Borrow(inputs));
}

absl::Status ExpandVjp(Expansion& e) {
  const Function& function = e.attr(kFunction).as_function();
  const Attr& registry = e.attr(kRegistry);
  const Ref<Context> parent = e.op().no_grad ? MakeRef<NoGrad>(e.context()) : Share(&e.context());
  const auto tape =
      MakeRef<Tape>(*parent, false,
                    registry.is_none() ? nullptr : Share(&registry.as_opaque<GradientRegistry>()));
  const TensorSpan operands = e.op().inputs;
  // Each input gets a handle of its own, in case one tensor is passed twice. A variable is a copy.
  Exprs inputs;
  TensorPointers pointers;
  for (const Tensor* parameter : function.inputs()) {
    const Expr value = e.input(inputs.size());
    inputs.push_back(parameter->is_variable() ? Call<"NewVariable">(value, true)
                                              : Call<"Identity">(value));
    pointers.push_back(inputs.back().get());
  }
  TL_RETURN_IF_ERROR(e.status());
  const DimSpan wanted = e.attr(kSources).as_ints();
  TensorPointers sources;
  for (const int64_t index : wanted) {
    sources.push_back(pointers[index]);
    TL_RETURN_IF_ERROR(tape->Watch(*sources.back()));
  }
  TL_ASSIGN_OR_RETURN(const TensorRefs outputs, Replay(*tape, function, pointers));
  TensorPointers targets;
  for (const int64_t index : e.attr(kTargets).as_ints()) targets.push_back(outputs[index].get());
  TensorRefs grads(sources.size());
  TL_RETURN_IF_ERROR(tape->Gradient(targets, operands.last(targets.size()), sources, grads.data()));
  for (size_t i = 0; i < grads.size(); ++i) {
    e.Return(grads[i] ? Expr(e, grads[i]) : ZerosLike(e.input(wanted[i])));
  }
  return absl::OkStatus();
}

size_t CountSources(const Op& op) { return op.attr(kSources).count(); }

const DefineOps kOps{
    {.signature = "Vjp(operands[], function: function, targets: int[], sources: int[], "
                  "registry: opaque?) -> grads[]",
     .doc = "The gradients of some inputs of a function. The operands are its inputs, a variable "
            "by its value, and "
            "then the gradients of the outputs in `targets`.",
     .traits = kInternal,
     .infer = InferVjp,
     .decompose = [](Expansion& e) { e.Fail(ExpandVjp(e)); },
     .count_outputs = CountSources},
    {.signature = "LoopVjp(operands[], function: function, targets: int[], sources: int[], "
                  "registry: opaque?) -> grads[]",
     .doc = "A Vjp that is expanded only at run time, when the lengths of its loops are known.",
     .traits = kInternal,
     .infer = InferVjp,
     .count_outputs = CountSources},
};

class Deferred final : public CustomRule {
 public:
  explicit Deferred(Ref<const GradientRegistry> registry) : registry_(std::move(registry)) {}

  Reads reads() const override { return kReadsInputs; }

  absl::Status Apply(const Forward& f, const Exprs& output_grads,
                     Exprs& input_grads) const override {
    TL_ASSIGN_OR_RETURN(const FunctionRef function, TraceOneOp(*f.op().def, f));
    const VjpCall vjp(f.builder(), f, 0, output_grads, registry_);
    vjp.Scatter(f, vjp.Send(*kOp<"Vjp">, *function), input_grads);
    return absl::OkStatus();
  }

 private:
  Ref<const GradientRegistry> registry_;
};

}  // namespace

GradientRule DeferredRule(const Tape& tape) {
  return {.custom = MakeRef<Deferred>(tape.registry())};
}

absl::StatusOr<FunctionRef> TraceOneOp(const OpDef& def, const Forward& f) {
  TensorPointers examples;
  for (size_t i = 0; i < f.num_inputs(); ++i) examples.push_back(f.input(i).get());
  return TraceFunction(nullptr, nullptr, def.type, examples,
                       [&](Context& tracer, TensorSpan inputs) {
                         return Send(tracer, {&def, inputs, f.attrs(), f.op().info});
                       });
}

VjpCall::VjpCall(Builder& target, const Forward& f, size_t first, const Exprs& output_grads,
                 Ref<const GradientRegistry> registry)
    : builder(target), first_(first), registry_(std::move(registry)) {
  for (size_t i = first; i < f.num_inputs(); ++i) {
    if (f.needs(i)) sources_.push_back(std::ssize(inputs));
    inputs.push_back(builder.Borrow(f.input(i).get()));
  }
  for (int64_t i = 0; i < std::ssize(output_grads); ++i) {
    if (!output_grads[i]) continue;
    seeds.push_back(builder.Borrow(output_grads[i].get()));
    targets_.push_back(i);
  }
}

std::vector<Attr> VjpCall::Attrs(const Function& function) const {
  return {Share(&function), targets_, sources_, registry_ ? Attr::Opaque(registry_) : Attr()};
}

TensorPointers VjpCall::Operands() const {
  TensorPointers operands;
  for (const Expr& operand : Joined<Exprs>(inputs, seeds)) operands.push_back(operand.get());
  return operands;
}

Exprs VjpCall::Send(const OpDef& def, const Function& function) const {
  return builder.RunAll(def, Operands(), Attrs(function));
}

absl::StatusOr<FunctionRef> VjpCall::AsFunction(const Function& function) const {
  return TraceFunction(nullptr, nullptr, function.name() + "_backward", Operands(),
                       [&](Context& tracer, TensorSpan operands) {
                         return tapeline::Send(tracer, {kOp<"Vjp">, operands, Attrs(function)});
                       });
}

void VjpCall::Scatter(const Forward& f, const Exprs& results, Exprs& input_grads) const {
  for (size_t i = 0; i < std::min(results.size(), sources_.size()); ++i)
    input_grads[first_ + sources_[i]] = Expr(f.builder(), Share(results[i].get()));
}

}  // namespace tapeline
