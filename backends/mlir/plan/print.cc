#include "backends/mlir/plan/print.h"

#include "backends/mlir/jit/toolchain.h"
#include "backends/mlir/plan/compile.h"
#include "backends/mlir/plan/fused_module.h"

namespace tapeline::compiler {

absl::StatusOr<std::string> Print(Trace& trace, std::string_view stage) {
  if (stage == "traced" || stage == "specialized") return trace.module().Text(stage == "traced");
  if (stage != "fused" && stage != "loops" && stage != "lowered" && stage != "llvm" &&
      stage != "assembly") {
    return InvalidArgument(
        "mlir has no stage '", std::string(stage),
        "'; it has traced, specialized, fused, loops, lowered, llvm and assembly");
  }
  const Program program = Fuse(trace, trace.body(), HostProcessor());
  if (stage == "fused") {
    const OwnedModule module(trace.context());
    WriteFusedModule(program, trace.main().symbol(), ArgumentsOf(trace.body()).size(),
                     module.get());
    return module.Text();
  }

  const Toolchain::Loan toolchain = Toolchain::Borrow();
  const OwnedModule module(toolchain->context());
  Builder builder(module.get());
  for (size_t i = 0; i < program.routines(); ++i) EmitRoutine(program, i, builder);
  if (stage == "loops") return module.Text();
  TL_RETURN_IF_ERROR(toolchain->Lower(module.get()));
  if (stage == "lowered") return module.Text();
  return toolchain->Translate(module.get(),
                              stage == "llvm" ? Product::kLlvmIr : Product::kAssembly);
}

}  // namespace tapeline::compiler
