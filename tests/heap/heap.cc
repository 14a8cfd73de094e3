#include "tests/heap/heap.h"

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <new>

namespace tapeline::conformance {
namespace {

constinit std::atomic<int64_t> allocations = 0, doomed = -1;

bool MayAllocate() { return allocations++ != doomed; }

}  // namespace

int64_t AllocationCount() { return allocations; }
void FailAllocationAfter(int64_t count) { doomed = count < 0 ? -1 : allocations + count; }

}  // namespace tapeline::conformance

using tapeline::conformance::MayAllocate;

#ifdef TAPELINE_SANITIZED

// The sanitizer has malloc for itself, so operator new is replaced instead.
void* operator new(size_t size) {
  void* memory = MayAllocate() ? std::malloc(size) : nullptr;
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(size_t size, const std::nothrow_t&) noexcept {
  return MayAllocate() ? std::malloc(size) : nullptr;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }

#else

extern "C" {

// NOLINTBEGIN(bugprone-reserved-identifier): these are glibc's names for its own allocator.
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* memory, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

void* malloc(size_t size) noexcept { return MayAllocate() ? __libc_malloc(size) : nullptr; }

void* calloc(size_t count, size_t size) noexcept {
  return MayAllocate() ? __libc_calloc(count, size) : nullptr;
}

void* realloc(void* memory, size_t size) noexcept {
  return MayAllocate() ? __libc_realloc(memory, size) : nullptr;
}

void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return MayAllocate() ? __libc_memalign(alignment, size) : nullptr;
}

int posix_memalign(void** out, size_t alignment, size_t size) noexcept {
  *out = aligned_alloc(alignment, size);
  return *out != nullptr ? 0 : ENOMEM;
}

}  // extern "C"

#endif
