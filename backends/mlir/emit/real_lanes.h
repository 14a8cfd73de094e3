// The lane type that formulas/lanes.h asks for, which emits each step of a formula as MLIR.
#pragma once

#include <cstdint>

#include "backends/mlir/emit/pack.h"
#include "formulas/lanes.h"

namespace tapeline::compiler {

// A pack that its context keeps.
class Kept {
 public:
  Kept(const Pack& pack) : pack_(&pack.context->steps.emplace_back(pack)) {}
  const Pack& operator*() const { return *pack_; }
  const Pack* operator->() const { return pack_; }

 private:
  const Pack* pack_;
};

struct Mask {
  friend Mask operator&(const Mask& a, const Mask& b) {
    return {Each("arith.andi", {*a.pack, *b.pack})};
  }
  friend Mask operator|(const Mask& a, const Mask& b) {
    return {Each("arith.ori", {*a.pack, *b.pack})};
  }
  friend Mask operator!(const Mask& a) { return {Each("arith.xori", {*a.pack, a.pack->Splat(1)})}; }

  Kept pack;
};

// `result`, after `patch(slow, lanes, count)` has mended it if any active lane is `rare`. `lanes`
// holds four arrays of `count` elements: nonzero flags, x, y and the result.
Pack CallForRareLanes(const Pack& rare, const Pack& result, const Pack& x, const Pack& y,
                      uintptr_t patch, uintptr_t slow);
Pack Divide(const Pack& a, const Pack& b);
// x * 2^n in one instruction, for whole AVX-512 registers.
Pack ScaleInHardware(const Pack& x, const Pack& n);

// The pack holds floats or their bits, whichever the last step gave.
template <typename T>
struct Real {
  using Scalar = T;
  static constexpr Element kType{Element::kFloat, sizeof(T)};
  static constexpr Element kBits{Element::kUnsigned, sizeof(T)};

  Pack real() const { return pack->As(kType); }
  Pack bits() const { return pack->As(kBits); }

  static Real OnReals(std::string_view op, const Real& a, const Real& b) {
    return {Each(op, {a.real(), b.real()})};
  }
  static Real OnBits(std::string_view op, const Real& a, const Real& b) {
    return {Each(op, {a.bits(), b.bits()})};
  }
  static Mask Test(Relation relation, const Real& a, const Real& b) {
    return {Compare(relation, a.real(), b.real())};
  }

  friend Real SplatBits(const Real& like, uint64_t bits) { return {like.pack->Splat(bits, kType)}; }
  friend Real operator+(const Real& a, const Real& b) { return OnReals("arith.addf", a, b); }
  friend Real operator-(const Real& a, const Real& b) { return OnReals("arith.subf", a, b); }
  friend Real operator*(const Real& a, const Real& b) { return OnReals("arith.mulf", a, b); }
  friend Real operator/(const Real& a, const Real& b) { return {Divide(a.real(), b.real())}; }
  friend Real Sqrt(const Real& a) { return {Each("math.sqrt", {a.real()})}; }
  friend Real Round(const Real& a) { return {Each("math.roundeven", {a.real()})}; }
  friend Real Floor(const Real& a) { return {Each("math.floor", {a.real()})}; }
  friend Real MulAdd(const Real& a, const Real& b, const Real& c) {
    return {Each("math.fma", {a.real(), b.real(), c.real()})};
  }
  friend Real Min(const Real& a, const Real& b) { return Select(a < b, a, b); }
  friend Real Max(const Real& a, const Real& b) { return Select(b < a, a, b); }

  friend Mask operator<(const Real& a, const Real& b) { return Test(Relation::kLess, a, b); }
  friend Mask operator<=(const Real& a, const Real& b) { return Test(Relation::kLessEqual, a, b); }
  friend Mask operator==(const Real& a, const Real& b) { return Test(Relation::kEqual, a, b); }
  friend Real Select(const Mask& mask, const Real& a, const Real& b) {
    return {Choose(*mask.pack, a.real(), b.real())};
  }

  friend Real BitAnd(const Real& a, const Real& b) { return OnBits("arith.andi", a, b); }
  friend Real BitOr(const Real& a, const Real& b) { return OnBits("arith.ori", a, b); }
  friend Real BitXor(const Real& a, const Real& b) { return OnBits("arith.xori", a, b); }
  friend Real BitAdd(const Real& a, const Real& b) { return OnBits("arith.addi", a, b); }
  friend Real BitSub(const Real& a, const Real& b) { return OnBits("arith.subi", a, b); }
  friend Real BitShiftLeft(const Real& a, int n) {
    return OnBits("arith.shli", a, SplatBits(a, n));
  }
  friend Real BitShiftRight(const Real& a, int n) {
    return OnBits("arith.shrui", a, SplatBits(a, n));
  }

  static void PatchLanes(T (*slow)(T, T), T* lanes, int64_t count) {
    for (T* flag = lanes; flag != lanes + count; ++flag) {
      if (*flag != 0) flag[3 * count] = slow(flag[count], flag[2 * count]);
    }
  }
  friend Real Patch(const Mask& rare, const Real& result, T (*slow)(T, T), const Real& x,
                    const Real& y) {
    return {CallForRareLanes(*rare.pack, result.real(), x.real(), y.real(),
                             reinterpret_cast<uintptr_t>(&PatchLanes),
                             reinterpret_cast<uintptr_t>(slow))};
  }

  Kept pack;
};

namespace formulas {
#include "formulas/all.inc"
}  // namespace formulas

template <typename T>
bool ScalesInHardware(Real<T> like) {
  const LaneContext& context = *like.pack->context;
  return context.has_avx512 && context.width * sizeof(T) == 64;
}

template <typename T>
Real<T> Scale(Real<T> x, Real<T> n) {
  if (ScalesInHardware(x)) return {ScaleInHardware(x.real(), n.real())};
  return formulas::Scale(x, n);
}

}  // namespace tapeline::compiler
