#include "eager/axes/search.h"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/axes/search.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "eager/gemm/first_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

// Several vectors go in step, so that their loads overlap. NaN is above every number.
template <typename T>
int64_t Search(const View& sorted, const T* values, int64_t count, bool right, int64_t* out) {
  constexpr int kVectors = 4, kLanes = kLanesOf<T>;
  using Place = hwy::MakeSigned<T>;
  const hn::ScalableTag<T> d;
  const hn::RebindToSigned<decltype(d)> di;
  int64_t first = 0;
  for (; kLanes > 1 && first + kVectors * kLanes <= count; first += kVectors * kLanes) {
    alignas(64) Place places[kVectors * kLanes] = {};
    for (int64_t choices = sorted.size + 1; choices > 1; choices -= choices / 2) {
      const int64_t half = choices / 2;
      TL_UNROLLED for (int i = 0; i < kVectors * kLanes; i += kLanes) {
        const auto place = hn::Load(di, places + i);
        const auto value = hn::LoadU(d, values + first + i);
        const auto probe = hn::GatherIndex(d, sorted.as<T>() + half - 1, place);
        const auto is_past =
            right ? hn::Or(probe <= value, hn::IsNaN(value))
                  : hn::Or(probe < value, hn::AndNot(hn::IsNaN(probe), hn::IsNaN(value)));
        const auto step =
            hn::IfThenElseZero(hn::RebindMask(di, is_past), hn::Set(di, static_cast<Place>(half)));
        hn::Store(place + step, di, places + i);
      }
    }
    std::ranges::copy(places, out + first);
  }
  return first;
}

int64_t SearchFloats(const View& sorted, const void* values, int64_t count, bool right,
                     int64_t* out) {
  if (sorted.dtype == DType::kFloat32)
    return Search(sorted, static_cast<const float*>(values), count, right, out);
  return Search(sorted, static_cast<const double*>(values), count, right, out);
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(SearchFloats);

int64_t SearchInVectors(const View& sorted, const void* values, int64_t count, bool right,
                        int64_t* out) {
  const bool suits = IsFloat(sorted.dtype) && !IsHalf(sorted.dtype) && sorted.contiguous &&
                     sorted.size < std::numeric_limits<int32_t>::max();
  return suits ? HWY_DYNAMIC_DISPATCH(SearchFloats)(sorted, values, count, right, out) : 0;
}

}  // namespace tapeline
#endif
