#include "backends/mlir/dialect/dialect.h"

#include "mlir-c/Dialect/Func.h"
#include "mlir/CAPI/IR.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/DialectImplementation.h"

namespace tapeline::compiler {
namespace {

struct VariableStorage : mlir::TypeStorage {
  using KeyTy = mlir::Type;

  explicit VariableStorage(mlir::Type type) : tensor(type) {}
  bool operator==(const KeyTy& key) const { return key == tensor; }
  static VariableStorage* construct(mlir::TypeStorageAllocator& allocator, const KeyTy& key) {
    return new (allocator.allocate<VariableStorage>()) VariableStorage(key);
  }

  mlir::Type tensor;
};

struct Variable : mlir::Type::TypeBase<Variable, mlir::Type, VariableStorage> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Variable)
  using Base::Base;
  static constexpr llvm::StringLiteral name = "tl.variable";

  mlir::Type tensor() const { return getImpl()->tensor; }
};

class TapelineDialect final : public mlir::Dialect {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TapelineDialect)

  explicit TapelineDialect(mlir::MLIRContext* context)
      : Dialect(getDialectNamespace(), context, resolveTypeID()) {
    allowUnknownOperations();
    addTypes<Variable>();
  }

  static llvm::StringRef getDialectNamespace() { return "tl"; }

  void printType(mlir::Type type, mlir::DialectAsmPrinter& printer) const override {
    printer << "variable<" << mlir::cast<Variable>(type).tensor() << ">";
  }
};

}  // namespace

DialectContext::DialectContext() : context_(mlirContextCreateWithThreading(false)) {
  unwrap(context_)->loadDialect<TapelineDialect>();
  mlirDialectHandleLoadDialect(mlirGetDialectHandle__func__(), context_);
}

MlirType VariableType(MlirType tensor) {
  return wrap(Variable::get(unwrap(tensor).getContext(), unwrap(tensor)));
}

}  // namespace tapeline::compiler
