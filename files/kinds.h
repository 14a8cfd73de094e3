// Telling kinds of file apart by their contents, so that a wrong one is refused by name.
#pragma once

#include "absl/strings/string_view.h"
#include "core/status.h"

namespace tapeline {

enum class FileKind : uint8_t { kMlirText, kGraphDefText, kGraphDef, kSafetensors, kNpy };

// What the contents look like, which only their reader can confirm. A kind that nothing here
// reads is an error that says what to do with it.
absl::StatusOr<FileKind> KindOf(absl::string_view contents);

// The error for a file that is not `wanted`, such as "a function".
absl::Status WrongKind(FileKind kind, const char* wanted);

absl::Status SavedModelError();

// The text without the mark that some editors put first.
absl::string_view WithoutByteOrderMark(absl::string_view text);

}  // namespace tapeline
