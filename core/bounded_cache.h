// A small cache that threads share. It starts again when it is full, which few programs make it.
#pragma once

#include <map>
#include <mutex>

#include "core/status.h"

namespace tapeline {

template <typename Key, typename Value>
class BoundedCache {
 public:
  // Values are made and freed outside the lock, since either may call the host.
  template <typename Make>
  absl::StatusOr<Value> Get(Key key, Make make) {
    std::map<Key, Value> dropped;
    std::unique_lock lock(mutex_);
    if (const auto found = values_.find(key); found != values_.end()) return found->second;
    lock.unlock();
    TL_ASSIGN_OR_RETURN(const Value value, make());
    const std::lock_guard relock(mutex_);
    if (values_.size() >= kMaxValues) dropped.swap(values_);
    return values_.try_emplace(std::move(key), value).first->second;
  }

 private:
  static constexpr size_t kMaxValues = 16;

  std::mutex mutex_;
  std::map<Key, Value> values_;
};

}  // namespace tapeline
