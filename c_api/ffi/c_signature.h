// The type of a C function, parsed from text such as "f64(count u32, const f64*, void*)".
#pragma once

#include <ffi.h>

#include <vector>

#include "absl/strings/string_view.h"
#include "core/dtype.h"
#include "core/status.h"

namespace tapeline {

struct CType {
  enum Role : uint8_t { kValue, kInputPointer, kOutputPointer, kCount, kUnused, kVoid, kCode };

  Role role;
  DType dtype;  // of the value, or of what is pointed to
  ffi_type* layout;
};

class CSignature {
 public:
  CSignature() = default;
  // libffi's description points into this object.
  CSignature(const CSignature&) = delete;
  CSignature& operator=(const CSignature&) = delete;

  absl::Status Parse(absl::string_view text);

  const CType& result() const { return result_; }
  const std::vector<CType>& arguments() const { return arguments_; }
  ffi_cif* cif() const { return &cif_; }

 private:
  CType result_{};
  std::vector<CType> arguments_;
  std::vector<ffi_type*> layouts_;
  mutable ffi_cif cif_{};  // libffi only reads it, through a pointer that is not const
};

// libffi passes an integer result as a whole register.
union CResult {
  ffi_arg integer;
  uint64_t widest;
  float single;
  double real;
};

}  // namespace tapeline
