// The type of one element of a tensor, as the compiler reasons about it.
#pragma once

#include <bit>
#include <compare>
#include <cstdint>

namespace tapeline::compiler {

struct Element {
  enum Kind : uint8_t { kBool, kSigned, kUnsigned, kFloat, kBrainFloat };

  auto operator<=>(const Element&) const = default;

  constexpr int bits() const { return 8 * bytes; }
  constexpr bool is_real() const { return kind == kFloat || kind == kBrainFloat; }
  constexpr bool is_integer() const { return kind == kSigned || kind == kUnsigned; }
  // Stored in 16 bits, and computed in float32.
  constexpr bool is_half() const { return is_real() && bytes == 2; }

  constexpr uint64_t all_ones() const { return ~uint64_t{0} >> (64 - bits()); }
  constexpr uint64_t sign_bit() const { return uint64_t{1} << (bits() - 1); }
  // The bits of an integer type's extremes.
  constexpr uint64_t lowest() const { return kind == kSigned ? sign_bit() : 0; }
  constexpr uint64_t highest() const { return all_ones() ^ lowest(); }
  // The bits of a number in float32 or float64.
  constexpr uint64_t BitsOf(double value) const {
    return bytes == 4 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                      : std::bit_cast<uint64_t>(value);
  }

  Kind kind = kBool;
  uint8_t bytes = 1;
};

inline constexpr Element kBoolean{Element::kBool, 1};
inline constexpr Element kFloat32{Element::kFloat, 4};
inline constexpr Element kFloat64{Element::kFloat, 8};

}  // namespace tapeline::compiler
