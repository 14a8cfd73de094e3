#include "tests/heap/heap.h"

#include <malloc.h>

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <new>

#include "tests/heap/callers.h"

namespace tapeline::conformance {
namespace {

constinit std::atomic<int64_t> allocations = 0, until_failure = -1;

bool IsDoomed(void* caller) {
  if (until_failure < 0 || !IsLibrarysAllocation(caller)) return false;
  return until_failure-- == 0;
}

// The library's allocator empties its cache and tries once more, so that fails too.
bool IsBlockDoomed(void* caller) {
  static thread_local bool is_retry = false;
  const bool fails = is_retry || IsDoomed(caller);
  is_retry = fails && !is_retry;
  return fails;
}

void* AllocateFor(void* caller, size_t size) {
  ++allocations;
  // Not malloc, which would count and fail this allocation a second time.
  return IsDoomed(caller) ? nullptr : memalign(alignof(std::max_align_t), size);
}

}  // namespace

int64_t AllocationCount() { return allocations; }
int64_t FailAllocationAfter(int64_t count) { return until_failure.exchange(count); }

}  // namespace tapeline::conformance

using namespace tapeline::conformance;

void* operator new(size_t size) {
  void* memory = AllocateFor(__builtin_return_address(0), size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(size_t size, const std::nothrow_t&) noexcept {
  return AllocateFor(__builtin_return_address(0), size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }

extern "C" {

int posix_memalign(void** out, size_t alignment, size_t size) noexcept {
  ++allocations;
  *out = IsBlockDoomed(__builtin_return_address(0)) ? nullptr : memalign(alignment, size);
  return *out != nullptr ? 0 : ENOMEM;
}

// A sanitizer has these for itself.
#ifndef TAPELINE_SANITIZED

// NOLINTBEGIN(bugprone-reserved-identifier): these are glibc's names for its own allocator.
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* memory, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

void* malloc(size_t size) noexcept {
  ++allocations;
  return IsBlockDoomed(__builtin_return_address(0)) ? nullptr : __libc_malloc(size);
}

void* calloc(size_t count, size_t size) noexcept {
  ++allocations;
  return __libc_calloc(count, size);
}

void* realloc(void* memory, size_t size) noexcept {
  ++allocations;
  return __libc_realloc(memory, size);
}

void* aligned_alloc(size_t alignment, size_t size) noexcept {
  ++allocations;
  return memalign(alignment, size);
}

#endif

}  // extern "C"
