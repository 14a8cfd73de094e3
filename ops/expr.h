// Expressions: tensors bound to a context, so that decompositions and gradient rules read like
// mathematics. The first error sticks to the builder, and later calls do nothing.
//
//   Expr shifted = x - Call<"Max">(x, Dims{-1}, true);
#pragma once

#include <type_traits>
#include <vector>

#include "core/context.h"
#include "core/registry.h"

namespace tapeline {

class Builder;

// After an error an expression is null. It then claims to be a float32 scalar whose every dimension
// is 1, so code that goes on to ask for its shape comes to no harm.
class Expr {
 public:
  Expr() = default;
  Expr(Builder& builder, TensorRef tensor)
      : builder_(&builder), tensor_(tensor.get()), owner_(std::move(tensor)) {}
  // Borrows `tensor`, which saves two atomic operations.
  Expr(Builder& builder, Tensor* tensor) : builder_(&builder), tensor_(tensor) {}

  Builder& builder() const { return *builder_; }
  Tensor* get() const { return tensor_; }
  explicit operator bool() const { return tensor_ != nullptr; }
  TensorRef Take() && { return owner_ ? std::move(owner_) : Share(tensor_); }

  DType dtype() const { return tensor_ ? tensor_->dtype() : DType::kFloat32; }
  int rank() const { return tensor_ ? tensor_->rank() : 0; }
  int64_t size() const { return tensor_ ? tensor_->size() : 1; }
  int64_t dim(int axis) const { return tensor_ ? tensor_->dim(axis) : 1; }
  DimSpan dims() const { return tensor_ ? tensor_->dims() : DimSpan(); }
  Shape shape() const { return tensor_ ? tensor_->shape() : Shape(); }

  // A constant scalar of this expression's dtype.
  Expr Like(double value) const;

 private:
  Builder* builder_ = nullptr;
  Tensor* tensor_ = nullptr;
  TensorRef owner_;
};

using Exprs = std::vector<Expr>;

class Builder {
 public:
  // The ops that are built take their location and no-grad flag from `origin`.
  explicit Builder(Context& context, const Op* origin = nullptr)
      : context_(&context),
        info_(origin ? origin->info : nullptr),
        no_grad_(origin && origin->no_grad) {}
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  Context& context() const { return *context_; }
  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  // Keeps the first error, and gives a null expression.
  Expr Fail(const absl::Status& status);

  Expr Borrow(Tensor* tensor) { return {*this, tensor}; }
  Exprs Borrow(TensorSpan tensors);
  Expr Scalar(double value, DType dtype);
  Expr IntScalar(int64_t value, DType dtype);
  // A broadcast scalar, which takes no memory.
  Expr Full(DimSpan dims, double value, DType dtype);

  // Attributes left off the end take their defaults. Run is for ops with one output or none.
  Expr Run(const OpDef& def, TensorSpan inputs, AttrSpan attrs);
  Exprs RunAll(const OpDef& def, TensorSpan inputs, AttrSpan attrs);
  // Run, without the checks, for an op of one output and no attributes whose arity is known good.
  Expr RunPlain(const OpDef& def, TensorSpan inputs);

 private:
  Context* context_;
  const OpInfo* info_;
  bool no_grad_;
  absl::Status status_;
};

// Sorts the arguments of Call into inputs and attributes.
class Arguments {
 public:
  Arguments();
  ~Arguments();

  void Add(const Builder& builder) { builder_ = const_cast<Builder*>(&builder); }
  void Add(const Expr& input);
  void Add(const Exprs& inputs);
  void Add(AttrSpan attrs);
  template <typename T>
    requires std::is_constructible_v<Attr, const T&>
  void Add(const T& attr) {
    AddAttr(Attr(attr));
  }

  Expr Run(const OpDef& def) { return builder_->Run(def, inputs_, attrs_); }
  Exprs RunAll(const OpDef& def) { return builder_->RunAll(def, inputs_, attrs_); }

