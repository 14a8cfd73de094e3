// Reads the JSON header of a safetensors file. No tree of JSON values is built, since freeing one
// allocates, and so could end the process.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "core/shape.h"
#include "core/status.h"

namespace tapeline {

// A field that is missing, or of the wrong kind, is left empty.
struct TensorDescription {
  std::optional<std::string> dtype;
  std::optional<Dims> shape;
  std::optional<Dims> data_offsets;
};

absl::StatusOr<std::map<std::string, TensorDescription>> ParseSafetensorsHeader(
    absl::string_view text);

}  // namespace tapeline
