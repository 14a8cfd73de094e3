// Checking tensors of indices, and turning them into offsets in memory.
#pragma once

#include <cstdint>

#include "absl/types/span.h"
#include "core/status.h"
#include "core/view.h"
#include "eager/threads.h"

namespace tapeline {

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
