#include "ops/specialize.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "ops/expansion.h"
#include "ops/replay.h"
#include "ops/simplify.h"
#include "ops/tracer.h"

namespace tapeline {
namespace {

// A constant this small is written into the trace, where a backend can see its value.
constexpr int64_t kMaxInlineElements = 16;
// Larger results are computed on each call, and not kept by each specialisation.
constexpr int64_t kMaxFoldedElements = 4096;

// Answers with symbols, or with concrete tensors for what is constant.
class Specializer final : public Context {
 public:
  Specializer(Tracer& tracer, const SpecializeOptions& options)
      : Context(kWrapper, &tracer), options_(options) {}

  absl::Status Execute(const Op& op, TensorRef* out) override {
    if (HasKnownShapeInput(op)) return ExecuteWithShapeAttr(*this, op, out);
    if (op.def->decompose && (op.def->Has(kStateful) || !options_.keeps(op))) {
      return CanExpand(op) ? Expand(*this, op, out) : ShapeDependsOnData(op);
    }
    Types types;
    TL_RETURN_IF_ERROR(InferTypes(op, types));
    if (!std::ranges::all_of(types, &Shape::IsStatic, &TensorType::shape)) {
      return ShapeDependsOnData(op);
    }
    if (op.def->Has(kStateful)) return ApplyEffect(op, out);
    if (op.def == kOp<"Shape">) return FoldShape(op.input(0), out);
    // An op that fails on constants must do so on each call.
    if (IsFoldable(op, types) && options_.folder.Execute(op, out).ok()) return absl::OkStatus();
    return Emit(op, out);
  }

  TensorRef NewVariable(TensorRef value) {
    TensorRef handle = MakeRef<Symbol>(value->type(), /*is_variable=*/true, 0, 0);
    variables_[handle->id()].value = std::move(value);
    return handle;
  }

  // Null if the variable was not written.
  TensorRef FinalValue(const Tensor& handle) {
    const Variable& variable = variables_[handle.id()];
    return variable.is_written ? variable.value : nullptr;
  }

  // The tracer captures the constants that this leaves concrete.
  absl::StatusOr<TensorRef> Inlined(Tensor& value) {
    if (!value.is_dense() || value.size() > kMaxInlineElements) return Share(&value);
    TensorRef symbol;
    TL_RETURN_IF_ERROR(parent()->Execute({kOp<"Const">, {}, {Attr(Share(&value))}}, &symbol));
    return symbol;
  }

 private:
  struct Variable {
    TensorRef value;
    bool is_written = false;
  };

  static absl::Status ShapeDependsOnData(const Op& op) {
    return Blame(op, Unimplemented("a shape that depends on the data cannot be compiled"));
  }

  static bool IsFoldable(const Op& op, const Types& types) {
    if (op.def == kOp<"Const">) return true;
    if (!std::ranges::all_of(op.inputs, &Tensor::is_dense)) return false;
    // A backend makes better use of a broadcast, or a count, that it can see.
    const bool is_generated = op.def == kOp<"BroadcastTo"> || op.def == kOp<"Iota">;
    return std::ranges::all_of(types, [&](const TensorType& type) {
      return NumElements(type.shape.dims) <=
             (is_generated ? kMaxInlineElements : kMaxFoldedElements);
    });
  }

  absl::Status FoldShape(const Tensor& x, TensorRef* out) {
    Builder constants(options_.folder);
    *out = Call<"Shape">(constants.Full(x.dims(), 0, DType::kBool)).Take();
    return constants.status();
  }

  absl::Status ApplyEffect(const Op& op, TensorRef* out) {
    if (op.def == kOp<"NewVariable">) {
      *out = NewVariable(Share(op.inputs[0]));
      return absl::OkStatus();
    }
    if (op.def == kOp<"ReadVariable">) {
      const TensorRef value = variables_[op.input(0).id()].value;
      return Execute({kOp<"Identity">, {value.get()}, {}}, out);
    }
    if (op.def == kOp<"AssignVariable">) {
      variables_[op.input(0).id()] = {Share(op.inputs[1]), true};
      return absl::OkStatus();
    }
    return Blame(op, Unimplemented("its effect cannot be compiled"));
  }

  absl::Status Emit(const Op& op, TensorRef* out) {
    TensorRefs operands;
    for (Tensor* input : op.inputs) {
      TL_ASSIGN_OR_RETURN(operands.emplace_back(), Inlined(*input));
    }
    const TensorPointers inputs = Borrow(operands);
    return parent()->Execute({op.def, inputs, op.attrs, op.info}, out);
  }

  const SpecializeOptions& options_;
  absl::flat_hash_map<uint64_t, Variable> variables_;
};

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
  TL_ASSIGN_OR_RETURN(const FunctionRef simplified, Simplify(*expanded));
  TL_ASSIGN_OR_RETURN(specialized.function, Prune(*simplified, options.backend));
  return specialized;
}

}  // namespace tapeline
