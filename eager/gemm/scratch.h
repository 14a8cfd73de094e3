// Scratch memory for kernels that need several arrays, or that add up partial results.
#pragma once

#include <cstddef>
#include <cstdint>

#include "eager/threads.h"

namespace tapeline {

// Lays out arrays one after another in scratch memory, each on its own cache lines.
class ScratchLayout {
 public:
  template <typename T>
  struct Array {
    size_t offset;
    T* In(void* scratch) const {
      return reinterpret_cast<T*>(static_cast<char*>(scratch) + offset);
    }
  };

  // A total that would overflow becomes one that no allocator can meet.
  template <typename T>
  Array<T> Add(size_t count, size_t times = 1) {
    const size_t offset = bytes_;
    const bool fits = static_cast<double>(count) * times * sizeof(T) < kTooLarge - bytes_;
    bytes_ = fits ? bytes_ + (count * times * sizeof(T) + 63) / 64 * 64 : kTooLarge;
    return {offset};
  }

  size_t bytes() const { return bytes_; }

 private:
  static constexpr size_t kTooLarge = size_t{1} << 56;
  size_t bytes_ = 0;
};

// Adds to `total`, in order, `count` arrays of its size that lie one after another.
template <typename T>
void AddParts(T* total, const T* parts, int64_t count, int64_t size, Threads threads);

}  // namespace tapeline
