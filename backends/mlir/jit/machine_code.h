// LLVM's code generator for the host processor, set up to compile quickly.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "backends/mlir/jit/toolchain.h"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace tapeline::compiler {

class MachineCodeEmitter {
 public:
  MachineCodeEmitter();
  ~MachineCodeEmitter();

  absl::StatusOr<std::string> Emit(llvm::Module& module, Product product);

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  std::string error_;
};

}  // namespace tapeline::compiler
