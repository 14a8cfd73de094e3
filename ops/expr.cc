#include "ops/expr.h"

#include <algorithm>
#include <limits>

namespace tapeline {
namespace {

using Attrs = absl::InlinedVector<Attr, 6>;

// Authors write 0 for a float, and a list of dimensions for a shape.
Attr Coerced(const Attr& attr, const AttrSpec& spec) {
  if (attr.kind() != AttrKind::kInt || spec.is_list) return attr;
  if (spec.kind == AttrKind::kShape && attr.is_list()) return Shape(attr.as_ints());
  if (spec.kind == AttrKind::kFloat) return static_cast<double>(attr.as_int());
  return attr;
}

// Gives `op` the attributes that its signature asks for, using `storage` if they have to change.
absl::Status Complete(Op& op, Attrs& storage) {
  const std::vector<AttrSpec>& specs = op.def->attrs;
  if (!op.def->is_defined()) return Unimplemented("there is no op '", op.def->type, "'");
  if (op.attrs.size() > specs.size()) return Blame(op, InvalidArgument("too many attributes"));
  if (!std::ranges::equal(op.attrs, specs, {}, &Attr::kind, &AttrSpec::kind)) {
    for (size_t i = 0; i < specs.size(); ++i) {
      storage.push_back(i < op.attrs.size() ? Coerced(op.attrs[i], specs[i])
                                            : specs[i].default_value);
    }
    op.attrs = storage;
  }
  return CheckSignature(op);
}

absl::Status CheckNotNull(const OpDef& def, TensorSpan inputs) {
  if (std::ranges::count(inputs, nullptr) == 0) return absl::OkStatus();
  return Error(absl::StatusCode::kInternal, def.type, ": an input is null");
}

Expr WithShape(const OpDef& def, const Expr& x, const ShapeArg& shape) {
  if (!x) return x;
  if (!shape.is_static) return x.builder().Run(def, {x.get(), shape.dynamic.get()}, {});
  if (x.get()->is_static() && x.dims() == DimSpan(shape.dims)) return x;
  const Attr attr = Shape(shape.dims);
  return x.builder().Run(def, {x.get()}, {&attr, 1});
}

}  // namespace

Expr Expr::Like(double value) const { return builder_->Scalar(value, dtype()); }

Expr Builder::Fail(const absl::Status& status) {
  status_.Update(status);
  return {*this, TensorRef()};
}

Exprs Builder::Borrow(TensorSpan tensors) {
  Exprs exprs;
  exprs.reserve(tensors.size());
  for (Tensor* tensor : tensors) exprs.emplace_back(*this, tensor);
  return exprs;
}

Expr Builder::Scalar(double value, DType dtype) {
  const Attr attrs[] = {value, dtype};
  return Run(*kOp<"Scalar">, {}, attrs);
}

Expr Builder::IntScalar(int64_t value, DType dtype) {
  const Attr attrs[] = {value, dtype};
  return Run(*kOp<"IntScalar">, {}, attrs);
}

Expr Builder::Full(DimSpan dims, double value, DType dtype) {
  return BroadcastTo(Scalar(value, dtype), dims);
}

Expr Builder::Run(const OpDef& def, TensorSpan inputs, AttrSpan attrs) {
  const bool is_plain = attrs.empty() && def.attrs.empty() && inputs.size() == def.inputs.size() &&
                        def.Has(kElementwise) && def.outputs.size() == 1;
  if (is_plain) return RunPlain(def, inputs);
  if (!ok()) return Fail(status_);
  Op op{&def, inputs, attrs, info_, no_grad_};
  Attrs storage;
  TensorRef out;
  absl::Status status = CheckNotNull(def, inputs);
  if (status.ok()) status = Complete(op, storage);
  if (status.ok() && NumOutputs(op) > 1) status = Blame(op, InvalidArgument("needs CallAll"));
  if (status.ok()) status = context_->Execute(op, &out);
  return status.ok() ? Expr(*this, std::move(out)) : Fail(status);
}

Expr Builder::RunPlain(const OpDef& def, TensorSpan inputs) {
  if (!ok()) return Fail(status_);
  for (const Tensor* input : inputs) {
    if (!input) return Fail(CheckNotNull(def, inputs));
  }
  TensorRef out;
  const absl::Status status = context_->Execute({&def, inputs, {}, info_, no_grad_}, &out);
  return status.ok() ? Expr(*this, std::move(out)) : Fail(status);
}

Exprs Builder::RunAll(const OpDef& def, TensorSpan inputs, AttrSpan attrs) {
  Op op{&def, inputs, attrs, info_, no_grad_};
  Attrs storage;
  if (ok()) status_ = CheckNotNull(def, inputs);
  if (ok()) status_ = Complete(op, storage);
  TensorRefs out(ok() ? NumOutputs(op) : def.outputs.size());
  if (ok()) status_ = context_->Execute(op, out.data());
  Exprs results;
  results.reserve(out.size());
  for (TensorRef& tensor : out) results.emplace_back(*this, ok() ? std::move(tensor) : nullptr);
  return results;
}

Arguments::Arguments() = default;
Arguments::~Arguments() = default;

void Arguments::Add(const Expr& input) {
  if (!builder_) builder_ = &input.builder();
  inputs_.push_back(input.get());
}

void Arguments::Add(const Exprs& inputs) {
  for (const Expr& input : inputs) Add(input);
}

void Arguments::Add(AttrSpan attrs) { attrs_.insert(attrs_.end(), attrs.begin(), attrs.end()); }
void Arguments::AddAttr(Attr attr) { attrs_.push_back(std::move(attr)); }

Expr Binary(const OpDef& def, Operand a, Operand b) {
  if (!a.expr) return Binary(def, b.expr->Like(a.number), b);
  if (!b.expr) return Binary(def, a, a.expr->Like(b.number));
  return a.expr->builder().Run(def, {a.expr->get(), b.expr->get()}, {});
}

Expr operator-(const Expr& x) { return Call<"Neg">(x); }

Expr Select(const Expr& condition, Operand x, Operand y) {
  if (!x.expr) return Select(condition, y.expr->Like(x.number), y);
  if (!y.expr) return Select(condition, x, x.expr->Like(y.number));
  return Call<"Select">(condition, *x.expr, *y.expr);
}

ShapeArg ShapeOf(const Expr& x) {
  return !x || x.get()->is_static() ? ShapeArg(x.dims()) : ShapeArg(Call<"Shape">(x));
}

Expr Cast(const Expr& x, DType dtype) { return x.dtype() == dtype ? x : Call<"Cast">(x, dtype); }
Expr Reshape(const Expr& x, const ShapeArg& shape) { return WithShape(*kOp<"Reshape">, x, shape); }
Expr SumTo(const Expr& x, const ShapeArg& shape) { return WithShape(*kOp<"SumTo">, x, shape); }

Expr BroadcastTo(const Expr& x, const ShapeArg& shape) {
  return WithShape(*kOp<"BroadcastTo">, x, shape);
}

Expr Transpose(const Expr& x, DimSpan perm) {
  bool is_identity = std::ssize(perm) == x.rank();
  for (int64_t i = 0; i < std::ssize(perm); ++i) is_identity &= perm[i] == i;
  return is_identity ? x : Call<"Transpose">(x, perm);
}

Expr SliceAxis(const Expr& x, int axis, int64_t begin, int64_t end, int64_t step) {
  if (!x) return x;
  const size_t count = (axis < 0 ? axis + x.rank() : axis) + 1;
  Dims begins(count, 0);
  Dims ends(count, std::numeric_limits<int64_t>::max());
  Dims steps(count, 1);
  begins.back() = begin;
  ends.back() = end;
  steps.back() = step;
  return Call<"Slice">(x, begins, ends, steps);
}

Expr ZerosLike(const Expr& x) { return BroadcastTo(x.Like(0), ShapeOf(x)); }

}  // namespace tapeline
