// The safetensors format: the length of a JSON header, that header, and the tensors' elements.
#pragma once

#include <map>
#include <string>

#include "core/tensor.h"
#include "files/disk.h"

namespace tapeline {

using NamedTensors = std::map<std::string, TensorRef, std::less<>>;

// Any of the tensors may be a variable.
absl::Status WriteSafetensors(const NamedTensors& tensors, Append append);
absl::StatusOr<NamedTensors> ReadSafetensors(absl::string_view contents);

}  // namespace tapeline
