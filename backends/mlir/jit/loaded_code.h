// Object files linked into this process by ORC. Their memory is unmapped with this object.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace tapeline::compiler {

class LoadedCode {
 public:
  // Links `objects`, and finds `symbols` in them.
  static absl::StatusOr<std::unique_ptr<LoadedCode>> Load(std::span<const std::string> objects,
                                                          std::span<const std::string> symbols);
  virtual ~LoadedCode() = default;

  // The address of one of the symbols, by its place in the list.
  void* address(size_t symbol) const { return addresses_[symbol]; }

 private:
  std::vector<void*> addresses_;
};

}  // namespace tapeline::compiler
