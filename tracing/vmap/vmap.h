// Batching: a context whose handles each stand for a batch of tensors. It forwards each operation
// once, on tensors that have the batch as their first axis.
#pragma once

#include "core/context.h"
#include "core/function.h"
#include "core/hash_map.h"
#include "ops/expr.h"

namespace tapeline {

struct BatchSpec {
  int64_t size;
  // Whether each item takes random keys of its own from a generator.
  bool splits_keys = true;
  // Tells this batch's handles from those of an enclosing one.
  uint64_t level = NewTensorIds();
};

class Vmap final : public Context {
 public:
  Vmap(Context& parent, const BatchSpec& batch) : Context(kVmap, &parent), batch_(batch) {}

  // The same batch on another parent, such as the tracer of a loop's body.
  Ref<Vmap> On(Context& parent) const;

  const BatchSpec& batch() const { return batch_; }
  int64_t size() const { return batch_.size; }

  // A handle for the slices of `stack` along an axis.
  absl::StatusOr<TensorRef> Batch(Tensor& stack, int64_t axis);
  // The reverse. What is the same for every item is repeated.
  absl::StatusOr<TensorRef> Unbatch(Tensor& handle, int64_t axis);

  // The same two, for the first axis, which is known to fit.
  TensorRef Wrap(TensorRef stack) const;
  TensorRefs WrapAll(TensorSpan stacks) const;
  Expr Stacked(Builder& builder, Tensor& handle) const;
  absl::StatusOr<TensorRefs> StackAll(TensorSpan handles) const;

  // What stands behind a batched handle or variable; null for any other.
  Tensor* StackOf(const Tensor& handle) const;
  // A handle for a variable whose value is a stack.
  absl::StatusOr<TensorRef> WrapVariable(TensorRef stacked);

  absl::Status Execute(const Op& op, TensorRef* out) override;

 private:
  absl::Status ExecuteOnVariable(const Op& op, TensorRef* out);

  BatchSpec batch_;
  // A batched variable is known by an ordinary one that has an item's type, and is never used.
  HashMap<uint64_t, TensorRef> variables_;
};

// What a batching rule is given. Its expressions are sent to the parent.
class Batching : public Builder {
 public:
  Batching(Vmap& vmap, const Op& op, const Types& types)
      : Builder(*vmap.parent(), &op), vmap(vmap), op(op), types(types) {}

  int64_t size() const { return vmap.size(); }
  bool is_batched(size_t index) const { return vmap.StackOf(op.input(index)) != nullptr; }
  // With the batch axis, repeating the input if it has none.
  Expr stacked(size_t index) { return vmap.Stacked(*this, op.input(index)); }
  Exprs stacked();
  // For broadcasting: if the input is batched, with 1s after the batch axis until an item has
  // `rank`.
  Expr aligned(size_t index, int rank);
  // With the batch's size before them.
  Dims WithBatch(DimSpan dims) const { return Joined<Dims>(Dims{size()}, dims); }

  // Runs the op itself on other operands.
  Exprs Apply(const Exprs& inputs, AttrSpan attrs);
  Exprs Apply(const Exprs& inputs) { return Apply(inputs, op.attrs); }

  Vmap& vmap;
  const Op& op;        // on one item
  const Types& types;  // of one item's outputs
};

// Gives the op's outputs, each with the batch axis first.
using BatchingRule = Exprs (*)(Batching& b);

// A constant of this type at namespace scope gives a family of ops its rule. A composite needs
// none.
struct DefineBatching {
  DefineBatching(std::initializer_list<const char*> op_types, BatchingRule rule);
};

Expr MoveAxis(const Expr& x, int from, int to);

}  // namespace tapeline
