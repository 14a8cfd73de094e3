// Threefry-2x32 with 20 rounds (Salmon, Moraes, Dror and Shaw, 2011): 64 random bits for each key
// and counter. It only adds, rotates and xors, so it vectorises on any processor. Include this
// after hwy/highway.h in a file that Highway compiles for each target.

#if defined(TAPELINE_EAGER_KERNELS_THREEFRY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TAPELINE_EAGER_KERNELS_THREEFRY_INL_H_
#undef TAPELINE_EAGER_KERNELS_THREEFRY_INL_H_
#else
#define TAPELINE_EAGER_KERNELS_THREEFRY_INL_H_
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The bits of 64 consecutive counters. Draws are made a group at a time, so they depend on neither
// the width of a vector nor the number of threads.
class RandomGroup {
 public:
  static constexpr int kCounters = 64;

  HWY_NOINLINE RandomGroup(uint64_t key, int64_t group) {
    const auto low = static_cast<uint32_t>(key);
    const auto high = static_cast<uint32_t>(key >> 32);
    const uint32_t schedule[] = {low, high, low ^ high ^ 0x1bd11bda};
    for (int i = 0; i < kCounters; i += kChains * kLanes) {
      Encrypt(schedule, static_cast<uint64_t>(group) * kCounters + i, words_ + i);
    }
  }

  // The low halves of all the counters' bits, and then the high halves.
  const uint32_t* words() const { return words_; }
  uint64_t bits(int counter) const {
    return words_[counter] | uint64_t{words_[kCounters + counter]} << 32;
  }

 private:
  using Tag = hn::ScalableTag<uint32_t>;
  using Vector = hn::Vec<Tag>;
  static constexpr int kLanes = hn::MaxLanes(Tag());
  // Each round waits for the last, so several vectors go through together.
  static constexpr int kChains = 4;

  template <int kRotation>
  static HWY_INLINE void Mix(Vector* low, Vector* high) {
#pragma GCC unroll 4
    for (int c = 0; c < kChains; ++c) {
      low[c] = low[c] + high[c];
      high[c] = hn::Xor(hn::RotateRight<32 - kRotation>(high[c]), low[c]);
    }
  }

  // Four rounds, and then the key's injection number kInjection.
  template <int kInjection, int... kRotations>
  static HWY_INLINE void Stage(const uint32_t* schedule, Vector* low, Vector* high) {
    (Mix<kRotations>(low, high), ...);
#pragma GCC unroll 4
    for (int c = 0; c < kChains; ++c) {
      low[c] = low[c] + hn::Set(Tag(), schedule[kInjection % 3]);
      high[c] = high[c] + hn::Set(Tag(), schedule[(kInjection + 1) % 3] + kInjection);
    }
  }

  static HWY_INLINE void Encrypt(const uint32_t* schedule, uint64_t counter, uint32_t* out) {
    Vector low[kChains];
    Vector high[kChains];
#pragma GCC unroll 4
    for (int c = 0; c < kChains; ++c) {
      low[c] = hn::Iota(Tag(), 0U) + hn::Set(Tag(), static_cast<uint32_t>(counter) + c * kLanes);
      high[c] = hn::Set(Tag(), static_cast<uint32_t>(counter >> 32));
    }
    Stage<0>(schedule, low, high);
    Stage<1, 13, 15, 26, 6>(schedule, low, high);
    Stage<2, 17, 29, 16, 24>(schedule, low, high);
    Stage<3, 13, 15, 26, 6>(schedule, low, high);
    Stage<4, 17, 29, 16, 24>(schedule, low, high);
    Stage<5, 13, 15, 26, 6>(schedule, low, high);
#pragma GCC unroll 4
    for (int c = 0; c < kChains; ++c) {
      hn::Store(low[c], Tag(), out + c * kLanes);
      hn::Store(high[c], Tag(), out + kCounters + c * kLanes);
    }
  }

  alignas(64) uint32_t words_[2 * kCounters];
};

}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
