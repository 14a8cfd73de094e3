// The limit on all that the allocator takes from the system, whether in use or cached.
#pragma once

#include <cstddef>

namespace tapeline {

size_t HeldBytes();

// 0 means none.
void SetMemoryLimit(size_t bytes);

// Gives about so many bytes of cached blocks back to the system, if there are that many.
void ShrinkCache(size_t bytes);

}  // namespace tapeline
