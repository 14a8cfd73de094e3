// The map from tensor ids to a tape's slots. It is on the path of every recorded op, where a
// general hash table costs as much as the arithmetic; this one only ever grows.
#pragma once

#include <cstdint>
#include <vector>

namespace tapeline {

class SlotMap {
 public:
  // -1 if there is none.
  int32_t Find(uint64_t id) const { return cells_.empty() ? -1 : cells_[Position(id)].slot; }

  void Set(uint64_t id, int32_t slot) {
    if (++count_ * 2 > cells_.size()) Grow();
    cells_[Position(id)] = {id, slot};
  }

 private:
  struct Cell {
    uint64_t id = 0;
    int32_t slot = -1;
  };

  size_t Position(uint64_t id) const {
    // Multiplying by the golden ratio spreads consecutive ids evenly.
    size_t position = id * 0x9e3779b97f4a7c15 >> shift_;
    while (cells_[position].id != id && cells_[position].id != 0) {
      position = (position + 1) & (cells_.size() - 1);
    }
    return position;
  }

  void Grow() {
    const int shift = cells_.empty() ? 58 : shift_ - 2;
    std::vector<Cell> old(size_t{1} << (64 - shift));
    old.swap(cells_);
    shift_ = shift;
    for (const Cell& cell : old) {
      if (cell.id != 0) cells_[Position(cell.id)] = cell;
    }
  }

  std::vector<Cell> cells_;
  size_t count_ = 0;
  int shift_ = 0;
};

}  // namespace tapeline
