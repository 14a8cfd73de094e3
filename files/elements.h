// Tensors to and from the row-major, little-endian bytes that every format stores.
#pragma once

#include <bit>
#include <string>

#include "core/status.h"
#include "core/tensor.h"

namespace tapeline {

static_assert(std::endian::native == std::endian::little, "files hold little-endian numbers");

// A concrete tensor itself, or the current value of a variable.
absl::StatusOr<TensorRef> Snapshot(Tensor& tensor);

absl::StatusOr<std::string> BytesOf(const Tensor& dense);

// Checks the dimensions, and that there are just enough bytes for them.
absl::StatusOr<TensorRef> TensorFromBytes(DType dtype, DimSpan dims, absl::string_view bytes);

}  // namespace tapeline
