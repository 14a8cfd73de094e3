// Hands out offsets in a workspace whose size is not yet fixed, reusing those that are given back.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <utility>

namespace tapeline {

class Arena {
 public:
  // The smallest gap that fits, or else the end.
  size_t Take(size_t bytes);
  void GiveBack(size_t offset, size_t bytes);

  size_t size() const { return size_; }

 private:
  void AddGap(size_t offset, size_t bytes);
  void RemoveGap(size_t offset, size_t bytes);

  std::map<size_t, size_t> gaps_;                  // offset to length
  std::set<std::pair<size_t, size_t>> by_length_;  // length and offset
  size_t size_ = 0;
};

}  // namespace tapeline
