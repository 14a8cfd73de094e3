#include "backends/mlir/jit/toolchain.h"

#include "backends/mlir/jit/machine_code.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "mlir-c/Dialect/Arith.h"
#include "mlir-c/Dialect/ControlFlow.h"
#include "mlir-c/Dialect/LLVM.h"
#include "mlir-c/Dialect/Math.h"
#include "mlir-c/Dialect/SCF.h"
#include "mlir-c/Dialect/Vector.h"
#include "mlir/CAPI/IR.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Transforms/DialectConversion.h"

namespace tapeline::compiler {
namespace {

// The dialects' C++ headers declare every op, and would double the time to compile this file.
mlir::MLIRContext& LoadDialects(mlir::MLIRContext& context) {
  for (const MlirDialectHandle dialect :
       {mlirGetDialectHandle__arith__(), mlirGetDialectHandle__cf__(),
        mlirGetDialectHandle__llvm__(), mlirGetDialectHandle__math__(),
        mlirGetDialectHandle__scf__(), mlirGetDialectHandle__vector__()}) {
    mlirDialectHandleLoadDialect(dialect, wrap(&context));
  }
  mlir::registerBuiltinDialectTranslation(context);
  mlir::registerLLVMDialectTranslation(context);
  return context;
}

mlir::RewritePatternSet Conversions(const mlir::LLVMTypeConverter& types) {
  mlir::RewritePatternSet patterns(&types.getContext());
  mlir::populateSCFToControlFlowConversionPatterns(patterns);
  mlir::cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
  mlir::arith::populateArithToLLVMConversionPatterns(types, patterns);
  mlir::populateMathToLLVMConversionPatterns(types, patterns);
  mlir::populateVectorToLLVMConversionPatterns(types, patterns);
  return patterns;
}

class LlvmToolchain final : public Toolchain {
 public:
  LlvmToolchain()
      : context_(mlir::MLIRContext::Threading::DISABLED),
        types_(&LoadDialects(context_)),
        patterns_(Conversions(types_)),
        target_(context_) {
    target_.addLegalDialect("llvm", "builtin");
    context_.getDiagEngine().registerHandler(
        [this](mlir::Diagnostic& diagnostic) { diagnostic_ = diagnostic.str(); });
  }

  MlirContext context() override { return wrap(&context_); }

  absl::Status Lower(MlirModule module) override {
    mlir::ConversionConfig config;
    config.allowPatternRollback = false;
    config.foldingMode = mlir::DialectConversionFoldingMode::Never;
    if (mlir::failed(mlir::applyFullConversion(unwrap(module), target_, patterns_, config))) {
      return absl::InternalError("MLIR could not lower a kernel: " + diagnostic_);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Translate(MlirModule module, Product product) override {
    llvm::LLVMContext context;
    context.setDiscardValueNames(true);
    const std::unique_ptr<llvm::Module> translated = mlir::translateModuleToLLVMIR(
        unwrap(module), context, "tapeline", /*disableVerification=*/true);
    if (translated == nullptr) {
      return absl::InternalError("MLIR could not translate a kernel: " + diagnostic_);
    }
    return machine_.Emit(*translated, product);
  }

 private:
  mlir::MLIRContext context_;
  mlir::LLVMTypeConverter types_;
  mlir::FrozenRewritePatternSet patterns_;
  mlir::ConversionTarget target_;
  MachineCodeEmitter machine_;
  std::string diagnostic_;
};

}  // namespace

std::unique_ptr<Toolchain> Toolchain::Create() { return std::make_unique<LlvmToolchain>(); }

}  // namespace tapeline::compiler
