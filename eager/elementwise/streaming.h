// Stores that bypass the cache. An ordinary store first reads the line that it writes, which for a
// result far larger than the cache is wasted bandwidth.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/view.h"

namespace tapeline {

inline constexpr size_t kStreamingBytes = size_t{24} << 20;

// An output that overwrites an input is in the cache already.
inline bool ShouldStream(const View& out, absl::Span<const View> inputs) {
  return out.bytes() >= kStreamingBytes &&
         std::ranges::none_of(inputs, [&](const View& in) { return in.data == out.data; });
}

// memcpy. Call FinishStreaming before another thread may read the bytes.
void StreamBytes(void* to, const void* from, size_t size);
void FinishStreaming();

}  // namespace tapeline
