// Scaled dot-product attention and its gradient, defined by their decompositions.

#include <limits>

#include "ops/math.h"
#include "ops/matrices.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

constexpr double kMasked = -std::numeric_limits<double>::infinity();

// The batch shape of the result. The op has `operands` float inputs, and then perhaps a mask.
absl::StatusOr<Shape> CheckAttention(const Op& op, size_t operands) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs.first(operands), kFloats));
  const Tensor &q = op.input(0), &k = op.input(1), &v = op.input(2);
  Shape batch;
  for (const Tensor* operand : op.inputs.first(3)) {
    TL_RETURN_IF_ERROR(CheckLeastRank(*operand, 2));
    TL_ASSIGN_OR_RETURN(batch, Broadcast(batch, BatchShape(*operand)));
  }
  if (!Compatible(DimFromEnd(q, -1), DimFromEnd(k, -1))) {
    return InvalidArgument("queries ", ToString(q), " and keys ", ToString(k),
                           " differ in their features");
  }
  if (!Compatible(DimFromEnd(k, -2), DimFromEnd(v, -2))) {
    return InvalidArgument("keys ", ToString(k), " and values ", ToString(v),
                           " differ in their positions");
  }
  if (op.inputs.size() == operands) return batch;

  const Tensor& mask = op.input(operands);
  if (mask.dtype() != DType::kBool && mask.dtype() != q.dtype()) {
    return InvalidArgument("the mask must be bool or ", Name(q.dtype()), ", got ", ToString(mask));
  }
  const Shape scores = Append(batch, {DimFromEnd(q, -2), DimFromEnd(k, -2)});
  const absl::StatusOr<Shape> masked = Broadcast(scores, mask.shape());
  if (!masked.ok() || !Compatible(*masked, scores)) {
    return InvalidArgument("the mask ", ToString(mask), " does not broadcast to the scores ",
                           ToString(scores));
  }
  return batch;
}

// The type of `rows`' positions by `columns`' features, over the whole batch.
TensorType Batched(const Shape& batch, const Tensor& rows, const Tensor& columns) {
  return {rows.dtype(), Append(batch, {DimFromEnd(rows, -2), DimFromEnd(columns, -1)})};
}

absl::Status InferAttention(const Op& op, Types& out) {
  TL_ASSIGN_OR_RETURN(const Shape batch, CheckAttention(op, 3));
  out.push_back(Batched(batch, op.input(0), op.input(2)));
  return absl::OkStatus();
}

absl::StatusOr<Shape> CheckAttentionGrad(const Op& op) {
  TL_ASSIGN_OR_RETURN(Shape batch, CheckAttention(op, 4));
  TL_RETURN_IF_ERROR(
      CheckGradientShape(op.input(3), Batched(batch, op.input(0), op.input(2)).shape));
  return batch;
}

absl::Status InferAttentionGrad(const Op& op, Types& out) {
  TL_ASSIGN_OR_RETURN(const Shape batch, CheckAttentionGrad(op));
  for (const Tensor* x : op.inputs.first(3)) out.push_back(Batched(batch, *x, *x));
  return absl::OkStatus();
}

absl::Status InferAttentionMaskGrad(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckAttentionGrad(op).status());
  TL_RETURN_IF_ERROR(CheckDType(op.input(4), kFloats));
  return Give(out, op.input(4).dtype(), op.input(4).shape());
}

// The terms that the three decompositions share.
struct Terms {
  Terms(Expansion& e, size_t operands)
      : q(Widen(e.input(0))),
        k(Widen(e.input(1))),
        v(Widen(e.input(2))),
        scale(AttentionScale(e.attr(1), q.dim(-1))) {
    Expr scores = MatMul(q * scale, MatrixTranspose(k));
    if (e.num_inputs() > operands) {
      const Expr mask = Widen(e.input(operands));
      scores = scores + (mask.dtype() == DType::kBool ? Select(mask, q.Like(0), kMasked) : mask);
    }
    if (e.attr(0).as_bool()) {
      scores =
          Select(Call<"Tril">(e.Full({q.dim(-2), k.dim(-2)}, 1, DType::kBool)), scores, kMasked);
    }
    weights = scores;
    if (k.dim(-2) == 0) return;
    const Expr sees_nothing = Equal(Call<"Max">(scores, Dims{-1}, true), kMasked);
    weights = Replace(Call<"Softmax">(Replace(scores, sees_nothing, 0)), sees_nothing, 0);
  }

  Expr ScoreGradient(const Expr& dy) const {
    const Expr weighted = weights * MatMul(dy, MatrixTranspose(v));
    return weighted - weights * Call<"Sum">(weighted, Dims{-1}, true);
  }

  Expr q, k, v;
  double scale;
  Expr weights;
};

void DecomposeAttention(Expansion& e) {
  const Terms terms(e, 3);
  e.Return(Cast(MatMul(terms.weights, terms.v), e.output_type().dtype));
}

void DecomposeAttentionGrad(Expansion& e) {
  const Terms terms(e, 4);
  const Expr dy = Widen(e.input(3));
  const Expr scaled = terms.ScoreGradient(dy) * terms.scale;
  for (const Expr& gradient : {MatMul(scaled, terms.k), MatMul(MatrixTranspose(scaled), terms.q),
                               MatMul(MatrixTranspose(terms.weights), dy)}) {
    e.Return(Cast(gradient, e.output_type().dtype));
  }
}

void DecomposeAttentionMaskGrad(Expansion& e) {
  const Expr scores = Terms(e, 4).ScoreGradient(Widen(e.input(3)));
  e.Return(Cast(SumTo(scores, e.input(4).dims()), e.output_type().dtype));
}

const DefineOps kAttentionOps{
    {.signature = "Attention(q, k, v, mask?, causal: bool = false, scale: float?)",
     .doc =
         "softmax(scale q kᵀ + mask) v, on operands of shape [..., position, feature] whose "
         "leading axes broadcast. `scale` defaults to one over the root of the keys' features. A "
         "bool mask is true where a query may see a key. With `causal`, query i sees only keys 0 "
         "to i. A query that sees no key gives zeros.",
     .infer = InferAttention,
     .decompose = DecomposeAttention},
    {.signature =
         "AttentionGrad(q, k, v, dy, mask?, causal: bool = false, scale: float?) -> dq, dk, dv",
     .doc = "The gradients of Attention, before they are summed over broadcast axes.",
     .traits = kInternal,
     .infer = InferAttentionGrad,
     .decompose = DecomposeAttentionGrad},
    {.signature = "AttentionMaskGrad(q, k, v, dy, mask, causal: bool = false, scale: float?)",
     .doc = "The gradient of Attention for a mask of floats.",
     .traits = kInternal,
     .infer = InferAttentionMaskGrad,
     .decompose = DecomposeAttentionMaskGrad},
};

}  // namespace
}  // namespace tapeline
