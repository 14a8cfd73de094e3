// Walking over tensors, and sharing the walk among threads, for kernels that work along axes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/view.h"
#include "eager/threads.h"

namespace tapeline {

constexpr int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

// A few microseconds of the cheapest work, counted in elements.
inline constexpr int64_t kTaskElements = 32 << 10;

// Calls `body(begin, end, worker)` on ranges of `count` items, each as costly as `cost` elements.
template <typename Body>
void ShareItems(Threads threads, int64_t count, int64_t cost, Body body) {
  if (count == 1 || count * cost < 2 * kTaskElements) return body(0, count, 0);
  threads.ParallelRanges(count, DivideUp(kTaskElements, cost), body);
}

// Rows longer than this are left to decompositions, whose ops share each row among threads.
inline constexpr int64_t kLongestFusedRow = 1 << 20;

// A contiguous tensor seen as [outer, length, inner], where one axis is the middle.
struct Lines {
  Lines(const View& x, int64_t axis) : length(x.dim(static_cast<int>(axis))) {
    if (axis < 0) axis += x.rank;
    for (int i = 0; i < axis; ++i) outer *= x.dims[i];
    for (int i = static_cast<int>(axis) + 1; i < x.rank; ++i) inner *= x.dims[i];
  }
  explicit Lines(int64_t size) : length(size) {}

  int64_t outer = 1;
  int64_t length;
  int64_t inner = 1;
};

// Calls `body(outer, first, count)` for groups of at most `tile` neighbouring lines.
template <typename Body>
void ForEachColumnTile(Threads threads, const Lines& lines, int64_t tile, Body body) {
  const int64_t share = DivideUp(lines.outer * lines.inner, threads.count());
  tile = std::min({tile, lines.inner, DivideUp(share, 64) * 64});
  const int64_t tiles = DivideUp(lines.inner, tile);
  ShareItems(threads, lines.outer * tiles, tile * lines.length,
             [&](int64_t begin, int64_t end, int) {
               int64_t outer = begin / tiles;
               int64_t first = begin % tiles * tile;
               for (int64_t item = begin; item < end; ++item) {
                 body(outer, first, std::min(tile, lines.inner - first));
                 first += tile;
                 if (first < lines.inner) continue;
                 first = 0;
                 ++outer;
               }
             });
}

// Nested loops that step through several operands at once, merged where all their strides allow.
template <size_t kOperands>
class Nest {
 public:
  using Offsets = std::array<int64_t, kOperands>;

  Nest() {
    dims_[0] = 1;
    steps_[0] = {};
  }

  // Adds a loop inside the others.
  void Add(int64_t dim, const Offsets& steps) {
    if (dim == 1) return;
    bool merges = true;
    for (size_t k = 0; k < kOperands; ++k) merges &= steps_[last_][k] == steps[k] * dim;
    if (merges || size_ == 1) {
      dims_[last_] *= dim;
    } else {
      dims_[++last_] = dim;
    }
    steps_[last_] = steps;
    size_ *= dim;
  }

  int64_t size() const { return size_; }
  // An operand's step in the innermost loop.
  int64_t step(size_t operand) const { return steps_[last_][operand]; }

  // Calls `body(position, offsets, count)` for each run of the innermost loop within a range of
  // positions.
  template <typename Body>
  void ForEachRun(int64_t begin, int64_t end, Body body) const {
    if (begin >= end) return;
    int64_t index[kMaxRank + 1];
    int64_t rest = begin;
    for (int axis = last_; axis > 0; --axis) {
      index[axis] = rest % dims_[axis];
      rest /= dims_[axis];
    }
    index[0] = rest;
    while (begin < end) {
      Offsets offsets = {};
      for (int axis = 0; axis <= last_; ++axis) {
        for (size_t k = 0; k < kOperands; ++k) offsets[k] += index[axis] * steps_[axis][k];
      }
      const int64_t count = std::min(end - begin, dims_[last_] - index[last_]);
      body(begin, offsets, count);
      begin += count;
      index[last_] = 0;
      for (int axis = last_ - 1; axis >= 0 && ++index[axis] == dims_[axis]; --axis) index[axis] = 0;
    }
  }

 private:
  int last_ = 0;
  int64_t size_ = 1;
  int64_t dims_[kMaxRank + 1];
  Offsets steps_[kMaxRank + 1];
};

// Calls `visitor.template operator()<U>()` with the unsigned integer as wide as `dtype`.
template <typename Visitor>
decltype(auto) VisitWidth(DType dtype, Visitor&& visitor) {
  switch (SizeOf(dtype)) {
    case 1:
      return visitor.template operator()<uint8_t>();
    case 2:
      return visitor.template operator()<uint16_t>();
    case 4:
      return visitor.template operator()<uint32_t>();
    default:
      return visitor.template operator()<uint64_t>();
  }
}

// The same with float or double, for a kernel that widens 16-bit floats.
template <typename Visitor>
decltype(auto) VisitFloat(DType dtype, Visitor&& visitor) {
  if (dtype == DType::kFloat64) return visitor.template operator()<double>();
  return visitor.template operator()<float>();
}

// Either of those: integers add and multiply alike whatever their sign, and unsigned ones may wrap.
template <typename Visitor>
decltype(auto) VisitArithmetic(DType dtype, Visitor&& visitor) {
  return IsFloat(dtype) ? VisitFloat(dtype, visitor) : VisitWidth(dtype, visitor);
}

}  // namespace tapeline
