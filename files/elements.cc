#include "files/elements.h"

#include <algorithm>

#include "eager/dense.h"
#include "eager/eager_context.h"
#include "ops/dispatch.h"

namespace tapeline {

absl::StatusOr<TensorRef> Snapshot(Tensor& tensor) {
  if (tensor.is_dense() || tensor.kind() == Tensor::kVariable) {
    return ValueOf(EagerContext::Default(), tensor);
  }
  return FailedPrecondition("a symbol of type ", ToString(tensor), " has no value to save");
}

absl::StatusOr<std::string> BytesOf(const Tensor& dense) {
  if (!dense.is_dense()) return InvalidArgument("a constant must be a concrete tensor");
  std::string bytes(dense.view().bytes(), '\0');
  TL_RETURN_IF_ERROR(CopyElements(dense.view(), bytes.data()));
  return bytes;
}

absl::StatusOr<TensorRef> TensorFromBytes(DType dtype, DimSpan dims, absl::string_view bytes) {
  TL_RETURN_IF_ERROR(CheckDims(dims, /*allow_unknown=*/false));
  if (const size_t size = NumElements(dims) * SizeOf(dtype); size != bytes.size()) {
    return InvalidArgument(ToString(TensorType{dtype, dims}), " takes ", size,
                           " bytes, and there are ", bytes.size());
  }
  TL_ASSIGN_OR_RETURN(TensorRef tensor, Dense::New(dtype, dims, nullptr));
  if (dtype == DType::kBool) {
    std::ranges::copy(bytes, tensor->view().as<bool>());  // any byte but 0 is true
  } else {
    std::ranges::copy(bytes, tensor->view().as<char>());
  }
  return tensor;
}

}  // namespace tapeline
