// Functions as MLIR text. docs/file-format.md describes the format.
//
// It is read and written here, and not by MLIR: a file then opens whichever LLVM is installed, or
// none, and the reader can bound its memory and its recursion, which MLIR's parser does not.
#pragma once

#include <string>

#include "core/function.h"

namespace tapeline::mlir_text {

// Files of every version up to this one can be read.
inline constexpr int64_t kVersion = 1;

// How deep the rules of custom gradients may hold each other.
inline constexpr int kMaxRuleDepth = 8;

inline constexpr char kVersionKey[] = "tl.format_version";
inline constexpr char kNameKey[] = "tl.name";
inline constexpr char kNoGradKey[] = "tl.no_grad";
inline constexpr char kMain[] = "main";
// These start in lower case, unlike any op's type.
inline constexpr char kGlobalOp[] = "tl.global";
inline constexpr char kCaptureOp[] = "tl.capture";

inline constexpr absl::string_view kElementTypes[kDTypeSlots] = {
    "",     "i1",   "i8",   "i16", "i32",  "i64", "ui8",
    "ui16", "ui32", "ui64", "f16", "bf16", "f32", "f64"};
// By AttrKind.
inline constexpr absl::string_view kKinds[] = {"",      "string", "int",    "float",   "bool",
                                               "dtype", "shape",  "tensor", "function"};

absl::StatusOr<std::string> Write(const Function& function);

// `max_expansion` bounds the bytes of the tensors that are written as one value.
absl::StatusOr<FunctionRef> Read(absl::string_view text, const Backend* backend,
                                 int64_t max_expansion);

}  // namespace tapeline::mlir_text
