// Every other element of a long row, in the processor's widest vectors.
#include "eager/elementwise/box.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/elementwise/alternate.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The last element is left to the caller, since the gap after it may not be readable.
template <typename T>
int64_t CopyVectors([[maybe_unused]] const T* from, [[maybe_unused]] T* to,
                    [[maybe_unused]] int64_t count) {
  int64_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  for (; i + kLanes < count; i += kLanes) {
    const T* const pair = from + 2 * i;
    hn::StoreU(hn::ConcatEven(d, hn::LoadU(d, pair + kLanes), hn::LoadU(d, pair)), d, to + i);
  }
#endif
  return i;
}

int64_t CopyOfSize(const void* from, void* to, int64_t count, int element_size) {
  if (element_size == 4) {
    return CopyVectors(static_cast<const uint32_t*>(from), static_cast<uint32_t*>(to), count);
  }
  return CopyVectors(static_cast<const uint64_t*>(from), static_cast<uint64_t*>(to), count);
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(CopyOfSize);

int64_t CopyMostAlternates(const void* from, void* to, int64_t count, int element_size) {
  return HWY_DYNAMIC_DISPATCH(CopyOfSize)(from, to, count, element_size);
}

}  // namespace tapeline
#endif
