// Strings, types and attributes, as they are written in MLIR text.
#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "core/function.h"

namespace tapeline::mlir_text {

std::string Quoted(absl::string_view text);
// The key of a dictionary: bare if it can be.
std::string Key(absl::string_view name);

// `tensor<2x?xf32>`, inside `!tl.variable<>` for a variable.
std::string TypeText(const Tensor& tensor);

// `dense<...> : tensor<...>`, exact to the bit.
absl::StatusOr<std::string> DenseText(const Tensor& dense);

// Gives the symbol of a function, with its "@".
using FunctionNamer = absl::FunctionRef<absl::StatusOr<std::string>(const Function&)>;
absl::StatusOr<std::string> AttrText(const Attr& attr, FunctionNamer namer);

}  // namespace tapeline::mlir_text
