#include "backends/mlir/dialect/handles.h"

#include <algorithm>

namespace tapeline::compiler {
namespace {

template <typename Owner>
std::vector<MlirValue> Gather(Owner owner, intptr_t (*count)(Owner),
                              MlirValue (*get)(Owner, intptr_t)) {
  std::vector<MlirValue> values(count(owner));
  for (intptr_t i = 0; i < std::ssize(values); ++i) values[i] = get(owner, i);
  return values;
}

}  // namespace

std::string OwnedModule::Text(bool with_locations) const {
  std::string text;
  const MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, with_locations, /*prettyForm=*/false);
  mlirOperationPrintWithFlags(
      mlirModuleGetOperation(module_), flags,
      [](MlirStringRef piece, void* out) { static_cast<std::string*>(out)->append(View(piece)); },
      &text);
  mlirOpPrintingFlagsDestroy(flags);
  return text;
}

MlirOperation CreateOperation(std::string_view name, MlirLocation location,
                              std::span<const MlirType> results,
                              std::span<const MlirValue> operands,
                              std::span<const MlirNamedAttribute> attributes,
                              std::span<const MlirRegion> regions) {
  MlirOperationState state = mlirOperationStateGet(Ref(name), location);
  if (!results.empty()) mlirOperationStateAddResults(&state, std::ssize(results), results.data());
  if (!operands.empty()) {
    mlirOperationStateAddOperands(&state, std::ssize(operands), operands.data());
  }
  if (!attributes.empty()) {
    mlirOperationStateAddAttributes(&state, std::ssize(attributes), attributes.data());
  }
  if (!regions.empty()) {
    mlirOperationStateAddOwnedRegions(&state, std::ssize(regions), regions.data());
  }
  return mlirOperationCreate(&state);
}

std::vector<MlirType> TypesOf(std::span<const MlirValue> values) {
  std::vector<MlirType> types(values.size());
  std::ranges::transform(values, types.begin(), mlirValueGetType);
  return types;
}

std::vector<MlirValue> ArgumentsOf(MlirBlock block) {
  return Gather(block, mlirBlockGetNumArguments, mlirBlockGetArgument);
}

std::vector<MlirValue> OperandsOf(MlirOperation op) {
  return Gather(op, mlirOperationGetNumOperands, mlirOperationGetOperand);
}

std::vector<MlirValue> ResultsOf(MlirOperation op) {
  return Gather(op, mlirOperationGetNumResults, mlirOperationGetResult);
}

}  // namespace tapeline::compiler
