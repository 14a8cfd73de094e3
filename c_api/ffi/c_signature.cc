#include "c_api/ffi/c_signature.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace tapeline {
namespace {

using Text = absl::string_view;

constexpr size_t kMaxArguments = 127;  // all that C promises

struct Scalar {
  const char* name;
  DType dtype;
  ffi_type* layout;  // null if C has no such type
};

constexpr Scalar kScalars[] = {
    {"bool", DType::kBool, &ffi_type_uint8},   {"i8", DType::kInt8, &ffi_type_sint8},
    {"i16", DType::kInt16, &ffi_type_sint16},  {"i32", DType::kInt32, &ffi_type_sint32},
    {"i64", DType::kInt64, &ffi_type_sint64},  {"u8", DType::kUInt8, &ffi_type_uint8},
    {"u16", DType::kUInt16, &ffi_type_uint16}, {"u32", DType::kUInt32, &ffi_type_uint32},
    {"u64", DType::kUInt64, &ffi_type_uint64}, {"f16", DType::kFloat16, nullptr},
    {"bf16", DType::kBFloat16, nullptr},       {"f32", DType::kFloat32, &ffi_type_float},
    {"f64", DType::kFloat64, &ffi_type_double}};

absl::StatusOr<CType> ParseType(Text whole) {
  Text text = whole = absl::StripAsciiWhitespace(whole);
  const bool is_count = absl::ConsumePrefix(&text, "count ");
  const bool is_unused = !is_count && absl::ConsumePrefix(&text, "unused ");
  const bool is_const = absl::ConsumePrefix(&text, "const ");
  const bool is_pointer = absl::ConsumeSuffix(&text, "*");
  text = absl::StripAsciiWhitespace(text);
  if (text == "void" && is_pointer && !is_count)
    return CType{CType::kUnused, {}, &ffi_type_pointer};
  const Scalar* scalar = std::ranges::find(kScalars, text, &Scalar::name);
  if (scalar == std::end(kScalars)) return InvalidArgument("'", whole, "' is not a type");
  if (!is_pointer && !scalar->layout) return InvalidArgument(text, " can only be pointed to");
  if (is_count && (is_pointer || IsFloat(scalar->dtype) || scalar->dtype == DType::kBool)) {
    return InvalidArgument("a count is an integer, unlike '", whole, "'");
  }
  const CType::Role role = is_count      ? CType::kCount
                           : is_unused   ? CType::kUnused
                           : !is_pointer ? CType::kValue
                           : is_const    ? CType::kInputPointer
                                         : CType::kOutputPointer;
  return CType{role, scalar->dtype, is_pointer ? &ffi_type_pointer : scalar->layout};
}

absl::StatusOr<CType> ParseResult(Text text) {
  text = absl::StripAsciiWhitespace(text);
  if (text == "void") return CType{CType::kVoid, {}, &ffi_type_void};
  if (text == "code") return CType{CType::kCode, DType::kInt32, &ffi_type_sint32};
  TL_ASSIGN_OR_RETURN(const CType type, ParseType(text));
  if (type.role == CType::kValue) return type;
  return InvalidArgument("a result cannot be '", text, "'");
}

}  // namespace

absl::Status CSignature::Parse(Text text) {
  text = absl::StripAsciiWhitespace(text);
  const size_t open = text.find('(');
  if (open == Text::npos || !absl::ConsumeSuffix(&text, ")")) {
    return InvalidArgument("a signature has the form 'result(arguments)'");
  }
  TL_ASSIGN_OR_RETURN(result_, ParseResult(text.substr(0, open)));
  const Text list = absl::StripAsciiWhitespace(text.substr(open + 1));
  if (!list.empty() && list != "void") {
    for (const Text argument : absl::StrSplit(list, ',')) {
      TL_ASSIGN_OR_RETURN(arguments_.emplace_back(), ParseType(argument));
      layouts_.push_back(arguments_.back().layout);
    }
  }
  if (layouts_.size() > kMaxArguments) {
    return InvalidArgument("there can be only ", kMaxArguments, " arguments");
  }
  const ffi_status status =
      ffi_prep_cif(&cif_, FFI_DEFAULT_ABI, layouts_.size(), result_.layout, layouts_.data());
  return status == FFI_OK ? absl::OkStatus() : Unimplemented("libffi cannot make such a call");
}

}  // namespace tapeline
