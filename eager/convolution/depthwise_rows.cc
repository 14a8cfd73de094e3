#include "eager/convolution/depthwise_rows.h"

#include <type_traits>

#include "eager/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/convolution/depthwise_rows.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "eager/gemm/first_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

constexpr int kTile = 8;  // Windows.

// Whichever of the filter and the row is not const is the result. The taps are taken kTaps at a
// time. If that is more than one, they are adjacent and the windows are kStep apart, so that
// neighbouring windows share their loads.
template <int kTaps, int kStep, typename T, typename Filter, typename Row>
HWY_NOINLINE HWY_FLATTEN void Slide(const DepthwiseRow& shape, const T* image, Filter* filter,
                                    Row* row) {
  constexpr bool kForFilter = std::is_const_v<Row>;
  const hn::ScalableTag<T> d;
  const DepthwiseTaps down = shape.down, across = shape.across;
  const int64_t channels = shape.channels, line_size = across.available * channels;
  const int64_t pitch = kTaps > 1 ? channels : shape.window_step * channels;
  const int64_t row_stride = shape.row_stride;
  const T* const below = image + (down.first + (down.count - 1) * down.step + 1) * line_size;

  for (int64_t first = 0; first < shape.windows; first += kTile) {
    const int64_t windows = shape.windows - first;
    const int64_t left = (across.first + first * shape.window_step) * channels;
    for (int64_t c = 0; c < channels; c += kLanesOf<T>) {
      const FirstLanes<T> lanes(channels - c);
      Row* const tile = row + first * row_stride + c;
      if (shape.is_cold) {
        // What the next row will need is fetched in order, as fast as this one is used.
        constexpr int kBytes = kTile * sizeof(VectorOf<T>);
        const int64_t done = first * channels + c * kTile;
        Prefetch<kBytes * kStep * kStep, Cache::kSecond>(below + done * kStep * kStep);
        Prefetch<kBytes, Cache::kSecond>(row + shape.windows * row_stride + done);
      }
      VectorOf<T> pixels[kTile];
      TL_UNROLLED for (int p = 0; p < kTile; ++p) {
        pixels[p] = kForFilter && p < windows ? lanes.Load(tile + p * row_stride) : hn::Zero(d);
      }

      for (int64_t i = 0, y = down.first; i < down.count; ++i, y += down.step) {
        const bool inside = y >= 0 && y < down.available;
        const T* const line = image + (inside ? y * line_size : 0) + c;
        const uint64_t end = inside ? line_size : 0;
        for (int64_t j = 0; j < (kTaps > 1 ? 1 : across.count); ++j) {
          uint64_t offset = left + j * across.step * channels;  // Wraps round left of the image.
          Filter* const weights = filter + i * down.filter_stride + j * across.filter_stride + c;
          VectorOf<T> taps[kTaps], window[kTaps];
          TL_UNROLLED for (int t = 0; t < kTaps; ++t) {
            taps[t] = kForFilter ? hn::Zero(d) : lanes.Load(weights + t * across.filter_stride);
          }
          TL_UNROLLED for (int p = 0; p < kTile; ++p) {
            if (HWY_UNLIKELY(p >= windows)) break;
            TL_UNROLLED for (int t = 0; t < kTaps; ++t) {
              if (p > 0 && t + kStep < kTaps) {
                window[t] = window[(t + kStep) % kTaps];
              } else {
                window[t] = HWY_LIKELY(offset < end) ? lanes.Load(line + offset) : hn::Zero(d);
                offset += pitch;
              }
              if constexpr (kForFilter) {
                taps[t] = hn::MulAdd(window[t], pixels[p], taps[t]);
              } else {
                pixels[p] = hn::MulAdd(window[t], taps[t], pixels[p]);
              }
            }
          }
          if constexpr (kForFilter) {
            TL_UNROLLED for (int t = 0; t < kTaps; ++t) {
              T* const sum = weights + t * across.filter_stride;
              lanes.Store(lanes.Load(sum) + taps[t], sum);
            }
          }
        }
      }

      if constexpr (!kForFilter) {
        TL_UNROLLED for (int p = 0; p < kTile; ++p) {
          if (HWY_LIKELY(p < windows)) lanes.Store(pixels[p], tile + p * row_stride);
        }
      }
    }
  }
}

template <typename T, typename Filter, typename Row>
void SlideAny(const DepthwiseRow& shape, const T* image, Filter* filter, Row* row) {
  if constexpr (std::is_same_v<T, float> && kLanesOf<T> > 1) {
    const auto is = [&](int taps, int step) {
      return shape.across.count == taps && shape.across.step == 1 && shape.window_step == step;
    };
    if (is(3, 1)) return Slide<3, 1>(shape, image, filter, row);
    if (is(3, 2)) return Slide<3, 2>(shape, image, filter, row);
    if (is(5, 1)) return Slide<5, 1>(shape, image, filter, row);
    if (is(5, 2)) return Slide<5, 2>(shape, image, filter, row);
    if (is(7, 1)) return Slide<7, 1>(shape, image, filter, row);
  }
  Slide<1, 1>(shape, image, filter, row);
}

template <typename T>
constexpr DepthwiseLoops<T> kLoops = {SlideAny<T, const T, T>, SlideAny<T, T, const T>};

const DepthwiseLoops<float>* FloatLoops() { return &kLoops<float>; }
const DepthwiseLoops<double>* DoubleLoops() { return &kLoops<double>; }

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(FloatLoops);
HWY_EXPORT(DoubleLoops);

template <>
const DepthwiseLoops<float>& GetDepthwiseLoops() {
  return *HWY_DYNAMIC_DISPATCH(FloatLoops)();
}

template <>
const DepthwiseLoops<double>& GetDepthwiseLoops() {
  return *HWY_DYNAMIC_DISPATCH(DoubleLoops)();
}

}  // namespace tapeline
#endif
