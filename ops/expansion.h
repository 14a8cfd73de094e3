// Expanding a composite op into the ops that define it.
#pragma once

#include "ops/expr.h"

namespace tapeline {

// What a decomposition is given: the op's operands, and a place for its results.
class Expansion : public Builder {
 public:
  Expansion(Context& context, const Op& op, const Types& types)
      : Builder(context, &op), op_(op), types_(types) {}

  const Op& op() const { return op_; }
  size_t num_inputs() const { return op_.inputs.size(); }
  Expr input(size_t index) { return Borrow(op_.inputs[index]); }
  Exprs inputs() { return Borrow(op_.inputs); }
  const Attr& attr(size_t index) const { return op_.attr(index); }
  // What the shape rule gave.
  const TensorType& output_type(size_t index = 0) const { return types_[index]; }

  // Appends outputs. One may be an input, or be given twice.
  void Return(Expr output) { outputs_.push_back(std::move(output).Take()); }
  void Return(const Exprs& outputs);

 private:
  friend absl::Status Expand(Context& context, const Op& op, TensorRef* out);

  const Op& op_;
  const Types& types_;
  TensorRefs outputs_;
};

// Whether the op is a composite whose shapes are all known.
bool CanExpand(const Op& op);

// Checks the op, and sends its decomposition to `context`. The outputs have new ids.
absl::Status Expand(Context& context, const Op& op, TensorRef* out);

// Whether a kShapeOperand op is given its shape by a tensor whose elements can be read.
bool HasKnownShapeInput(const Op& op);
// Sends such an op to `context` with the shape as its attribute instead.
absl::Status ExecuteWithShapeAttr(Context& context, const Op& op, TensorRef* out);

// Replaces each of `results` that is one of `inputs`, or an earlier result, by a new handle.
absl::Status MakeDistinct(Context& context, const Op& origin, absl::Span<TensorRef> results);

}  // namespace tapeline
