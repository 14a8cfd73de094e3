// The stable sort of one contiguous line of any dtype.
#pragma once

#include <cstdint>

#include "core/dtype.h"
#include "eager/threads.h"

namespace tapeline {

struct LineSort {
  // Whether it is enough to keep the best few so far.
  bool keeps_few() const { return wanted <= length / 64; }
  // The length of `words`, and of `spare`.
  int64_t room() const { return keeps_few() ? 2 * wanted : length; }

  DType dtype;
  bool descending;
  int64_t length;
  int64_t wanted;  // how many of the first results
  Threads threads;
  const void* x = nullptr;
  uint64_t* words = nullptr;
  uint64_t* spare = nullptr;
  // Either result may be null. `values` may be `spare`, and `indices` may be `words`.
  void* values = nullptr;
  int64_t* indices = nullptr;
};

using LineSorter = void (*)(const LineSort& line);

LineSorter FindLineSorter(DType dtype);

}  // namespace tapeline
