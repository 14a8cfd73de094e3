// Element types, their classes, and the C++ type that stores each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/status.h"

namespace tapeline {

// Numbered as in the C ABI.
enum class DType : uint8_t {
  kBool = 1,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
};

// The length of an array that is indexed by dtype.
inline constexpr int kDTypeSlots = 14;

constexpr int Index(DType dtype) { return static_cast<int>(dtype); }
constexpr bool IsDType(int64_t number) { return number > 0 && number < kDTypeSlots; }
constexpr bool IsFloat(DType dtype) { return dtype >= DType::kFloat16; }
constexpr bool IsHalf(DType dtype) { return dtype == DType::kFloat16 || dtype == DType::kBFloat16; }
constexpr bool IsSigned(DType dtype) { return dtype >= DType::kInt8 && dtype <= DType::kInt64; }
constexpr bool IsUnsigned(DType dtype) { return dtype >= DType::kUInt8 && dtype <= DType::kUInt64; }
constexpr bool IsInteger(DType dtype) { return IsSigned(dtype) || IsUnsigned(dtype); }

inline constexpr uint8_t kDTypeSizes[kDTypeSlots] = {0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8};
constexpr size_t SizeOf(DType dtype) { return kDTypeSizes[Index(dtype)]; }

const char* Name(DType dtype);

// The dtype that holds both: as in the array API standard, and an integer with a float gives that
// float.
absl::StatusOr<DType> Promote(DType a, DType b);

// 16-bit floats are only stored. Conversion to them rounds once, to nearest even.
struct Float16 {
  uint16_t bits;
  static Float16 From(double value);
  explicit operator float() const;
};

struct BFloat16 {
  uint16_t bits;
  static BFloat16 From(double value);
  explicit operator float() const;
};

template <typename T>
inline constexpr bool kIsHalf = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

// Calls `visitor.template operator()<T>()` with the type that stores `dtype`.
template <typename Visitor>
decltype(auto) VisitDType(DType dtype, Visitor&& visitor) {
  switch (dtype) {
    case DType::kBool:
      return visitor.template operator()<bool>();
    case DType::kInt8:
      return visitor.template operator()<int8_t>();
    case DType::kInt16:
      return visitor.template operator()<int16_t>();
    case DType::kInt32:
      return visitor.template operator()<int32_t>();
    case DType::kInt64:
      return visitor.template operator()<int64_t>();
    case DType::kUInt8:
      return visitor.template operator()<uint8_t>();
    case DType::kUInt16:
      return visitor.template operator()<uint16_t>();
    case DType::kUInt32:
      return visitor.template operator()<uint32_t>();
    case DType::kUInt64:
      return visitor.template operator()<uint64_t>();
    case DType::kFloat16:
      return visitor.template operator()<Float16>();
    case DType::kBFloat16:
      return visitor.template operator()<BFloat16>();
    case DType::kFloat32:
      return visitor.template operator()<float>();
    case DType::kFloat64:
      break;
  }
  return visitor.template operator()<double>();
}

// Single elements. A float stored as an integer saturates, and NaN becomes 0; an integer wraps.
double LoadAsDouble(DType dtype, const void* element);
void StoreDouble(double value, DType dtype, void* element);
void StoreInt(int64_t value, DType dtype, void* element);

}  // namespace tapeline
