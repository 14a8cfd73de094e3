// A hash table with an entry for each value of a program. Its entries lie together and are freed at
// once: hundreds of thousands of single blocks would leave the heap scattered, and slow.
#pragma once

#include <memory_resource>
#include <unordered_map>

namespace tapeline {

template <typename Key, typename Value>
class Table : private std::pmr::monotonic_buffer_resource,
              public std::pmr::unordered_map<Key, Value> {
 public:
  Table() : std::pmr::unordered_map<Key, Value>(static_cast<memory_resource*>(this)) {}

  // Gives the memory back too.
  void Reset() {
    std::pmr::unordered_map<Key, Value>(this->get_allocator()).swap(*this);
    release();
  }
};

}  // namespace tapeline
