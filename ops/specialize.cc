#include "ops/specialize.h"

#include "ops/expr.h"
#include "ops/replay.h"
#include "ops/simplify.h"
#include "ops/specializer.h"
#include "ops/tracer.h"

namespace tapeline {
namespace {

absl::StatusOr<TensorRef> AddInput(Specializer& specializer, Tracer& tracer, const Tensor& input,
                                   const std::string& name, const InputFacts& facts) {
  const bool is_packed = !facts.perm.empty();
  TL_ASSIGN_OR_RETURN(
      TensorRef parameter,
      tracer.AddParameter(name, {facts.type.dtype, is_packed ? facts.stored : facts.type.shape}));
  if (facts.constant) return facts.constant;
  if (input.is_variable()) return specializer.NewVariable(std::move(parameter));
  if (!is_packed) return parameter;
  Builder builder(specializer);
  Expr unpacked =
      BroadcastTo(Transpose(Expr(builder, parameter), facts.perm), facts.type.shape.dims);
  TL_RETURN_IF_ERROR(builder.status());
  return std::move(unpacked).Take();
}

}  // namespace

absl::StatusOr<Specialized> Specialize(const Function& function,
                                       absl::Span<const InputFacts> inputs,
                                       const SpecializeOptions& options) {
  TL_ASSIGN_OR_RETURN(const Ref<Tracer> tracer, Tracer::Open(nullptr, nullptr, function.name()));
  tracer->Reserve(function.nodes().size());
  const auto specializer = MakeRef<Specializer>(*tracer, options);
  TensorRefs operands;
  for (size_t i = 0; i < inputs.size(); ++i) {
    TL_ASSIGN_OR_RETURN(TensorRef operand, AddInput(*specializer, *tracer, *function.inputs()[i],
                                                    function.input_name(i), inputs[i]));
    operands.push_back(inputs[i].same_as < 0 ? operand : operands[inputs[i].same_as]);
  }
  TensorRefs results(function.outputs().size());
  TL_RETURN_IF_ERROR(Replay(*specializer, function, Borrow(operands), results.data()));

  Specialized specialized;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!operands[i]->is_variable() || inputs[i].same_as >= 0) continue;
    if (TensorRef value = specializer->FinalValue(*operands[i])) {
      specialized.written.push_back(static_cast<int>(i));
      results.push_back(std::move(value));
    }
  }
  for (TensorRef& result : results) {
    TL_ASSIGN_OR_RETURN(result, specializer->Inlined(*result));
  }
  TL_ASSIGN_OR_RETURN(const FunctionRef expanded,
                      tracer->Finalize(Borrow(results), &specialized.constants));
  TL_ASSIGN_OR_RETURN(specialized.function, Simplify(*expanded, options.backend));
  return specialized;
}

absl::StatusOr<FunctionRef> Retype(const Function& function, TensorSpan examples, Context& folder) {
  std::vector<InputFacts> inputs;
  for (const Tensor* example : examples) inputs.push_back({.type = example->type()});
  const SpecializeOptions options{
      .folder = folder,
      .keeps = [](const Op& op) { return op.def != kOp<"Vjp"> && op.def != kOp<"Checkpoint">; },
      .only_types = true};
  TL_ASSIGN_OR_RETURN(const Specialized specialized, Specialize(function, inputs, options));
  return specialized.function;
}

}  // namespace tapeline
