// Joining tensors along an axis, and taking them apart.

#include <algorithm>

#include "ops/axes.h"
#include "ops/expansion.h"

namespace tapeline {
namespace {

// What is known of the shape that the inputs share. Their sizes along `free_axis`, if there is one,
// may differ.
absl::StatusOr<Shape> SharedShape(const Op& op, const Attr& free_axis) {
  if (op.inputs.empty()) return InvalidArgument("there must be at least one tensor");
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kAnyDType));
  Shape shared = Shape::Unknown();
  const Tensor* first = nullptr;
  for (const Tensor* x : op.inputs) {
    if (!x->has_rank()) continue;
    TL_RETURN_IF_ERROR(CheckAxes(*x, free_axis));
    const Shape shape = free_axis.is_none() ? x->shape() : WithDim(*x, free_axis.as_int(), 0);
    if (first == nullptr) {
      first = x;
      shared = shape;
    } else if (!Compatible(shared, shape)) {
      return InvalidArgument("shapes ", ToString(first->shape()), " and ", ToString(x->shape()),
                             " do not match");
    }
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (shared.dims[axis] == kUnknownDim) shared.dims[axis] = shape.dims[axis];
    }
  }
  return shared;
}

absl::Status InferConcat(const Op& op, Types& out) {
  const int64_t axis = op.attr(0).as_int();
  TL_ASSIGN_OR_RETURN(Shape shape, SharedShape(op, op.attr(0)));
  int64_t total = 0;
  for (const Tensor* x : op.inputs) {
    const int64_t dim = DimAlong(*x, axis);
    if (dim == kUnknownDim) {
      total = kUnknownDim;
      break;
    }
    if (__builtin_add_overflow(total, dim, &total)) return InvalidArgument("too many elements");
  }
  if (shape.has_rank) shape.dims[FromFront(axis, shape.rank())] = total;
  return Give(out, op.input(0).dtype(), std::move(shape));
}

absl::Status InferStack(const Op& op, Types& out) {
  TL_ASSIGN_OR_RETURN(Shape shape, SharedShape(op, Attr()));
  if (shape.has_rank) {
    TL_ASSIGN_OR_RETURN(const int axis, ResolveAxis(op.attr(0).as_int(), shape.rank() + 1));
    shape.dims.insert(shape.dims.begin() + axis, static_cast<int64_t>(op.inputs.size()));
  }
  return Give(out, op.input(0).dtype(), std::move(shape));
}

void ExpandStack(Expansion& e) {
  Exprs parts = e.inputs();
  for (Expr& part : parts) part = Call<"ExpandDims">(part, Dims{e.attr(0).as_int()});
  e.Return(Call<"Concat">(parts, e.attr(0)));
}

// Each output is a handle, so a broadcast axis of any length must not be taken at its word.
constexpr int64_t kMostUnstacked = 1 << 24;

// None if the shape rule will refuse the op.
size_t CountUnstacked(const Op& op) {
  if (!CheckAxes(op.input(0), op.attr(0)).ok()) return 0;
  const int64_t count = DimAlong(op.input(0), op.attr(0).as_int());
  return count == kUnknownDim || count > kMostUnstacked ? 0 : count;
}

absl::Status InferUnstack(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  const int64_t axis = op.attr(0).as_int();
  TL_RETURN_IF_ERROR(CheckAxes(x, axis));
  const size_t count = CountUnstacked(op);
  if (static_cast<int64_t>(count) != DimAlong(x, axis)) {
    return InvalidArgument("the size of axis ", axis, " of ", ToString(x),
                           " must be known, and at most ", kMostUnstacked);
  }
  TensorType part = x.type();
  part.shape.dims.erase(part.shape.dims.begin() + FromFront(axis, x.rank()));
  out.insert(out.end(), count, part);
  return absl::OkStatus();
}

void ExpandUnstack(Expansion& e) {
  const Expr x = e.input(0);
  const int axis = FromFront(e.attr(0).as_int(), x.rank());
  for (int64_t i = 0; i < x.dim(axis); ++i) {
    e.Return(Reshape(SliceAxis(x, axis, i, i + 1), e.output_type().shape.dims));
  }
}

absl::Status InferSplit(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  const DimSpan sizes = op.attr(0).as_ints();
  const int64_t axis = op.attr(1).as_int();
  TL_RETURN_IF_ERROR(CheckAxes(x, axis));
  const int64_t dim = DimAlong(x, axis);
  const auto open = std::ranges::count(sizes, -1);
  bool fits = open <= 1;
  int64_t given = 0;
  for (const int64_t size : sizes) {
    if (size != -1) fits &= size >= 0 && !__builtin_add_overflow(given, size, &given);
  }
  if (!fits || (dim != kUnknownDim && (open == 1 ? given > dim : given != dim))) {
    return InvalidArgument("sizes ", ToString(sizes), " do not divide up axis ", axis, " of shape ",
                           ToString(x.shape()));
  }
  const int64_t rest = dim == kUnknownDim ? kUnknownDim : dim - given;
  for (const int64_t size : sizes) {
    out.push_back({x.dtype(), WithDim(x, axis, size == -1 ? rest : size)});
  }
  return absl::OkStatus();
}

void ExpandSplit(Expansion& e) {
  const int axis = FromFront(e.attr(1).as_int(), e.input(0).rank());
  int64_t begin = 0;
  for (size_t i = 0; i < e.attr(0).count(); ++i) {
    const int64_t end = begin + e.output_type(i).shape.dims[axis];
    e.Return(SliceAxis(e.input(0), axis, begin, end));
    begin = end;
  }
}

const DefineOps kJoiningOps{
    {.signature = "Concat(xs[], axis: int = 0)",
     .doc = "The tensors, one after another along an axis that they have.",
     .traits = kLinear,
     .infer = InferConcat},
    {.signature = "Stack(xs[], axis: int = 0)",
     .doc = "Tensors of one shape, one after another along a new axis.",
     .traits = kLinear,
     .infer = InferStack,
     .decompose = ExpandStack},
    {.signature = "Unstack(x, axis: int = 0) -> parts[]",
     .doc = "Each slice along an axis, whose size must be known, without that axis.",
     .traits = kLinear,
     .infer = InferUnstack,
     .decompose = ExpandUnstack,
     .count_outputs = CountUnstacked},
    {.signature = "Split(x, sizes: int[], axis: int = 0) -> parts[]",
     .doc = "Consecutive parts with those sizes along the axis. One size may be -1, for the rest.",
     .traits = kLinear,
     .infer = InferSplit,
     .decompose = ExpandSplit,
     .count_outputs = [](const Op& op) { return op.attr(0).count(); }},
};

}  // namespace
}  // namespace tapeline
