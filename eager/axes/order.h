// The order of any dtype's values as that of unsigned integers, so that sorting and searching are
// compiled once for each width of element.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/dtype.h"

namespace tapeline {

template <typename U>
class Order {
 public:
  static constexpr U kLastKey = std::numeric_limits<U>::max();

  // Ascending, with NaN last.
  explicit Order(DType dtype)
      : magnitude_(IsFloat(dtype) ? kSign - 1 : kLastKey),
        infinity_(static_cast<U>(Infinity(dtype))),
        flip_(IsFloat(dtype) || IsSigned(dtype) ? kSign : 0) {}

  // The opposite order of the numbers. NaN stays last unless it is to be moved too.
  Order Reversed(bool moves_nan) const {
    Order order = *this;
    order.flip_ = ~flip_;
    if (moves_nan) order.nan_ = 0;
    return order;
  }

  bool is_of_floats() const { return magnitude_ != kLastKey; }
  bool is_descending() const { return (flip_ & 1) != 0; }

  // Both zeros have one key, and so has every NaN. It is all arithmetic, so that loops vectorise.
  U Key(U bits) const {
    const U magnitude = bits & magnitude_;
    const U negative = SpreadSign(bits ^ magnitude);
    const U key = static_cast<U>((magnitude ^ negative) - negative) ^ flip_;
    const U is_nan = magnitude > infinity_ ? kLastKey : 0;
    return key ^ ((key ^ nan_) & is_nan);
  }

  // The inverse of Key, which gives +0 for zero and some NaN for NaN.
  U Bits(U key) const {
    const U number = key ^ flip_;
    const U negative = SpreadSign(number & ~magnitude_);
    return static_cast<U>((number ^ negative) - negative) | (negative & kSign);
  }

 private:
  static constexpr U kSign = kLastKey - kLastKey / 2;

  static U SpreadSign(U bits) {
    return static_cast<U>(static_cast<std::make_signed_t<U>>(bits) >> (8 * sizeof(U) - 1));
  }

  static uint64_t Infinity(DType dtype) {
    constexpr uint64_t kBits[] = {0x7c00, 0x7f80, 0x7f80'0000, 0x7ff0'0000'0000'0000};
    return IsFloat(dtype) ? kBits[Index(dtype) - Index(DType::kFloat16)] : kLastKey;
  }

  U magnitude_;
  U infinity_;
  U flip_;
  U nan_ = kLastKey;
};

}  // namespace tapeline
