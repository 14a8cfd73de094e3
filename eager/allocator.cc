#include "eager/allocator.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <new>

#include "eager/memory_limit.h"

namespace tapeline {
namespace internal {

constinit thread_local ThreadCache* thread_cache = nullptr;

namespace {

constexpr bool kRecycles = kMaxSmallBlock > 0;
constexpr size_t kMaxBlock = size_t{1} << 46;
constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kBytesInThreadList = 128 << 10;

// The shared cache holds as much as was ever in use at once, within these bounds.
constexpr size_t kMinCacheBytes = size_t{32} << 20;
constexpr size_t kMaxCacheBytes = size_t{1} << 30;

// Mapped blocks start at different offsets in their huge page. Otherwise the operands of one loop
// would all compete for the same cache sets.
constexpr size_t kColours = 8;
constexpr size_t kColourStep = 4096 + 320;
constexpr size_t kColourBytes = 64 << 10;  // a multiple of any page size
static_assert(kColours * kColourStep <= kColourBytes);

constexpr size_t ClassBytes(int size_class) {
  if (size_class < 8) return static_cast<size_t>(size_class + 1) * 64;
  return static_cast<size_t>(size_class % 4 + 5) << (size_class / 4 + 5);
}
static_assert(SizeClass(513) == 8 && ClassBytes(8) == 640 && ClassBytes(SizeClass(16384)) == 16384);

void* FromSystem(size_t bytes) {
  if (!kRecycles) {
    void* block = nullptr;
    if (posix_memalign(&block, kAlignment, bytes) != 0) return nullptr;
    const size_t lead = -reinterpret_cast<uintptr_t>(block) % kHugePage;
    if (bytes > lead + kHugePage)
      madvise(static_cast<char*>(block) + lead, bytes - lead, MADV_HUGEPAGE);
    return block;
  }
  if (bytes < kHugePage) {
    // The C library's own way to align leaves slivers between the blocks, which slow its heap down.
    auto* const start = static_cast<uint8_t*>(std::malloc(bytes + kAlignment));
    if (!start) return nullptr;
    const size_t lead = kAlignment - reinterpret_cast<uintptr_t>(start) % kAlignment;
    start[lead - 1] = static_cast<uint8_t>(lead);
    return start + lead;
  }
  static std::atomic<size_t> next_colour{0};
  const size_t length = bytes + kColourBytes;
  void* mapping =
      mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const size_t lead = -reinterpret_cast<uintptr_t>(mapping) % kHugePage;
  char* start = static_cast<char*>(mapping) + lead;
  if (lead > 0) munmap(mapping, lead);
  munmap(start + length, kHugePage - lead);
  madvise(start, length, MADV_HUGEPAGE);
  return start + next_colour++ % kColours * kColourStep;
}

void ToSystem(void* block, size_t bytes) {
  if (!kRecycles) return std::free(block);
  if (auto* const aligned = static_cast<uint8_t*>(block); bytes < kHugePage) {
    return std::free(aligned - aligned[-1]);
  }
  munmap(static_cast<char*>(block) - reinterpret_cast<uintptr_t>(block) % kHugePage,
         bytes + kColourBytes);
}

struct RegisteredCache : ThreadCache {
  RegisteredCache* next = nullptr;
};

// Never destroyed, since handles may be released while the process exits.
class SharedCache {
 public:
  static SharedCache& Get() {
    alignas(SharedCache) static char storage[sizeof(SharedCache)];
    static SharedCache& cache = *new (storage) SharedCache;
    return cache;
  }

  void* Take(size_t asked) {
    const int size_class = SizeClass(asked);
    const size_t bytes = kRecycles ? ClassBytes(size_class) : asked;
    const std::lock_guard lock(mutex_);
    void* block = Pop(size_class);
    if (!block && !FitUnderCeiling(bytes)) return nullptr;
    if (!block) block = FromSystem(bytes);
    if (!block) {
      Trim(0);
      block = FromSystem(bytes);
    }
    if (!block) return nullptr;
    live_bytes_ += static_cast<int64_t>(asked);
    handed_out_ += bytes;
    limit_ = std::clamp(handed_out_, limit_, kMaxCacheBytes);
    return block;
  }

  void Put(void* block, size_t asked) {
    const std::lock_guard lock(mutex_);
    live_bytes_ -= static_cast<int64_t>(asked);
    if (kRecycles) return Keep(block, SizeClass(asked));
    handed_out_ -= asked;
    ToSystem(block, asked);
  }

  void GiveThreadACache() {
    auto* cache = new (std::nothrow) RegisteredCache;
    if (!cache) return;
    for (int i = 0; i < std::ssize(cache->lists); ++i) {
      cache->lists[i].room = static_cast<int>(kBytesInThreadList / ClassBytes(i));
    }
    const std::lock_guard lock(mutex_);
    cache->next = std::exchange(caches_, cache);
    pthread_setspecific(exit_key_, cache);
    thread_cache = cache;
  }

  size_t HeldBytes() {
    const std::lock_guard lock(mutex_);
    return handed_out_ + cached_;
  }

  void Shrink(size_t bytes) {
    const std::lock_guard lock(mutex_);
    Trim(cached_ - std::min(cached_, bytes));
  }

  size_t ceiling() const { return ceiling_; }

