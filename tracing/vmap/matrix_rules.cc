// Batching rules for matrix algebra, convolution and pooling.
#include <algorithm>

#include "tracing/vmap/vmap.h"

namespace tapeline {
namespace {

Expr ToOutputShape(Batching& b, const Expr& result) {
  return Reshape(result, b.WithBatch(b.types[0].shape.dims));
}

// Both operands as stacks of matrices that broadcast. A first vector is a row, and a second one a
// column.
Exprs AsMatrices(Batching& b) {
  const int rank = std::max({b.op.input(0).rank(), b.op.input(1).rank(), 2});
  Exprs operands;
  for (size_t i = 0; i < 2; ++i) {
    Dims dims = Joined<Dims>(b.op.input(i).dims());
    if (dims.size() == 1) dims.insert(i == 0 ? dims.begin() : dims.end(), 1);
    if (b.is_batched(i)) dims = b.WithBatch(Joined<Dims>(Dims(rank - dims.size(), 1), dims));
    operands.push_back(Reshape(b.aligned(i, b.op.input(i).rank()), dims));
  }
  return operands;
}

Exprs MatMul(Batching& b) {
  const Exprs operands = AsMatrices(b);
  const Expr& left = operands[0];
  const Expr& right = operands[1];
  // An outer product, as in each example's gradient of a dense layer, is a broadcast multiply.
  if (left.dim(-1) == 1) return {ToOutputShape(b, left * right)};
  // With one operand shared, the batch joins the other's rows or columns, to make one large
  // product.
  if (right.rank() == 2) {
    const Dims rows{NumElements(left.dims().first(left.rank() - 1)), left.dim(-1)};
    return {ToOutputShape(b, Call<"MatMul">(Reshape(left, rows), right))};
  }
  if (left.rank() == 2 && right.rank() == 3 && right.dim(-1) == 1) {
    return {ToOutputShape(
        b, Call<"MatMul">(Reshape(right, right.dims().first(2)), Transpose(left, {1, 0})))};
  }
  return {ToOutputShape(b, b.Apply(operands)[0])};
}

// Joins the batch axis to the front of an item's `axis`; and the reverse.
Expr Fold(const Expr& stack, int axis) {
  if (!stack) return stack;
  Dims dims = Joined<Dims>(stack.dims().subspan(1));
  dims[axis] *= stack.dim(0);
  return Reshape(MoveAxis(stack, 0, axis), dims);
}

Expr Unfold(Batching& b, const Expr& folded, int axis) {
  Dims dims = b.types[0].shape.dims;
  dims.insert(dims.begin() + axis, b.size());
  return MoveAxis(Reshape(folded, dims), axis, 0);
}

// The attributes for a result that is folded at `axis`. A shape among them is the result's.
std::vector<Attr> FoldedAttrs(Batching& b, int axis) {
  std::vector<Attr> attrs(b.op.attrs.begin(), b.op.attrs.end());
  if (attrs.back().kind() != AttrKind::kShape) return attrs;
  Shape shape = attrs.back().as_shape();
  shape.dims[axis] *= b.size();
  attrs.back() = shape;
  return attrs;
}

constexpr int kImages = 0;
constexpr int kChannels = 3;

Exprs Pool(Batching& b) {
  Exprs inputs = b.stacked();
  for (Expr& input : inputs) input = Fold(input, kImages);
  return {Unfold(b, b.Apply(inputs, FoldedAttrs(b, kImages))[0], kImages)};
}

// Items that share a filter are just more images. Otherwise each is a group of channels.
Exprs Convolve(Batching& b) {
  if (b.size() == 0) return {b.Full(b.WithBatch(b.types[0].shape.dims), 0, b.types[0].dtype)};
  if (b.op.def != kOp<"Conv2DBackpropFilter"> && !b.is_batched(1)) {
    const Exprs inputs{Fold(b.stacked(0), kImages), b.Borrow(b.op.inputs[1])};
    return {Unfold(b, b.Apply(inputs, FoldedAttrs(b, kImages))[0], kImages)};
  }
  constexpr int kGroups = 4;
  std::vector<Attr> attrs = FoldedAttrs(b, kChannels);
  attrs[kGroups] = attrs[kGroups].as_int() * b.size();
  return {Unfold(b,
                 b.Apply({Fold(b.stacked(0), kChannels), Fold(b.stacked(1), kChannels)}, attrs)[0],
                 kChannels)};
}

const DefineBatching kMatrixRules[] = {
    {{"MatMul"}, MatMul},
    {{"Solve", "TriangularSolve"},
     [](Batching& b) { return Exprs{ToOutputShape(b, b.Apply(AsMatrices(b))[0])}; }},
    {{"MaxPool", "MaxPoolGrad", "MaxPoolGradGrad", "AvgPool", "AvgPoolGrad"}, Pool},
    {{"Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter"}, Convolve},
};

}  // namespace
}  // namespace tapeline
