// NumPy's .npy format, which holds one array.
#pragma once

#include "core/tensor.h"
#include "files/disk.h"

namespace tapeline {

absl::Status WriteNpy(Tensor& tensor, Append append);
absl::StatusOr<TensorRef> ReadNpy(absl::string_view contents);

}  // namespace tapeline
