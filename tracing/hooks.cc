#include "tracing/hooks.h"

#include <algorithm>

#include "gradients/split.h"
#include "ops/dispatch.h"
#include "ops/profile.h"
#include "ops/replay.h"
#include "ops/rewrite.h"
#include "ops/tracer.h"

namespace tapeline {
namespace {

TensorSpan Parameters(const Function& function) {
  return function.inputs().first(function.num_parameters());
}

std::string SignatureText(const Function& function) {
  return absl::StrCat("(", DescribeTypes(Parameters(function)), ") -> (",
                      DescribeTypes(function.outputs()), ")");
}

struct AfterBackward final : JointHook {
  explicit AfterBackward(HookPoint given) : point(std::move(given)) {}
  absl::StatusOr<FunctionRef> Apply(const Function& joint) const override {
    return ApplyPoint(point, "after_append_backward", joint);
  }
  HookPoint point;
};

// What the function is differentiated as so far, with the same parameters and captures.
absl::StatusOr<FunctionRef> ClosedSource(const Function& function) {
  const TrainingSource* source = TrainingSourceOf(function);
  if (!source) return Share(&function);
  return TraceFunction(nullptr, function.backend(), function.name(), Parameters(function),
                       [&](Context& tracer, TensorSpan parameters) {
                         return Replay(
                             tracer, *source->function,
                             Joined<TensorPointers>(parameters, Borrow(function.captures())));
                       });
}

}  // namespace

absl::StatusOr<FunctionRef> ApplyPoint(const HookPoint& point, const char* name,
                                       const Function& function) {
  if (!point) return Share(&function);
  TL_ASSIGN_OR_RETURN(FunctionRef result, point(function));
  const auto same = [](const Tensor* a, const Tensor* b) {
    return a->type() == b->type() && a->is_variable() == b->is_variable();
  };
  if (std::ranges::equal(Parameters(function), Parameters(*result), same) &&
      std::ranges::equal(function.outputs(), result->outputs(), same)) {
    return result;
  }
  return InvalidArgument("the hook's ", name, " changed the signature of '", function.name(),
                         "' from ", SignatureText(function), " to ", SignatureText(*result));
}

absl::StatusOr<FunctionRef> WithHook(const Function& function, const ProgramHook& hook) {
  TL_ASSIGN_OR_RETURN(FunctionRef training, ClosedSource(function));
  TL_ASSIGN_OR_RETURN(training,
                      ApplyPoint(hook.before_append_backward, "before_append_backward", *training));
  TL_ASSIGN_OR_RETURN(const FunctionRef inference,
                      ApplyPoint(hook.after_infer, "after_infer", function));

  // The result captures what either program does.
  TL_ASSIGN_OR_RETURN(const Ref<Tracer> tracer,
                      Tracer::Open(nullptr, function.backend(), function.name()));
  TensorRefs inputs;
  for (size_t i = 0; i < function.num_parameters(); ++i) {
    TL_ASSIGN_OR_RETURN(inputs.emplace_back(),
                        tracer->AddParameterLike(*function.inputs()[i], function.input_name(i)));
  }
  for (const TensorRef& capture : training->captures())
    TL_RETURN_IF_ERROR(tracer->Resolve(*capture).status());
  TL_ASSIGN_OR_RETURN(
      const TensorRefs outputs,
      Replay(*tracer, *inference, Borrow(Joined<TensorRefs>(inputs, inference->captures()))));
  TL_ASSIGN_OR_RETURN(FunctionRef hooked, tracer->Finalize(Borrow(outputs)));

  TrainingSource source;
  TL_ASSIGN_OR_RETURN(source.function, TraceFunction(
                                           nullptr, nullptr, function.name(), hooked->inputs(),
                                           [&](Context& context, TensorSpan all) {
                                             return Replay(context, *training,
                                                           all.first(training->inputs().size()));
                                           }));
  if (const TrainingSource* earlier = TrainingSourceOf(function)) source.hooks = earlier->hooks;
  if (hook.after_append_backward)
    source.hooks.push_back(MakeRef<AfterBackward>(hook.after_append_backward));
  SetTrainingSource(*hooked, std::move(source));
  return hooked;
}

absl::StatusOr<FunctionRef> Decomposed(const Function& function,
                                       const std::vector<const OpDef*>& keep) {
  return Rewrite(function, [&](Context& tracer) { return MakeRef<Decompose>(tracer, keep); });
}

absl::StatusOr<Program> TrainingProgram(const Function& function) {
  Mask watched;
  for (const Tensor* input : function.inputs()) {
    watched.push_back(IsFloat(input->dtype()) &&
                      (watched.size() < function.num_parameters() || input->is_variable()));
  }
  TL_ASSIGN_OR_RETURN(const Ref<Split> split, Split::Of(function, watched, {}));
  return Program{Share(&split->forward()), split->whole().function};
}

}  // namespace tapeline
