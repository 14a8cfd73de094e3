#include "tracing/vmap/vmap.h"

#include <algorithm>
#include <numeric>

#include "ops/control_flow.h"
#include "ops/dispatch.h"
#include "ops/expansion.h"

namespace tapeline {
namespace {

constinit PerOp<BatchingRule> rules = {};

class Batched final : public Tensor {
 public:
  Batched(TensorRef stacked, uint64_t owner)
      : Tensor(kWrapped, NewTensorIds()),
        stack(std::move(stacked)),
        level(owner),
        type_(SliceType(*stack)) {
    Describe(type_);
  }

  const TensorRef stack;
  const uint64_t level;

 private:
  TensorType type_;
};

Exprs BatchElementwise(Batching& b) {
  Exprs inputs;
  for (size_t i = 0; i < b.op.inputs.size(); ++i)
    inputs.push_back(b.aligned(i, b.types[0].shape.rank()));
  return b.Apply(inputs);
}

// For host calls, and for plugins' ops.
Exprs LoopOverItems(Batching& b) {
  std::vector<Exprs> items(b.types.size());
  for (int64_t item = 0; b.ok() && item < b.size(); ++item) {
    Exprs inputs = b.Borrow(b.op.inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (b.is_batched(i))
        inputs[i] = Reshape(SliceAxis(b.stacked(i), 0, item, item + 1), b.op.input(i).dims());
    }
    const Exprs outputs = b.Apply(inputs);
    for (size_t i = 0; b.ok() && i < items.size(); ++i) items[i].push_back(outputs[i]);
  }
  Exprs stacks;
  for (size_t i = 0; i < items.size(); ++i) {
    stacks.push_back(items[i].empty()
                         ? b.Full(b.WithBatch(b.types[i].shape.dims), 0, b.types[i].dtype)
                         : Call<"Stack">(items[i], 0));
  }
  return stacks;
}

}  // namespace

DefineBatching::DefineBatching(std::initializer_list<const char*> op_types, BatchingRule rule) {
  for (const char* op_type : op_types) rules[InternOp(op_type).index] = rule;
}

Expr MoveAxis(const Expr& x, int from, int to) {
  if (!x) return x;
  Dims perm(x.rank());
  std::iota(perm.begin(), perm.end(), 0);
  perm.erase(perm.begin() + from);
  perm.insert(perm.begin() + to, from);
  return Transpose(x, perm);
}

Exprs Batching::stacked() {
  Exprs inputs;
  for (size_t i = 0; i < op.inputs.size(); ++i) inputs.push_back(stacked(i));
  return inputs;
}

Expr Batching::aligned(size_t index, int rank) {
  if (!is_batched(index)) return Borrow(op.inputs[index]);
  const DimSpan dims = op.input(index).dims();
  return Reshape(stacked(index), WithBatch(Joined<Dims>(Dims(rank - dims.size(), 1), dims)));
}

Exprs Batching::Apply(const Exprs& inputs, AttrSpan attrs) {
  TensorPointers pointers;
  for (const Expr& input : inputs) pointers.push_back(input.get());
  return RunAll(*op.def, pointers, attrs);
}

Ref<Vmap> Vmap::On(Context& parent) const {
  auto same = MakeRef<Vmap>(parent, batch_);
  same->variables_ = variables_;
  return same;
}

TensorRef Vmap::Wrap(TensorRef stack) const {
  return MakeRef<Batched>(std::move(stack), batch_.level);
}

TensorRefs Vmap::WrapAll(TensorSpan stacks) const {
  TensorRefs handles;
  for (Tensor* stack : stacks) handles.push_back(Wrap(Share(stack)));
  return handles;
}

Tensor* Vmap::StackOf(const Tensor& handle) const {
  if (handle.is_variable()) {
    const auto found = variables_.find(handle.id());
    return found == variables_.end() ? nullptr : found->second.get();
  }
  if (handle.kind() != Tensor::kWrapped) return nullptr;
  const auto& batched = static_cast<const Batched&>(handle);
  return batched.level == batch_.level ? batched.stack.get() : nullptr;
}

Expr Vmap::Stacked(Builder& builder, Tensor& handle) const {
  if (Tensor* stack = StackOf(handle)) return builder.Borrow(stack);
  return BroadcastTo(builder.Borrow(&handle), StackType(handle, size()).shape.dims);
}

absl::StatusOr<TensorRefs> Vmap::StackAll(TensorSpan handles) const {
  Builder builder(*parent());
  TensorRefs stacks;
  for (Tensor* handle : handles) stacks.push_back(Stacked(builder, *handle).Take());
  TL_RETURN_IF_ERROR(builder.status());
  return stacks;
}

absl::StatusOr<TensorRef> Vmap::Batch(Tensor& stack, int64_t axis) {
  if (!stack.is_static())
    return Unimplemented("vmap needs shapes that are known, not ", ToString(stack));
  TL_ASSIGN_OR_RETURN(const int resolved, ResolveAxis(axis, stack.rank()));
  if (stack.dim(resolved) != size()) {
    return InvalidArgument("the batch has ", size(), " items, but axis ", axis, " of ",
                           ToString(stack), " has ", stack.dim(resolved));
  }
  TL_ASSIGN_OR_RETURN(TensorRef value, ValueOf(*parent(), stack));
  Builder builder(*parent());
  Expr moved = MoveAxis(Expr(builder, std::move(value)), resolved, 0);
  TL_RETURN_IF_ERROR(builder.status());
  return Wrap(std::move(moved).Take());
}

absl::StatusOr<TensorRef> Vmap::Unbatch(Tensor& handle, int64_t axis) {
  if (!handle.is_static())
    return Unimplemented("vmap needs shapes that are known, not ", ToString(handle));
  TL_ASSIGN_OR_RETURN(const int resolved, ResolveAxis(axis, handle.rank() + 1));
  TL_ASSIGN_OR_RETURN(const TensorRef value, ValueOf(*this, handle));
  Builder builder(*parent());
  Expr moved = MoveAxis(Stacked(builder, *value), 0, resolved);
  TL_RETURN_IF_ERROR(builder.status());
  return std::move(moved).Take();
}

absl::StatusOr<TensorRef> Vmap::WrapVariable(TensorRef stacked) {
  Builder builder(*parent());
  Expr handle = Call<"NewVariable">(builder.Full(stacked->dims().subspan(1), 0, stacked->dtype()));
  TL_RETURN_IF_ERROR(builder.status());
  variables_[handle.get()->id()] = std::move(stacked);
  return std::move(handle).Take();
}

// A variable that is made inside the batch has a value for each item. One from outside has one
// value, as does an integer, such as a generator's state, that starts the same for all.
absl::Status Vmap::ExecuteOnVariable(const Op& op, TensorRef* out) {
  const bool is_new = op.def == kOp<"NewVariable">;
  if (!StackOf(op.input(0)) && (!is_new || !IsFloat(op.input(0).dtype()))) {
    if (!StackOf(*op.inputs.back())) return parent()->Execute(op, out);
    return Blame(op,
                 InvalidArgument(
                     "under vmap, a variable that the items share cannot take a value for each"));
  }
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  Batching batching(*this, op, types);
  const Exprs results = batching.Apply(batching.stacked());
  TL_RETURN_IF_ERROR(batching.status());
  if (results.empty()) return absl::OkStatus();
  TL_ASSIGN_OR_RETURN(*out, is_new ? WrapVariable(Share(results[0].get())) : Wrap(Share(results[0].get())));
  return absl::OkStatus();
}

absl::Status Vmap::Execute(const Op& op, TensorRef* out) {
  if (op.def == kOp<"NewVariable"> || op.def == kOp<"ReadVariable"> ||
      op.def == kOp<"AssignVariable">) {
    return ExecuteOnVariable(op, out);
  }
  const bool is_batched =
      std::ranges::any_of(op.inputs, [&](Tensor* input) { return StackOf(*input) != nullptr; });
  // A function with effects may take a key, or make a variable.
  const bool holds_effects = !op.def->Has(kStateful) && IsStateful(op);
  if (!is_batched && !holds_effects) {
    TL_RETURN_IF_ERROR(parent()->Execute(op, out));
    if (op.def != kOp<"NextRandomKey"> || !batch_.splits_keys) return absl::OkStatus();
    Builder builder(*parent());
    Expr keys = Call<"RandomBits">(Expr(builder, std::move(*out)), Dims{size()});
    if (keys) *out = Wrap(std::move(keys).Take());
    return builder.status();
  }
  if (HasKnownShapeInput(op)) return ExecuteWithShapeAttr(*this, op, out);
  if (op.def == kOp<"Call">) {
    return op.attr(1).as_bool() ? absl::AbortedError("a batched call is not compiled")
                                : Expand(*this, op, out);
  }
  // What a scope's exit would undo is local to the batch.
  if (op.def == kOp<"ScopeEnter">) return SendScopeEnter(*parent(), nullptr);
  if (op.def == kOp<"Shape">) {
    Builder builder(*parent());
    *out = Call<"Shape">(builder.Full(op.input(0).dims(), 0, DType::kBool)).Take();
    return builder.status();
  }

  BatchingRule rule = op.def->Has(kElementwise) ? BatchElementwise : rules[op.def->index];
  if (!rule && CanExpand(op)) return Expand(*this, op, out);
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  if (!std::ranges::all_of(op.inputs, &Tensor::is_static) ||
      !std::ranges::all_of(types, &Shape::IsStatic, &TensorType::shape)) {
    return Blame(op,
                 Unimplemented("vmap needs shapes that are known, and the same for every item"));
  }
  Batching batching(*this, op, types);
  Exprs stacks = (rule ? rule : LoopOverItems)(batching);
  TL_RETURN_IF_ERROR(batching.status());
  for (size_t i = 0; i < types.size(); ++i) {
    if (!stacks[i] || stacks[i].dims() != DimSpan(batching.WithBatch(types[i].shape.dims))) {
      return Blame(op, absl::InternalError("its batching rule gave the wrong shape"));
    }
    out[i] = Wrap(std::move(stacks[i]).Take());
  }
  return absl::OkStatus();
}

}  // namespace tapeline
