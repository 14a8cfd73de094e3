// Fetching memory ahead of its use. By itself, a processor foresees little but a walk straight
// through memory, and tiles and windows visit several rows in turn.
#pragma once

#include <cstdint>

namespace tapeline {

// Whether an array is too large for the cores' own caches. Otherwise fetching ahead only costs.
constexpr bool IsCold(int64_t bytes) { return bytes > (4 << 20); }

// The cache to fetch into, numbered as the compiler does.
enum class Cache { kSecond = 2, kFirst = 3 };

// The bytes need not exist.
template <int kBytes, Cache kInto = Cache::kFirst>
[[gnu::always_inline]] inline void Prefetch(const void* from) {
#pragma GCC unroll 32
  for (int offset = 0; offset < kBytes; offset += 64) {
    __builtin_prefetch(static_cast<const char*>(from) + offset, 0, static_cast<int>(kInto));
  }
}

template <Cache kInto>
[[gnu::always_inline]] inline void Prefetch(const void* from, int64_t bytes) {
  const char* const first = static_cast<const char*>(from);
  for (int64_t offset = 0; offset < bytes; offset += 64) Prefetch<1, kInto>(first + offset);
  Prefetch<1, kInto>(first + bytes - 1);
}

}  // namespace tapeline
