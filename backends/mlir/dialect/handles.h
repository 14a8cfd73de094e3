// Conveniences over MLIR's C interface: strings, owned modules, and ops' operands and results.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mlir-c/IR.h"

namespace tapeline::compiler {

inline MlirStringRef Ref(std::string_view text) { return {text.data(), text.size()}; }
inline std::string_view View(MlirStringRef text) { return {text.data, text.length}; }

class OwnedModule {
 public:
  explicit OwnedModule(MlirContext context)
      : module_(mlirModuleCreateEmpty(mlirLocationUnknownGet(context))) {}
  OwnedModule(const OwnedModule&) = delete;
  OwnedModule& operator=(const OwnedModule&) = delete;
  ~OwnedModule() { mlirModuleDestroy(module_); }

  MlirModule get() const { return module_; }
  // Locations hold the ops' names, and the user's lines.
  std::string Text(bool with_locations = false) const;

 private:
  MlirModule module_;
};

// The op takes ownership of `regions`, and belongs to no block yet.
MlirOperation CreateOperation(std::string_view name, MlirLocation location,
                              std::span<const MlirType> results,
                              std::span<const MlirValue> operands,
                              std::span<const MlirNamedAttribute> attributes,
                              std::span<const MlirRegion> regions = {});

std::vector<MlirType> TypesOf(std::span<const MlirValue> values);
std::vector<MlirValue> ArgumentsOf(MlirBlock block);
std::vector<MlirValue> OperandsOf(MlirOperation op);
std::vector<MlirValue> ResultsOf(MlirOperation op);

}  // namespace tapeline::compiler
