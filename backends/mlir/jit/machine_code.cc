#include "backends/mlir/jit/machine_code.h"

#include <array>
#include <mutex>

#include "backends/mlir/jit/processor.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

namespace tapeline::compiler {
namespace {

// Passes that take time and find nothing in our loops. This copy of LLVM is private to the module,
// so its options reach no other user of LLVM in the process.
constexpr std::array<std::array<const char*, 2>, 7> kOptions = {{
    {"disable-lsr", "true"},
    {"disable-cgp", "true"},
    {"disable-constant-hoisting", "true"},
    {"disable-machine-sink", "true"},
    {"disable-early-taildup", "true"},
    {"enable-misched", "false"},
    {"disable-post-ra", "true"},
}};

void InitializeLlvm() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  for (const auto& [name, value] : kOptions) {
    if (llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup(name)) {
      option->addOccurrence(0, name, value);
    }
  }
}

void Annotate(llvm::Function& function) {
  function.setDoesNotThrow();
  // Some processors' defaults would split 512-bit vectors in two.
  const std::string width = std::to_string(8 * HostProcessor().vector_bytes);
  function.addFnAttr("prefer-vector-width", width);
  function.addFnAttr("min-legal-vector-width", width);
  // Kernels call out only for rare lanes. Saying so keeps spills out of the hot loop.
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr && call->getCalledFunction() == nullptr) {
      call->addFnAttr(llvm::Attribute::Cold);
    }
  }
}

}  // namespace

MachineCodeEmitter::MachineCodeEmitter() {
  static std::once_flag once;
  std::call_once(once, InitializeLlvm);
  const llvm::Triple triple(llvm::sys::getProcessTriple());
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error_);
  if (target == nullptr) return;
  llvm::TargetOptions options;
  // A value must have the same bits in every kernel that computes it, so only we may fuse.
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  const Processor& host = HostProcessor();
  machine_.reset(target->createTargetMachine(triple, host.name, host.features, options,
                                             llvm::Reloc::PIC_, llvm::CodeModel::Small,
                                             llvm::CodeGenOptLevel::Less));
}

MachineCodeEmitter::~MachineCodeEmitter() = default;

absl::StatusOr<std::string> MachineCodeEmitter::Emit(llvm::Module& module, Product product) {
  if (machine_ == nullptr) return absl::InternalError("LLVM lacks this processor: " + error_);
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) Annotate(function);
  }

  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  if (product == Product::kLlvmIr) {
    module.print(stream, nullptr);
  } else {
    llvm::legacy::PassManager passes;
    const auto file = product == Product::kObject ? llvm::CodeGenFileType::ObjectFile
                                                  : llvm::CodeGenFileType::AssemblyFile;
    if (machine_->addPassesToEmitFile(passes, stream, nullptr, file)) {
      return absl::InternalError("LLVM cannot write machine code for this processor");
    }
    passes.run(module);
  }
  return std::string(bytes);
}

}  // namespace tapeline::compiler
