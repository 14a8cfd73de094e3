// Moves vectors between memory and registers. Only the first `count` lanes touch memory.
#pragma once

#include <cstdint>

#include "backends/mlir/emit/pack.h"

namespace tapeline::compiler {

Value LoadLanes(const LaneContext& context, Element type, Value address, int count,
                int64_t stride = 1);

// Reads consecutive elements only where `mask` is true, and gives 0 elsewhere.
Value LoadWhere(const LaneContext& context, Element type, Value address, int count, Value mask);

// What LoadLanes would give from element `first` of a buffer that holds 0, 1, 2, ...
Value CountLanes(const LaneContext& context, Element type, Value first, int64_t stride);

// Stores lane 0 of each part, then lane 1 of each, and so on.
void StoreLanes(const Pack& interleaved, Value address, int count);

// Stores a whole vector past the caches if it is aligned. FinishStreaming must follow, some time
// before another thread reads it.
void StreamLanes(const LaneContext& context, Value vector, Element type, Value address);
void FinishStreaming(Builder& builder);

void Prefetch(Builder& builder, Value address, bool for_writing);

}  // namespace tapeline::compiler
