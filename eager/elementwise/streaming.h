// Stores that bypass the cache. An ordinary store first reads the line that it writes, which for a
// result far larger than the cache is wasted bandwidth.
#pragma once

#include <cstddef>

namespace tapeline {

inline constexpr size_t kStreamingBytes = size_t{24} << 20;

// memcpy. Call FinishStreaming before another thread may read the bytes.
void StreamBytes(void* to, const void* from, size_t size);
void FinishStreaming();

}  // namespace tapeline
