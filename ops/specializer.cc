#include "ops/specializer.h"

#include <algorithm>

#include "ops/control_flow.h"
#include "ops/expansion.h"

namespace tapeline {
namespace {

// A constant this small is written into the trace, where a backend can see its value.
constexpr int64_t kMaxInlineElements = 16;
// Larger results are computed on each call, and not kept by each specialisation.
constexpr int64_t kMaxFoldedElements = 4096;

absl::Status ShapeDependsOnData(const Op& op) {
  return Blame(op, Unimplemented("a shape that depends on the data cannot be compiled"));
}

bool IsFoldable(const Op& op, const Types& types) {
  if (op.def == kOp<"Const">) return true;
  if (op.def == kOp<"LoopVjp"> || !std::ranges::all_of(op.inputs, &Tensor::is_dense)) return false;
  // A backend makes better use of a broadcast, or a count, that it can see.
  const bool is_generated = op.def == kOp<"BroadcastTo"> || op.def == kOp<"Iota">;
  return std::ranges::all_of(types, [&](const TensorType& type) {
    return NumElements(type.shape.dims) <= (is_generated ? kMaxInlineElements : kMaxFoldedElements);
  });
}

}  // namespace

absl::Status Specializer::Execute(const Op& op, TensorRef* out) {
  if (HasKnownShapeInput(op)) return ExecuteWithShapeAttr(*this, op, out);
  if (op.def->decompose && (op.def->Has(kStateful) || !options_.keeps(op))) {
    return CanExpand(op) ? Expand(*this, op, out) : ShapeDependsOnData(op);
  }
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  if (op.def == kOp<"If">) return EmitIf(op, out);
  if (op.def == kOp<"While">) return EmitWhile(op, out);
  if (op.def == kOp<"Scan">) return ScanLength(op) < 0 ? ShapeDependsOnData(op) : EmitScan(op, out);
  if (!std::ranges::all_of(types, &Shape::IsStatic, &TensorType::shape))
    return ShapeDependsOnData(op);
  if (op.def->Has(kStateful)) return ApplyEffect(op, out);
  if (op.def == kOp<"Shape">) {
    Builder constants(options_.folder);
    *out = Call<"Shape">(constants.Full(op.input(0).dims(), 0, DType::kBool)).Take();
    return constants.status();
  }
  // An op that fails on constants must do so on each call.
  if (IsFoldable(op, types) && options_.folder.Execute(op, out).ok()) return absl::OkStatus();
  return Emit(op, out);
}

TensorRef Specializer::NewVariable(TensorRef value) {
  TensorRef handle = Placeholder(value->type(), /*is_variable=*/true);
  variables_[handle->id()].value = std::move(value);
  return handle;
}

TensorRef Specializer::FinalValue(const Tensor& handle) {
  const Variable& variable = variables_[handle.id()];
  return variable.is_written ? variable.value : nullptr;
}

absl::StatusOr<TensorRef> Specializer::Inlined(Tensor& value) {
  if (!value.is_dense() || value.size() > kMaxInlineElements) return Share(&value);
  TensorRef symbol;
  TL_RETURN_IF_ERROR(parent()->Execute({kOp<"Const">, {}, {Attr(Share(&value))}}, &symbol));
  return symbol;
}

absl::Status Specializer::ApplyEffect(const Op& op, TensorRef* out) {
  if (op.def == kOp<"ScopeEnter"> || op.def == kOp<"ScopeExit">) {
    // A plan that fails has done nothing, so it has no scope to leave.
    const bool is_range = op.def == kOp<"ScopeExit"> ? op.attr(0).as_bool() : !op.attr(0).is_none();
    return is_range && options_.keeps_ranges ? Emit(op, out) : absl::OkStatus();
  }
  if (op.def == kOp<"NewVariable">) {
    *out = NewVariable(Share(op.inputs[0]));
    return absl::OkStatus();
  }
  const auto variable = op.inputs.empty() ? variables_.end() : variables_.find(op.input(0).id());
  if (variable != variables_.end() && op.def == kOp<"ReadVariable">) {
    const TensorRef value = variable->second.value;
    return Execute({kOp<"Identity">, {value.get()}, {}}, out);
  }
  if (variable != variables_.end() && op.def == kOp<"AssignVariable">) {
    variable->second = {Share(op.inputs[1]), true};
    return absl::OkStatus();
  }
  if (options_.only_types) return Emit(op, out);
  return Blame(op, Unimplemented("its effect cannot be compiled"));
}

absl::Status Specializer::Emit(const Op& op, TensorRef* out) {
  TensorRefs operands;
  for (Tensor* input : op.inputs) {
    TL_ASSIGN_OR_RETURN(operands.emplace_back(), Inlined(*input));
  }
  const TensorPointers inputs = Borrow(operands);
  return parent()->Execute({op.def, inputs, op.attrs, op.info}, out);
}

}  // namespace tapeline
