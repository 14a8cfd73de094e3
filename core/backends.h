// The tracing backends, by name. They are loaded on first use.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/backend.h"

namespace tapeline {

// Where backends come from. c_api/ supplies one at start-up. Threads that load one name at once
// must get the same backend.
struct BackendLoader {
  std::vector<std::string> (*list)();
  absl::StatusOr<const Backend*> (*load)(const std::string& name);
};
void SetBackendLoader(BackendLoader loader);

// The names live as long as the process.
std::vector<const char*> BackendNames();
absl::StatusOr<const Backend*> FindBackend(absl::string_view name);
// Adds one after the others. Adding the same one again does nothing.
absl::Status AddBackend(const Backend& backend);

absl::StatusOr<const Backend*> DefaultBackend();
// The same one's name, without loading it.
absl::StatusOr<const char*> DefaultBackendName();
absl::Status SetDefaultBackend(absl::string_view name);

}  // namespace tapeline