  void SetCeiling(size_t bytes) {
    const std::lock_guard lock(mutex_);
    ceiling_ = bytes;
    FitUnderCeiling(0);
  }

  int64_t LiveBytes() {
    const std::lock_guard lock(mutex_);
    int64_t total = live_bytes_;
    for (const RegisteredCache* cache = caches_; cache; cache = cache->next) {
      total += cache->live_bytes.load(std::memory_order_relaxed);
    }
    return total;
  }

 private:
  SharedCache() {
    pthread_key_create(&exit_key_,
                       [](void* cache) { Get().Retire(static_cast<RegisteredCache*>(cache)); });
    const auto unlock = [] { Get().mutex_.unlock(); };
    pthread_atfork([] { Get().mutex_.lock(); }, unlock, unlock);
  }

  void* Pop(int size_class) {
    FreeBlock* block = lists_[size_class];
    if (!block) return nullptr;
    lists_[size_class] = block->next;
    cached_ -= ClassBytes(size_class);
    return block;
  }

  void Keep(void* block, int size_class) {
    const size_t bytes = ClassBytes(size_class);
    handed_out_ -= bytes;
    const bool is_over = ceiling_ > 0 && handed_out_ + cached_ + bytes > ceiling_;
    if (bytes > limit_ || is_over) return ToSystem(block, bytes);
    Trim(limit_ - bytes);
    lists_[size_class] = new (block) FreeBlock{lists_[size_class]};
    last_put_[size_class] = ++clock_;
    cached_ += bytes;
  }

  // Gives back blocks of the sizes that have gone unused the longest.
  void Trim(size_t target) {
    while (cached_ > target) {
      int oldest = -1;
      for (int i = 0; i < kClasses; ++i) {
        if (lists_[i] && (oldest < 0 || last_put_[i] < last_put_[oldest])) oldest = i;
      }
      while (cached_ > target && lists_[oldest]) ToSystem(Pop(oldest), ClassBytes(oldest));
    }
  }

  // Gives back cached blocks until `bytes` more can be held. False if that is not enough.
  bool FitUnderCeiling(size_t bytes) {
    if (ceiling_ == 0) return true;
    if (thread_cache && handed_out_ + bytes > ceiling_) Drain(*thread_cache);
    const bool fits = handed_out_ + bytes <= ceiling_;
    Trim(fits ? ceiling_ - handed_out_ - bytes : 0);
    return fits;
  }

  void Drain(ThreadCache& cache) {
    for (int i = 0; i < std::ssize(cache.lists); ++i) {
      for (ThreadCache::List& list = cache.lists[i]; list.head; ++list.room) {
        Keep(std::exchange(list.head, list.head->next), i);
      }
    }
  }

  void Retire(RegisteredCache* cache) {
    thread_cache = nullptr;
    const std::lock_guard lock(mutex_);
    Drain(*cache);
    live_bytes_ += cache->live_bytes.load(std::memory_order_relaxed);
    RegisteredCache** link = &caches_;
    while (*link != cache) link = &(*link)->next;
    *link = cache->next;
    delete cache;
  }

  static constexpr int kClasses = SizeClass(kMaxBlock) + 1;

  std::mutex mutex_;
  pthread_key_t exit_key_{};
  RegisteredCache* caches_ = nullptr;
  FreeBlock* lists_[kClasses] = {};
  uint64_t last_put_[kClasses] = {};
  uint64_t clock_ = 0;
  size_t cached_ = 0;
  size_t handed_out_ = 0;
  std::atomic<size_t> ceiling_ = 0;  // of those two together, or 0
  size_t limit_ = kMinCacheBytes;
  int64_t live_bytes_ = 0;
};

}  // namespace

void* AllocateSlowly(size_t bytes) noexcept {
  return bytes > kMaxBlock ? nullptr : SharedCache::Get().Take(bytes);
}

void FreeSlowly(void* block, size_t bytes) noexcept {
  SharedCache& shared = SharedCache::Get();
  shared.Put(block, bytes);
  if (kRecycles && !thread_cache) shared.GiveThreadACache();
}

}  // namespace internal

int64_t LiveBytes() { return internal::SharedCache::Get().LiveBytes(); }

size_t HeldBytes() { return internal::SharedCache::Get().HeldBytes(); }
void ShrinkCache(size_t bytes) { internal::SharedCache::Get().Shrink(bytes); }
void SetMemoryLimit(size_t bytes) { internal::SharedCache::Get().SetCeiling(bytes); }

bool Budget::Charge(size_t bytes) {
  int64_t used = used_.load(std::memory_order_relaxed);
  do {
    if (bytes > static_cast<size_t>(limit_ - used)) return false;
  } while (!used_.compare_exchange_weak(used, used + static_cast<int64_t>(bytes)));
  return true;
}

absl::Status OutOfMemory(size_t bytes, const Budget* budget) {
  const size_t ceiling = internal::SharedCache::Get().ceiling();
  return Error(absl::StatusCode::kResourceExhausted, "cannot allocate ", bytes, " bytes",
               ceiling > 0 ? absl::StrCat("; the process's memory limit is ", ceiling, ", and ",
                                          HeldBytes(), " are held")
                           : "",
               budget ? absl::StrCat("; the context's memory limit is ", budget->limit(), ", and ",
                                     budget->used(), " are in use")
                      : "");
}

}  // namespace tapeline
