// Rounding up, for cutting sizes into blocks.
#pragma once

#include <cstdint>

namespace tapeline {

// Small products are planned on every call, and the comparison spares them most divisions.
constexpr int64_t CeilDiv(int64_t size, int64_t step) {
  return size <= step ? (size > 0 ? 1 : 0) : (size + step - 1) / step;
}

constexpr int64_t RoundUp(int64_t size, int64_t step) { return CeilDiv(size, step) * step; }

}  // namespace tapeline
