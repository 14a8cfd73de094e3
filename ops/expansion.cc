#include "ops/expansion.h"

#include <algorithm>
#include <optional>

#include "core/annotations.h"
#include "core/hash_map.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

// What the parts of a composite carry. The outermost composite is the one that the user wrote.
OpInfo InfoForParts(const Op& op) {
  OpInfo info = op.info ? *op.info : OpInfo();
  const auto names_whole = [](const auto& annotation) { return annotation.first == kPartOf; };
  if (std::ranges::none_of(info.annotations, names_whole)) {
    info.annotations.emplace_back(kPartOf, op.def->type);
  }
  return info;
}

}  // namespace

void Expansion::Return(const Exprs& outputs) {
  for (const Expr& output : outputs) Return(output);
}

bool HasKnownShapeInput(const Op& op) { return HasShapeInput(op) && op.inputs.back()->is_dense(); }

absl::Status ExecuteWithShapeAttr(Context& context, const Op& op, TensorRef* out) {
  if (const absl::Status status = ShapeOperand(op).status(); !status.ok()) return Blame(op, status);
  const View& vector = op.inputs.back()->view();
  Shape shape;
  for (int64_t i = 0; i < vector.size; ++i) {
    shape.dims.push_back(vector.as<int64_t>()[i * vector.stride(0)]);
  }
  std::vector<Attr> attrs(op.attrs.begin(), op.attrs.end());
  attrs.front() = shape;
  Op folded = op;
  folded.inputs.remove_suffix(1);
  folded.attrs = attrs;
  return context.Execute(folded, out);
}

bool CanExpand(const Op& op) {
  return op.def->decompose && std::ranges::all_of(op.inputs, &Tensor::is_static) &&
         (!HasShapeInput(op) || HasKnownShapeInput(op));
}

absl::Status Expand(Context& context, const Op& op, TensorRef* out) {
  if (HasKnownShapeInput(op)) return ExecuteWithShapeAttr(context, op, out);
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  Op whole = op;
  std::optional<OpInfo> info;
  if (op.def->Has(kCanFail)) whole.info = &info.emplace(InfoForParts(op));
  Expansion expansion(context, whole, types);
  op.def->decompose(expansion);
  TL_RETURN_IF_ERROR(expansion.status());
  const auto fits = [](const TensorRef& output, const TensorType& type) {
    return output && output->dtype() == type.dtype && Compatible(output->shape(), type.shape);
  };
  if (!std::ranges::equal(expansion.outputs_, types, fits)) {
    return Blame(op, absl::InternalError("the decomposition and the shape rule disagree"));
  }
  std::ranges::move(expansion.outputs_, out);
  return MakeDistinct(context, op, {out, types.size()});
}

absl::Status MakeDistinct(Context& context, const Op& origin, absl::Span<TensorRef> results) {
  HashSet<const Tensor*> seen;
  if (results.size() > 1) seen.insert(origin.inputs.begin(), origin.inputs.end());
  for (TensorRef& result : results) {
    const bool is_repeated = results.size() > 1 ? !seen.insert(result.get()).second
                                                : std::ranges::count(origin.inputs, &*result) > 0;
    if (!is_repeated) continue;
    const TensorRef repeated = std::move(result);
    Tensor* const input = repeated.get();
    TL_RETURN_IF_ERROR(
        context.Execute({kOp<"Identity">, {&input, 1}, {}, nullptr, origin.no_grad}, &result));
  }
  return absl::OkStatus();
}

}  // namespace tapeline
