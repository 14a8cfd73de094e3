// The caching allocator behind every tensor and workspace. Small blocks are recycled by the thread
// that frees them, with no lock; large ones go to a shared cache that is bounded.
#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/object.h"
#include "core/status.h"

namespace tapeline {

inline constexpr size_t kAlignment = 64;

constexpr size_t Aligned(size_t bytes) { return (bytes + kAlignment - 1) & ~(kAlignment - 1); }

namespace internal {

// Sanitizers can only watch memory that is not recycled.
#ifdef TAPELINE_SANITIZED
inline constexpr size_t kMaxSmallBlock = 0;
#else
inline constexpr size_t kMaxSmallBlock = 16384;
#endif

// Sizes go up in steps of 64 bytes to 512, and then in four steps to each doubling.
constexpr int SizeClass(size_t bytes) {
  if (bytes <= 512) return static_cast<int>((bytes - 1) / 64);
  const int shift = static_cast<int>(std::bit_width(bytes - 1)) - 3;
  return 4 * (shift - 6) + static_cast<int>((bytes - 1) >> shift);
}

struct FreeBlock {
  FreeBlock* next;
};

struct ThreadCache {
  struct List {
    FreeBlock* head = nullptr;
    int room = 0;
  };
  List lists[SizeClass(16384) + 1];
  // Written only by its thread. It goes negative if that frees what others allocated.
  std::atomic<int64_t> live_bytes{0};

  void Count(int64_t bytes) {
    live_bytes.store(live_bytes.load(std::memory_order_relaxed) + bytes, std::memory_order_relaxed);
  }
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadCache* thread_cache;

void* AllocateSlowly(size_t bytes) noexcept;
void FreeSlowly(void* block, size_t bytes) noexcept;

}  // namespace internal

// Aligned to kAlignment; null if there is no memory. `bytes` is not 0.
inline void* Allocate(size_t bytes) noexcept {
  internal::ThreadCache* cache = internal::thread_cache;
  if (bytes <= internal::kMaxSmallBlock && cache) {
    internal::ThreadCache::List& list = cache->lists[internal::SizeClass(bytes)];
    if (internal::FreeBlock* block = list.head) {
      list.head = block->next;
      ++list.room;
      cache->Count(static_cast<int64_t>(bytes));
      return block;
    }
  }
  return internal::AllocateSlowly(bytes);
}

// `bytes` is what was asked for.
inline void Free(void* block, size_t bytes) noexcept {
  internal::ThreadCache* cache = internal::thread_cache;
  if (bytes <= internal::kMaxSmallBlock && cache) {
    internal::ThreadCache::List& list = cache->lists[internal::SizeClass(bytes)];
    if (list.room > 0) {
      --list.room;
      list.head = new (block) internal::FreeBlock{list.head};
      cache->Count(-static_cast<int64_t>(bytes));
      return;
    }
  }
  internal::FreeSlowly(block, bytes);
}

// The bytes that have been allocated and not freed.
int64_t LiveBytes();

// An eager context's memory limit. It lives as long as what is charged to it.
class Budget final : public Object {
 public:
  explicit Budget(int64_t limit) : limit_(limit) {}

  bool Charge(size_t bytes);
  void Refund(size_t bytes) { used_ -= static_cast<int64_t>(bytes); }
  int64_t limit() const { return limit_; }
  int64_t used() const { return used_; }

 private:
  int64_t limit_;
  std::atomic<int64_t> used_{0};
};

[[gnu::cold]] absl::Status OutOfMemory(size_t bytes, const Budget* budget);

// Temporary memory.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (!data_) return;
    Free(data_, bytes_);
    if (budget_) budget_->Refund(bytes_);
  }

  // Called once. `budget` may be null, and must outlive this.
  absl::Status Reserve(size_t bytes, Budget* budget) {
    if (bytes == 0) return absl::OkStatus();
    if (budget && !budget->Charge(bytes)) return OutOfMemory(bytes, budget);
    data_ = static_cast<char*>(Allocate(bytes));
    bytes_ = bytes;
    budget_ = budget;
    if (data_) return absl::OkStatus();
    if (budget) budget->Refund(bytes);
    return OutOfMemory(bytes, nullptr);
  }

  char* data() const { return data_; }

 private:
  char* data_ = nullptr;
  size_t bytes_ = 0;
  Budget* budget_ = nullptr;
};

}  // namespace tapeline
