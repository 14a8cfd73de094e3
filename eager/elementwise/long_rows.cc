// Copies of a long row, or of every other element of it, in the processor's widest vectors.
#include <cstring>

#include "eager/elementwise/box.h"
#include "eager/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/elementwise/long_rows.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void CopyVectors(const void* source, void* target, int64_t size) {
  const hn::ScalableTag<uint8_t> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  if (kLanes < 32 || size < 4 * kLanes) {
    std::memcpy(target, source, size);
    return;
  }
  const auto* const from = static_cast<const uint8_t*>(source);
  auto* const to = static_cast<uint8_t*>(target);
  hn::StoreU(hn::LoadU(d, from), d, to);
  auto i = static_cast<int64_t>(-reinterpret_cast<uintptr_t>(to) % kLanes);
#pragma GCC unroll 4
  for (; i < size - kLanes; i += kLanes) hn::Store(hn::LoadU(d, from + i), d, to + i);
  hn::StoreU(hn::LoadU(d, from + size - kLanes), d, to + size - kLanes);
}

template <typename T>
void CopyAlternates(const void* source, int64_t /*step*/, void* target, int64_t count) {
  const T* const from = static_cast<const T*>(source);
  T* const to = static_cast<T*>(target);
  int64_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d), kAhead = 2048 / sizeof(T);
  for (; i + kLanes < count; i += kLanes) {
    const T* const pair = from + 2 * i;
    Prefetch<2 * kLanes * sizeof(T)>(pair + kAhead);
    hn::StoreU(hn::ConcatEven(d, hn::LoadU(d, pair + kLanes), hn::LoadU(d, pair)), d, to + i);
  }
  // The gap after the last element may not be readable, so the last vector starts one gap early.
  if (count > kLanes) {
    const T* const pair = from + 2 * (count - kLanes) - 1;
    Prefetch<2 * kLanes * sizeof(T)>(pair + 1 + kAhead);
    hn::StoreU(hn::ConcatOdd(d, hn::LoadU(d, pair + kLanes), hn::LoadU(d, pair)), d,
               to + count - kLanes);
    return;
  }
#endif
  for (; i < count; ++i) std::memcpy(to + i, from + 2 * i, sizeof(T));
}

RowCopier CopierOfSize(int element_size) {
  return element_size == 4 ? CopyAlternates<uint32_t> : CopyAlternates<uint64_t>;
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(CopierOfSize);
HWY_EXPORT(CopyVectors);

void CopyRow(const void* from, void* to, int64_t bytes) {
  HWY_DYNAMIC_DISPATCH(CopyVectors)(from, to, bytes);
}

RowCopier AlternatesCopier(int element_size) {
  return HWY_DYNAMIC_DISPATCH(CopierOfSize)(element_size);
}

}  // namespace tapeline
#endif
