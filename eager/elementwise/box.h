// Copying a small strided block of elements, on the calling thread.
#pragma once

#include <cstdint>

#include "core/shape.h"

namespace tapeline {

// The first element of a block, and the step along each axis, in elements.
struct Strided {
  char* data;
  const int64_t* strides;
};

// The two sides do not overlap, and the block is not empty. It is fastest if `to` is contiguous
// along the last axis. `element_size` is 1, 2, 4 or 8.
void CopyBox(Strided from, Strided to, DimSpan extents, int element_size);

// Copies the elements 0, 2, 4 and so on, of 4 or 8 bytes, and gives how many of `count` it did.
int64_t CopyMostAlternates(const void* from, void* to, int64_t count, int element_size);

}  // namespace tapeline
