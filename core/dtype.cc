#include "core/dtype.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace tapeline {
namespace {

// Rounds to a 16-bit IEEE format with this many fraction bits.
template <int kFraction>
uint16_t RoundToHalf(double value) {
  constexpr int kBias = (1 << (14 - kFraction)) - 1;
  constexpr int kInfinity = (2 * kBias + 1) << kFraction;
  const int sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return sign | kInfinity | (1 << (kFraction - 1));
  const int exponent = std::max(std::ilogb(value), 1 - kBias);
  if (exponent > kBias) return sign | kInfinity;
  // The leading one, and a carry out of the fraction, both add to the exponent field.
  const double digits = std::nearbyint(std::scalbn(std::abs(value), kFraction - exponent));
  return sign | (((exponent + kBias - 1) << kFraction) + static_cast<int>(digits));
}

template <typename T>
T Saturate(double value) {
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(std::numeric_limits<T>::min())) {
    return std::numeric_limits<T>::min();
  }
  if (value >= static_cast<double>(std::numeric_limits<T>::max())) {
    return std::numeric_limits<T>::max();
  }
  return static_cast<T>(value);
}

template <typename Source>
void Store(Source value, DType dtype, void* element) {
  VisitDType(dtype, [&]<typename T>() {
    T& out = *static_cast<T*>(element);
    if constexpr (kIsHalf<T>) {
      out = T::From(static_cast<double>(value));
    } else if constexpr (std::is_same_v<T, bool>) {
      out = value != 0;
    } else if constexpr (std::is_integral_v<T> && std::is_floating_point_v<Source>) {
      out = Saturate<T>(value);
    } else {
      out = static_cast<T>(value);
    }
  });
}

}  // namespace

const char* Name(DType dtype) {
  static constexpr const char* kNames[kDTypeSlots] = {
      "invalid", "bool",   "int8",   "int16",   "int32",    "int64",   "uint8",
      "uint16",  "uint32", "uint64", "float16", "bfloat16", "float32", "float64"};
  return kNames[Index(dtype)];
}

absl::StatusOr<DType> Promote(DType a, DType b) {
  const auto [low, high] = std::minmax(a, b);
  if (low == DType::kFloat16 && high == DType::kBFloat16) return DType::kFloat32;
  if (!IsSigned(low) || !IsUnsigned(high)) return high;
  if (high == DType::kUInt64) {
    return InvalidArgument("no dtype holds both ", Name(a), " and ", Name(b), "; cast one first");
  }
  const int next_signed = Index(high) - Index(DType::kUInt8) + Index(DType::kInt16);
  return std::max(low, static_cast<DType>(next_signed));
}

Float16 Float16::From(double value) { return {RoundToHalf<10>(value)}; }
BFloat16 BFloat16::From(double value) { return {RoundToHalf<7>(value)}; }

Float16::operator float() const {
  const uint32_t magnitude = (bits & 0x7fffU) << 13;
  const float value = (bits & 0x7c00) == 0x7c00 ? std::bit_cast<float>(magnitude | 0x7f800000U)
                                                : std::bit_cast<float>(magnitude) * 0x1p112F;
  return (bits & 0x8000) != 0 ? -value : value;
}

BFloat16::operator float() const { return std::bit_cast<float>(uint32_t{bits} << 16); }

double LoadAsDouble(DType dtype, const void* element) {
  return VisitDType(dtype, [&]<typename T>() {
    using Wide = std::conditional_t<kIsHalf<T>, float, T>;
    return static_cast<double>(static_cast<Wide>(*static_cast<const T*>(element)));
  });
}

void StoreDouble(double value, DType dtype, void* element) { Store(value, dtype, element); }
void StoreInt(int64_t value, DType dtype, void* element) { Store(value, dtype, element); }

}  // namespace tapeline
