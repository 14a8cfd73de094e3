#include "eager/axes/offsets.h"

#include <algorithm>
#include <type_traits>

namespace tapeline {
namespace {

// The offsets of a block stay in the first-level cache while each index adds its part.
constexpr int64_t kBlock = 2048;

template <typename I>
absl::Status AddRun(const I* indices, int64_t step, int64_t count, int64_t dim, int64_t stride,
                    int64_t* offsets) {
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t index = Resolved(indices[i * step], dim);
    if (index >= static_cast<uint64_t>(dim)) return IndexError(indices[i * step], dim);
    const int64_t offset = static_cast<int64_t>(index) * stride;
    if (step == 0) {
      for (; i < count; ++i) offsets[i] += offset;
    } else {
      offsets[i] += offset;
    }
  }
  return absl::OkStatus();
}

absl::Status AddOffsets(const View& index, DimSpan batch, int64_t dim, int64_t stride,
                        int64_t begin, int64_t end, int64_t* offsets) {
  const int rank = static_cast<int>(batch.size());
  Nest<1> nest;
  for (int axis = 0; axis < rank; ++axis)
    nest.Add(batch[axis], {BroadcastStride(index, rank, axis)});
  absl::Status status;
  nest.ForEachRun(begin, end, [&](int64_t position, const Nest<1>::Offsets& at, int64_t count) {
    VisitDType(index.dtype, [&]<typename I>() {
      if constexpr (std::is_integral_v<I> && !std::is_same_v<I, bool>) {
        status.Update(
            AddRun(index.as<I>() + at[0], nest.step(0), count, dim, stride, offsets + position));
      }
    });
  });
  return status;
}

}  // namespace

absl::Status ComputeOffsets(absl::Span<const View> indices, DimSpan batch, const int64_t* dims,
                            const int64_t* strides, int64_t* offsets, Threads threads) {
  return ShareChecked(threads, NumElements(batch), 4, [&](int64_t begin, int64_t end) {
    for (; begin < end; begin += kBlock) {
      const int64_t stop = std::min(end, begin + kBlock);
      std::fill(offsets + begin, offsets + stop, 0);
      for (size_t k = 0; k < indices.size(); ++k) {
        TL_RETURN_IF_ERROR(
            AddOffsets(indices[k], batch, dims[k], strides[k], begin, stop, offsets));
      }
    }
    return absl::OkStatus();
  });
}

}  // namespace tapeline
