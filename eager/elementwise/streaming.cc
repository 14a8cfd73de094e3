#include "eager/elementwise/streaming.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace tapeline {

#ifdef __SSE2__

void StreamBytes(void* to, const void* from, size_t size) {
  constexpr size_t kLine = 64;
  auto* target = static_cast<char*>(to);
  const auto* source = static_cast<const char*>(from);
  // Only whole lines are streamed: a part of one would cost a read after all.
  size_t done = std::min(size, -reinterpret_cast<uintptr_t>(to) % kLine);
  if (done > 0) std::memcpy(target, source, done);
  for (; done + kLine <= size; done += kLine) {
    for (size_t i = 0; i < kLine / sizeof(__m128i); ++i) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(target + done) + i,
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + done) + i));
    }
  }
  if (done < size) std::memcpy(target + done, source + done, size - done);
}

void FinishStreaming() { _mm_sfence(); }

#else

// Arm cores notice long runs of stores, and stream them unasked.
void StreamBytes(void* to, const void* from, size_t size) { std::memcpy(to, from, size); }
void FinishStreaming() {}

#endif

}  // namespace tapeline