 private:
  void AddAttr(Attr attr);

  Builder* builder_ = nullptr;
  TensorPointers inputs_;
  absl::InlinedVector<Attr, 6> attrs_;
};

// Runs an op. Each Expr or Exprs is an input, and anything else is an attribute (Attr() for none).
// An op with no inputs is given the builder first.
template <OpName kName, typename First, typename... Rest>
Expr Call(const First& first, const Rest&... rest) {
  if constexpr (std::is_same_v<First, Expr> && (std::is_same_v<Rest, Expr> && ...)) {
    Tensor* const inputs[] = {first.get(), rest.get()...};
    return first.builder().Run(*kOp<kName>, inputs, {});
  } else {
    Arguments arguments;
    arguments.Add(first);
    (arguments.Add(rest), ...);
    return arguments.Run(*kOp<kName>);
  }
}

// The same for an op with several outputs. It gives the right number even after an error, unless
// they are a list.
template <OpName kName, typename... Args>
Exprs CallAll(const Args&... args) {
  Arguments arguments;
  (arguments.Add(args), ...);
  return arguments.RunAll(*kOp<kName>);
}

// An operand of an arithmetic operator: an expression, or a number that takes the other's dtype.
struct Operand {
  Operand(const Expr& value) : expr(&value) {}
  Operand(double value) : number(value) {}
  const Expr* expr = nullptr;
  double number = 0;
};

Expr Binary(const OpDef& def, Operand a, Operand b);

template <typename A, typename B>
concept ExprOperands = (std::is_same_v<A, Expr> || std::is_same_v<B, Expr>) &&
                       std::is_constructible_v<Operand, A> && std::is_constructible_v<Operand, B>;

#define TL_EXPR_BINARY(name, type)    \
  template <typename A, typename B>   \
    requires ExprOperands<A, B>       \
  Expr name(const A& a, const B& b) { \
    return Binary(*kOp<type>, a, b);  \
  }
TL_EXPR_BINARY(operator+, "Add")
TL_EXPR_BINARY(operator-, "Sub")
TL_EXPR_BINARY(operator*, "Mul")
TL_EXPR_BINARY(operator/, "Div")
TL_EXPR_BINARY(operator<, "Less")
TL_EXPR_BINARY(operator<=, "LessEqual")
TL_EXPR_BINARY(operator>, "Greater")
TL_EXPR_BINARY(operator>=, "GreaterEqual")
TL_EXPR_BINARY(Equal, "Equal")
TL_EXPR_BINARY(NotEqual, "NotEqual")
#undef TL_EXPR_BINARY

Expr operator-(const Expr& x);
// At least one of `x` and `y` is an expression.
Expr Select(const Expr& condition, Operand x, Operand y);

// A shape to give to an op: constants where they are known, and otherwise an int64 vector.
struct ShapeArg {
  ShapeArg(DimSpan known) : dims(known.begin(), known.end()) {}
  ShapeArg(Dims known) : dims(std::move(known)) {}
  explicit ShapeArg(Expr vector) : dynamic(std::move(vector)), is_static(false) {}
  Dims dims;
  Expr dynamic;
  bool is_static = true;
};
ShapeArg ShapeOf(const Expr& x);

// These five give `x` itself when there is nothing to do.
Expr Cast(const Expr& x, DType dtype);
Expr Reshape(const Expr& x, const ShapeArg& shape);
Expr BroadcastTo(const Expr& x, const ShapeArg& shape);
Expr SumTo(const Expr& x, const ShapeArg& shape);
Expr Transpose(const Expr& x, DimSpan perm);

// The elements from `begin` up to `end` along one axis of a tensor of known rank.
Expr SliceAxis(const Expr& x, int axis, int64_t begin, int64_t end, int64_t step = 1);
Expr ZerosLike(const Expr& x);

}  // namespace tapeline
