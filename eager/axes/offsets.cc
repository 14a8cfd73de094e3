#include "eager/axes/offsets.h"

#include <algorithm>
#include <atomic>
#include <type_traits>

#include "eager/axes/nest.h"

namespace tapeline {
namespace {

// The offsets of a block stay in the first-level cache while each index adds its part.
constexpr int64_t kBlock = 2048;

template <typename I>
absl::Status AddRun(const I* indices, int64_t step, int64_t count, int64_t dim, int64_t stride,
                    int64_t* offsets) {
  for (int64_t i = 0; i < count; ++i) {
    const I given = indices[i * step];
    auto index = static_cast<uint64_t>(given);  // NOLINT(bugprone-signed-char-misuse)
    if constexpr (std::is_signed_v<I>) index += given < 0 ? dim : 0;
    if (index >= static_cast<uint64_t>(dim)) [[unlikely]] {
      return OutOfRange("index ", +given, " is out of range for an axis of size ", dim);
    }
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
  const auto compute = [&](int64_t begin, int64_t end) {
    for (; begin < end; begin += kBlock) {
      const int64_t stop = std::min(end, begin + kBlock);
      std::fill(offsets + begin, offsets + stop, 0);
      for (size_t k = 0; k < indices.size(); ++k) {
        TL_RETURN_IF_ERROR(
            AddOffsets(indices[k], batch, dims[k], strides[k], begin, stop, offsets));
      }
    }
    return absl::OkStatus();
  };
  const int64_t size = NumElements(batch);
  std::atomic<bool> has_failed = false;
  ShareItems(threads, size, 4, [&](int64_t begin, int64_t end, int) {
    if (!compute(begin, end).ok()) has_failed = true;
  });
  // Going over it again alone names the same index, however the threads ran.
  return has_failed ? compute(0, size) : absl::OkStatus();
}

}  // namespace tapeline
