#include "gradients/deferred.h"

#include <algorithm>

#include "ops/dispatch.h"
#include "ops/expansion.h"
#include "ops/replay.h"
#include "ops/shape_rules.h"
#include "ops/tracer.h"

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
  return function.CheckInputs(op.inputs.first(num_inputs));
}

absl::Status ExpandVjp(Expansion& e) {
  const Function& function = e.attr(kFunction).as_function();
  const Attr& registry = e.attr(kRegistry);
  const Ref<Context> parent = e.op().no_grad ? MakeRef<NoGrad>(e.context()) : Share(&e.context());
  const auto tape =
      MakeRef<Tape>(*parent, false,
                    registry.is_none() ? nullptr : Share(&registry.as_opaque<GradientRegistry>()));
  const TensorSpan operands = e.op().inputs;
  TensorPointers inputs(operands.begin(), operands.begin() + function.inputs().size());
  // Each source gets a handle of its own, in case one tensor is passed twice.
  TensorRefs sources;
  for (const int64_t index : e.attr(kSources).as_ints()) {
    sources.push_back(Call<"Identity">(e.input(index)).Take());
    TL_RETURN_IF_ERROR(e.status());
    inputs[index] = sources.back().get();
    TL_RETURN_IF_ERROR(tape->Watch(*inputs[index]));
  }
  TensorRefs outputs(function.outputs().size());
  TL_RETURN_IF_ERROR(Replay(*tape, function, inputs, outputs.data()));
  TensorPointers targets;
  for (const int64_t index : e.attr(kTargets).as_ints()) targets.push_back(outputs[index].get());
  TensorRefs grads(sources.size());
  TL_RETURN_IF_ERROR(
      tape->Gradient(targets, operands.last(targets.size()), Borrow(sources), grads.data()));
  for (size_t i = 0; i < grads.size(); ++i) {
    e.Return(grads[i] ? Expr(e, grads[i]) : ZerosLike(Expr(e, sources[i])));
  }
  return absl::OkStatus();
}

const DefineOps kOps{
    {.signature = "Vjp(operands[], function: function, targets: int[], sources: int[], "
                  "registry: opaque?) -> grads[]",
     .doc = "The gradients of some inputs of a pure function. The operands are its inputs, and "
            "then the gradients of the outputs in `targets`.",
     .traits = kInternal,
     .infer = InferVjp,
     .decompose = [](Expansion& e) { e.Fail(ExpandVjp(e)); },
     .count_outputs = [](const Op& op) { return op.attr(kSources).count(); }},
};

class Deferred final : public CustomRule {
 public:
  explicit Deferred(Ref<const GradientRegistry> registry) : registry_(std::move(registry)) {}

  absl::Status Apply(const Forward& f, const Exprs& output_grads,
                     Exprs& input_grads) const override {
    TL_ASSIGN_OR_RETURN(const Ref<Tracer> tracer, Tracer::Open(nullptr, nullptr, f.op().def->type));
    TensorRefs parameters;
    for (size_t i = 0; i < f.num_inputs(); ++i) {
      TL_ASSIGN_OR_RETURN(parameters.emplace_back(), tracer->AddParameterLike(*f.input(i).get()));
    }
    const TensorPointers inputs = Borrow(parameters);
    TensorRefs outputs(f.num_outputs());
    TL_RETURN_IF_ERROR(
        tracer->Execute({f.op().def, inputs, f.attrs(), f.op().info}, outputs.data()));
    TL_ASSIGN_OR_RETURN(const FunctionRef function, tracer->Finalize(Borrow(outputs)));
    ApplyVjp(*function, registry_, f, output_grads, input_grads);
    return absl::OkStatus();
  }

 private:
  Ref<const GradientRegistry> registry_;
};

}  // namespace

GradientRule DeferredRule(const Tape& tape) {
  return {.custom = MakeRef<Deferred>(tape.registry())};
}

void ApplyVjp(const Function& function, const Ref<const GradientRegistry>& registry,
              const Forward& f, const Exprs& output_grads, Exprs& input_grads) {
  Exprs operands;
  Dims sources;
  Dims targets;
  for (size_t i = 0; i < f.num_inputs(); ++i) {
    operands.push_back(f.input(i));
    if (f.needs(i)) sources.push_back(static_cast<int64_t>(i));
  }
  for (size_t i = 0; i < output_grads.size(); ++i) {
    if (!output_grads[i]) continue;
    operands.push_back(output_grads[i]);
    targets.push_back(static_cast<int64_t>(i));
  }
  const Exprs grads = CallAll<"Vjp">(operands, Share(&function), targets, sources,
                                     registry ? Attr::Opaque(registry) : Attr());
  for (size_t i = 0; f.builder().ok() && i < sources.size(); ++i)
    input_grads[sources[i]] = grads[i];
}

}  // namespace tapeline
