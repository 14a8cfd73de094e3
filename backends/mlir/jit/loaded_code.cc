#include "backends/mlir/jit/loaded_code.h"

#include <dlfcn.h>

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/Core.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"

namespace tapeline::compiler {
namespace {

namespace orc = llvm::orc;

// LLVM calls libm and libgcc for what the processor has no instruction for. A lookup from inside
// this module sees the module's own dependencies, even when it was loaded locally.
class RuntimeSymbols final : public orc::DefinitionGenerator {
 public:
  llvm::Error tryToGenerate(orc::LookupState&, orc::LookupKind, orc::JITDylib& library,
                            orc::JITDylibLookupFlags, const orc::SymbolLookupSet& wanted) override {
    orc::SymbolMap found;
    for (const auto& [name, flags] : wanted) {
      if (void* address = dlsym(RTLD_DEFAULT, (*name).str().c_str())) {
        found[name] = {orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
      }
    }
    if (found.empty()) return llvm::Error::success();
    return library.define(orc::absoluteSymbols(std::move(found)));
  }
};

// A session of its own, so that nothing of the code outlives it, not even a symbol's name.
struct Session final : LoadedCode {
  explicit Session(std::unique_ptr<orc::ExecutorProcessControl> process)
      : session(std::move(process)), linker(session), library(session.createBareJITDylib("plan")) {
    session.setErrorReporter([this](llvm::Error error) { Note(std::move(error)); });
    library.addGenerator(std::make_unique<RuntimeSymbols>());
  }
  ~Session() override { llvm::consumeError(session.endSession()); }

  void Note(llvm::Error error) { errors += ' ' + llvm::toString(std::move(error)); }

  absl::Status Failure(llvm::Error error) {
    Note(std::move(error));
    return absl::InternalError("generated code could not be loaded:" + errors);
  }

  std::string errors;
  orc::ExecutionSession session;
  orc::ObjectLinkingLayer linker;
  orc::JITDylib& library;
};

}  // namespace

absl::StatusOr<std::unique_ptr<LoadedCode>> LoadedCode::Load(std::span<const std::string> objects,
                                                             std::span<const std::string> symbols) {
  auto process = orc::SelfExecutorProcessControl::Create(
      nullptr, std::make_unique<orc::InPlaceTaskDispatcher>());
  if (!process) return absl::InternalError(llvm::toString(process.takeError()));
  auto code = std::make_unique<Session>(std::move(*process));
  for (const std::string& object : objects) {
    if (auto error =
            code->linker.add(code->library, llvm::MemoryBuffer::getMemBufferCopy(object))) {
      return code->Failure(std::move(error));
    }
  }
  for (const std::string& name : symbols) {
    auto symbol = code->session.lookup({&code->library}, name);
    if (!symbol) return code->Failure(symbol.takeError());
    code->addresses_.push_back(symbol->getAddress().toPtr<void*>());
  }
  return code;
}

}  // namespace tapeline::compiler
