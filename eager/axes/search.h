// Binary searches for many floats at once, one in each lane of a vector.
#pragma once

#include <cstdint>

#include "core/view.h"

namespace tapeline {

// As SearchSorted, for as many of the first values as fill whole vectors, and gives their number.
// That is 0 unless `sorted` is float32 or float64, contiguous, and shorter than 2^31.
int64_t SearchInVectors(const View& sorted, const void* values, int64_t count, bool right,
                        int64_t* out);

}  // namespace tapeline
