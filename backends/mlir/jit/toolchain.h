// Turns a module of vector loops into an object file: MLIR's conversions to the llvm dialect, then
// LLVM's instruction selection. The loops arrive unrolled and vectorised, so no optimiser runs.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "mlir-c/IR.h"

namespace tapeline::compiler {

enum class Product { kLlvmIr, kAssembly, kObject };

// One thread uses a toolchain at a time.
class Toolchain {
 public:
  // Setting one up takes longer than compiling a small kernel, so they are lent from a pool.
  struct GiveBack {
    void operator()(Toolchain* toolchain) const;
  };
  using Loan = std::unique_ptr<Toolchain, GiveBack>;
  static Loan Borrow();

  virtual ~Toolchain() = default;

  // The context in which to build modules for this toolchain.
  virtual MlirContext context() = 0;
  // Rewrites `module` into the llvm dialect.
  virtual absl::Status Lower(MlirModule module) = 0;
  // Translates a lowered module.
  virtual absl::StatusOr<std::string> Translate(MlirModule module, Product product) = 0;

 private:
  static std::unique_ptr<Toolchain> Create();

  int loans_ = 0;
};

}  // namespace tapeline::compiler
