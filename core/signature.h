// The parser for the signatures in op records.
#pragma once

#include "absl/strings/string_view.h"
#include "core/op.h"

namespace tapeline {

// The op type that a signature starts with.
absl::string_view SignatureType(absl::string_view signature);

// Fills in the inputs, attributes and outputs from def.signature.
absl::Status ParseSignature(OpDef& def);

}  // namespace tapeline
