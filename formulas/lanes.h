// What a formula may ask of the values that it computes on. Formulas are templates over a lane
// type, which is a SIMD register in the eager kernels and an emitted value in generated code, so
// both compute the same bits.
//
// A lane type V is copyable, and names its element as V::Scalar (float or double). Comparing two
// gives a mask M. Argument-dependent lookup must find all of these:
//
//   V SplatBits(V like, uint64_t bits)   the constant with these low bits, in every lane
//   V + V, V - V, V * V, V / V, Sqrt(V)  correctly rounded, never fused or reordered
//   V MulAdd(V a, V b, V c)              a * b + c, rounded once
//   V Min(V a, V b), Max(V a, V b)       a < b ? a : b, and a > b ? a : b (so b, given any NaN)
//   V Round(V), Floor(V)                 to the nearest integer with ties to even, and downwards
//   V < V, V <= V, V == V                masks, false where either side is NaN
//   M & M, M | M, !M
//   V Select(M, V if_true, V if_false)
//
//   V BitAnd(V, V), BitOr(V, V), BitXor(V, V), BitAdd(V, V), BitSub(V, V)
//   V BitShiftLeft(V, int), BitShiftRight(V, int)
//       These read and write each lane's bits as an unsigned integer of the same width.
//
//   V Patch(M rare, V result, Scalar (*slow)(Scalar, Scalar), V x, V y)
//       `result`, but slow(x, y) in the lanes of `rare`. Cheap when there are none. A lane type may
//       overload this for a BranchFree function, and call that in a vectorised loop.
//
// Where the processor has an instruction for it, a lane type may also overload Scale and
// ScalesInHardware (basic.inc).
//
// Vector code must be compiled once for each instruction set, so the formulas have no include
// guard and no namespace. Include this header at the top of a file, and then:
//
//   namespace mine::formulas {
//   #include "formulas/all.inc"
//   }
#pragma once

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#include "formulas/coefficients.h"

namespace tapeline {

template <typename V>
concept Lanes = std::floating_point<typename V::Scalar>;

template <Lanes V>
using ScalarOf = typename V::Scalar;

// The layout of a binary floating-point type.
template <std::floating_point T>
struct FloatFormat {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

  static constexpr int kWidth = 8 * sizeof(T);
  static constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  static constexpr int kBias = std::numeric_limits<T>::max_exponent - 1;
  static constexpr Bits kSignMask = Bits{1} << (kWidth - 1);
  static constexpr Bits kFractionMask = (Bits{1} << kFractionBits) - 1;

  static constexpr T kInfinity = std::numeric_limits<T>::infinity();
  static constexpr T kNan = std::numeric_limits<T>::quiet_NaN();
  static constexpr T kSmallestNormal = std::numeric_limits<T>::min();
  // From here upwards, every value is an integer.
  static constexpr T kIntegral = static_cast<T>(Bits{1} << kFractionBits);
  // Adding this rounds a small value to an integer, and leaves that integer in the low bits.
  static constexpr T kRounder = T{1.5} * kIntegral;
};

template <Lanes V>
using FormatOf = FloatFormat<ScalarOf<V>>;

template <Lanes V>
using CoefficientsOf = Coefficients<ScalarOf<V>>;

template <typename T, T (*kFunction)(T, T)>
struct BranchFree {
  using Pointer = T (*)(T, T);
  constexpr operator Pointer() const { return kFunction; }
};

// Chooses a constant by the precision of V.
template <Lanes V>
constexpr ScalarOf<V> ByPrecision(double for_float, double for_double) {
  return static_cast<ScalarOf<V>>(sizeof(ScalarOf<V>) == 4 ? for_float : for_double);
}

}  // namespace tapeline
