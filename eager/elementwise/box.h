// Copying a small strided block of elements, on the calling thread.
#pragma once

#include <cstdint>

#include "core/shape.h"

namespace tapeline {

// The first element of a block, and the step along each axis, in elements.
struct StridedBytes {
  char* data;
  const int64_t* strides;
};

// The two sides do not overlap, and the block is not empty. It is fastest if `to` is contiguous
// along the last axis. `element_size` is 1, 2, 4 or 8.
void CopyBox(StridedBytes from, StridedBytes to, DimSpan extents, int element_size);

// memcpy, for a piece of an array that the core's own cache cannot hold. There the C library's
// string instruction is up to a quarter slower than vectors.
void CopyRow(const void* from, void* to, int64_t bytes);

// Copies `count` elements that are `step` apart to contiguous memory.
using RowCopier = void (*)(const void* from, int64_t step, void* to, int64_t count);

// The best one for long rows with this step.
RowCopier ChooseRowCopier(int64_t step, int element_size);

// The one for a step of 2, and elements of 4 or 8 bytes.
RowCopier AlternatesCopier(int element_size);

}  // namespace tapeline
