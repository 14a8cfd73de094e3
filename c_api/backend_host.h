// The library's side of the backend interface.
#pragma once

#include "tapeline/backend.h"

namespace tapeline {

extern const tl_backend_host kBackendHost;

}  // namespace tapeline
