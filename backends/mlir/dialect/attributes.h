// An op's attributes as MLIR attributes, and the few ways in which the compiler reads them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "backends/mlir/fusion/layout.h"
#include "mlir-c/IR.h"
#include "tapeline/operation.h"

namespace tapeline::compiler {

// Gives the symbol under which a function is in the module.
using FunctionNamer = std::function<absl::StatusOr<std::string>(tl_function*)>;

absl::StatusOr<MlirAttribute> ToMlir(MlirContext context, const tl_attr* attr,
                                     const FunctionNamer& namer);

MlirNamedAttribute Named(std::string_view name, MlirAttribute attribute);
MlirAttribute IntAttribute(MlirContext context, int64_t value);
MlirAttribute IntsAttribute(MlirContext context, const Shape& values);

// An integer or a bool that the op has.
int64_t ReadInt(MlirOperation op, std::string_view name);
// A list of integers, unless the op does not have it.
std::optional<Shape> ReadInts(MlirOperation op, std::string_view name);

}  // namespace tapeline::compiler
