// The `tl` dialect. An op of type T is `tl.T`, over builtin tensors and `!tl.variable<tensor>`.
// The library's op table defines the ops, and plugins add to it, so the dialect's set is open.
#pragma once

#include <string_view>

#include "mlir-c/IR.h"

namespace tapeline::compiler {

inline constexpr std::string_view kDialectPrefix = "tl.";

// An MLIR context for one thread at a time, with the `tl` and `func` dialects.
class DialectContext {
 public:
  DialectContext();
  DialectContext(const DialectContext&) = delete;
  DialectContext& operator=(const DialectContext&) = delete;
  ~DialectContext() { mlirContextDestroy(context_); }

  MlirContext get() const { return context_; }

 private:
  MlirContext context_;
};

MlirType VariableType(MlirType tensor);

}  // namespace tapeline::compiler
