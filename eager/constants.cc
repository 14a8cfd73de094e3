// How the eager context makes constants, and gives tensors new handles.
#include <algorithm>

#include "eager/dense.h"
#include "eager/eager_context.h"

namespace tapeline {
namespace {

absl::Status Const(EagerContext&, const Op& op, TensorRef* out) {
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  TL_ASSIGN_OR_RETURN(*out, Dense::Alias(op.attr(0).as_tensor()));
  return absl::OkStatus();
}

absl::Status Scalar(EagerContext& context, const Op& op, TensorRef* out) {
  const DType dtype = op.attr(1).as_dtype();
  *out = Dense::TryNew(dtype, {}, 1, context.budget());
  if (!*out) return Blame(op, OutOfMemory(SizeOf(dtype), context.budget()));
  const Attr& value = op.attr(0);
  if (value.kind() == AttrKind::kInt) {
    StoreInt(value.as_int(), dtype, (*out)->view().data);
  } else {
    StoreDouble(value.as_float(), dtype, (*out)->view().data);
  }
  return absl::OkStatus();
}

absl::Status Dimensions(EagerContext& context, const Op& op, TensorRef* out) {
  const Tensor& x = op.input(0);
  TL_ASSIGN_OR_RETURN(*out, Dense::New(DType::kInt64, {x.rank()}, context.budget()));
  std::ranges::copy(x.dims(), (*out)->view().as<int64_t>());
  return absl::OkStatus();
}

absl::Status AliasLastInputs(EagerContext&, const Op& op, TensorRef* out) {
  for (const Tensor* input : op.inputs.last(NumOutputs(op))) {
    TL_ASSIGN_OR_RETURN(*out++, Dense::Alias(*input));
  }
  return absl::OkStatus();
}

const DefineEagerHandler kConstantsHandlers[] = {
    {"Const", Const},
    {"Scalar", Scalar},
    {"IntScalar", Scalar},
    {"Shape", Dimensions},
    {"Identity", AliasLastInputs},
    {"Afresh", AliasLastInputs},
    {"StopGradient", AliasLastInputs},
    {"CustomGradient", AliasLastInputs},
};

}  // namespace
}  // namespace tapeline
