// The function tables of backends, for the optional entries that core/ does not know.
#pragma once

#include "core/status.h"
#include "tapeline/backend.h"

namespace tapeline {

// Loads the module if need be. Entries that it is too old to have are null.
absl::StatusOr<tl_backend> BackendTable(absl::string_view name);

}  // namespace tapeline
