#include "eager/plan/arena.h"

#include <algorithm>

namespace tapeline {
namespace {

// No allocation this large can succeed, so there is no need to count further, and overflow.
constexpr size_t kUnattainable = size_t{1} << 62;

}  // namespace

size_t Arena::Take(size_t bytes) {
  if (const auto fit = by_length_.lower_bound({bytes, 0}); fit != by_length_.end()) {
    const auto [length, offset] = *fit;
    RemoveGap(offset, length);
    if (length > bytes) AddGap(offset + bytes, length - bytes);
    return offset;
  }
  size_t offset = size_;
  if (!gaps_.empty()) {
    if (const auto [last, length] = *gaps_.rbegin(); last + length == size_) {
      RemoveGap(last, length);
      offset = last;
    }
  }
  size_ = std::min(offset + bytes, kUnattainable);
  return offset;
}

void Arena::GiveBack(size_t offset, size_t bytes) {
  if (size_ == kUnattainable) return;
  if (const auto after = gaps_.find(offset + bytes); after != gaps_.end()) {
    bytes += after->second;
    RemoveGap(after->first, after->second);
  }
  if (auto before = gaps_.lower_bound(offset); before != gaps_.begin()) {
    if (const auto [start, length] = *--before; start + length == offset) {
      RemoveGap(start, length);
      offset = start;
      bytes += length;
    }
  }
  AddGap(offset, bytes);
}

void Arena::AddGap(size_t offset, size_t bytes) {
  gaps_.emplace(offset, bytes);
  by_length_.emplace(bytes, offset);
}

void Arena::RemoveGap(size_t offset, size_t bytes) {
  gaps_.erase(offset);
  by_length_.erase({bytes, offset});
}

}  // namespace tapeline
