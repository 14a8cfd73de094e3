// A vectorised quicksort of unsigned integers.
#pragma once

#include <cstdint>

#include "eager/threads.h"

namespace tapeline {

// Puts the least `wanted` of the `n` words first, in ascending order, and leaves the rest
// undefined. `spare` has room for `n` more.
void SortWords(uint32_t* words, uint32_t* spare, int64_t n, int64_t wanted, Threads threads);
void SortWords(uint64_t* words, uint64_t* spare, int64_t n, int64_t wanted, Threads threads);

}  // namespace tapeline
