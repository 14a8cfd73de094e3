// Checking tensors of indices, and turning them into offsets in memory.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "absl/types/span.h"
#include "core/status.h"
#include "core/view.h"
#include "eager/axes/nest.h"
#include "eager/threads.h"

namespace tapeline {

// An index counted from the front, or at least `dim` if it is out of range.
template <typename I>
uint64_t Resolved(I index, int64_t dim) {
  const auto resolved = static_cast<uint64_t>(index);  // NOLINT(bugprone-signed-char-misuse)
  return std::cmp_less(index, 0) ? resolved + dim : resolved;
}

template <typename I>
absl::Status IndexError(I index, int64_t dim) {
  return OutOfRange("index ", +index, " is out of range for an axis of size ", dim);
}

// ShareItems for a `body(begin, end)` that gives a status. After a failure it goes over all the
// items again on one thread, so that the error does not depend on how the threads ran.
template <typename Body>
absl::Status ShareChecked(Threads threads, int64_t count, int64_t cost, Body body) {
  std::atomic<bool> has_failed = false;
  ShareItems(threads, count, cost, [&](int64_t begin, int64_t end, int) {
    if (!body(begin, end).ok()) has_failed = true;
  });
  return has_failed ? body(0, count) : absl::OkStatus();
}

// The indices broadcast to the shape `batch`, and index k addresses an axis of size dims[k] and
// stride strides[k]. Writes an offset for each position of the batch, or gives OUT_OF_RANGE.
absl::Status ComputeOffsets(absl::Span<const View> indices, DimSpan batch, const int64_t* dims,
                            const int64_t* strides, int64_t* offsets, Threads threads);

// Indices into one axis, counted from the front.
inline absl::Status ResolveIndices(const View& indices, int64_t size, int64_t* out,
                                   Threads threads) {
  const int64_t stride = 1;
  return ComputeOffsets({&indices, 1}, indices.shape(), &size, &stride, out, threads);
}

// The stride along one axis of `x`, once it is broadcast to that rank.
inline int64_t BroadcastStride(const View& x, int rank, int axis) {
  axis -= rank - x.rank;
  return axis < 0 || x.dims[axis] == 1 ? 0 : x.strides[axis];
}

}  // namespace tapeline
