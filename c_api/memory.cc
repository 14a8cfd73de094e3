#include "tapeline/memory.h"

#include "c_api/handles.h"
#include "eager/memory_limit.h"

using namespace tapeline;

int64_t tl_held_bytes(void) { return static_cast<int64_t>(HeldBytes()); }

tl_status* tl_set_memory_limit(int64_t bytes) {
  return Guard([&]() -> absl::Status {
    if (bytes < 0) return InvalidArgument("the memory limit is negative");
    SetMemoryLimit(bytes);
    return absl::OkStatus();
  });
}
