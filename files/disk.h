// Reading a whole file, and replacing one so that it is never seen half written.
#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "core/status.h"

namespace tapeline {

using UseContents = absl::FunctionRef<absl::Status(absl::string_view contents)>;

// Gives the file's contents to `use`, and puts the path before any error.
absl::Status UseFile(const std::string& path, UseContents use);

using Append = absl::FunctionRef<absl::Status(absl::string_view bytes)>;

// `write` gives the contents, piece by piece. If anything fails, what was at `path` stays.
absl::Status ReplaceFile(const std::string& path, absl::FunctionRef<absl::Status(Append)> write);

}  // namespace tapeline
