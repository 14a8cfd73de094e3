#include "eager/elementwise/tiling.h"

#include <cstdlib>

#include "eager/axes/offsets.h"
#include "eager/elementwise/streaming.h"

namespace tapeline {
namespace {

// The length of a tile along a transposed input's contiguous axis: a whole cache line, and short
// enough that the output's rows stay long.
int64_t TransposedExtent(int64_t capacity) { return std::max<int64_t>(capacity / 128, 16); }

// In bytes.
constexpr int64_t kShortestStreamedRun = 128;

// Streams each contiguous run, which takes in the axes from `run_axis` on.
void StreamRuns(const Tile& tile, int axis, int run_axis, const char* from, char* to, int size) {
  if (axis == run_axis) return StreamBytes(to, from, tile.extents[axis] * tile.packed[axis] * size);
  for (int64_t i = 0; i < tile.extents[axis]; ++i) {
    StreamRuns(tile, axis + 1, run_axis, from + i * tile.packed[axis] * size,
               to + i * tile.operands[0].strides[axis] * size, size);
  }
}

}  // namespace

void Tile::WriteOutput(char* buffer, int element_size, bool streams) const {
  int run_axis = rank;
  while (run_axis > 0 && operands[0].strides[run_axis - 1] == packed[run_axis - 1]) --run_axis;
  if (streams && run_axis < rank &&
      extents[run_axis] * packed[run_axis] * element_size >= kShortestStreamedRun) {
    StreamRuns(*this, 0, run_axis, buffer, operands[0].data, element_size);
  } else {
    CopyBox(Packed(buffer), operands[0], shape(), element_size);
  }
}

Tiling::Tiling(const View& out, absl::Span<const View> inputs, int64_t capacity)
    : num_operands_(static_cast<int>(inputs.size()) + 1) {
  const View* views[kMaxOperands];
  for (int i = 0; i < num_operands_; ++i) {
    views[i] = i == 0 ? &out : &inputs[i - 1];
    data_[i] = views[i]->as<char>();
    element_sizes_[i] = SizeOf(views[i]->dtype);
  }
  MergeAxes(views);
  transposed_axis_ = FindTransposedAxis();
  ChooseExtents(capacity);
}

void Tiling::MergeAxes(const View* const* views) {
  const View& out = *views[0];
  int order[kMaxRank];
  int count = 0;
  for (int axis = 0; axis < out.rank; ++axis) {
    if (out.dims[axis] == 1) continue;
    int place = count++;
    for (; place > 0 && std::abs(out.strides[order[place - 1]]) < std::abs(out.strides[axis]);
         --place) {
      order[place] = order[place - 1];
    }
    order[place] = axis;
  }
  for (const int axis : absl::MakeSpan(order, count)) {
    bool merges = rank_ > 0;
    for (int i = 0; i < num_operands_; ++i) {
      strides_[i][rank_] = BroadcastStride(*views[i], out.rank, axis);
      merges = merges && strides_[i][rank_ - 1] == strides_[i][rank_] * out.dims[axis];
    }
    if (merges) {
      dims_[rank_ - 1] *= out.dims[axis];
      for (int i = 0; i < num_operands_; ++i) strides_[i][rank_ - 1] = strides_[i][rank_];
    } else {
      dims_[rank_++] = out.dims[axis];
    }
  }
  if (rank_ == 0) {
    dims_[rank_++] = 1;
    for (int i = 0; i < num_operands_; ++i) strides_[i][0] = 1;
  }
}

int Tiling::FindTransposedAxis() const {
  for (int i = 1; i < num_operands_; ++i) {
    const int64_t step = std::abs(strides_[i][rank_ - 1]);
    for (int axis = 0; axis < rank_ - 1; ++axis) {
      const int64_t stride = std::abs(strides_[i][axis]);
      if (stride != 0 && stride < std::min<int64_t>(step, 4)) return axis;
    }
  }
  return -1;
}

void Tiling::ChooseExtents(int64_t capacity) {
  std::fill_n(extents_, rank_, 1);
  if (transposes()) {
    extents_[transposed_axis_] = std::min(dims_[transposed_axis_], TransposedExtent(capacity));
    tile_size_ = extents_[transposed_axis_];
  }
  for (int axis = rank_ - 1; axis >= 0; --axis) {
    const int64_t others = tile_size_ / extents_[axis];
    const bool fits = dims_[axis] * others <= capacity;
    extents_[axis] = fits ? dims_[axis] : capacity / others;
    counts_[axis] = fits ? 1 : (dims_[axis] + extents_[axis] - 1) / extents_[axis];
    tile_size_ = others * extents_[axis];
    count_ *= counts_[axis];
  }
}

bool Tiling::IsInvariant(int operand) const {
  for (int axis = 0; axis < rank_; ++axis) {
    if (counts_[axis] > 1 && strides_[operand][axis] != 0) return false;
  }
  return true;
}

void Tiling::Locate(int64_t index, Tile& tile) const {
  tile.rank = rank_;
  tile.size = 1;
  for (int i = 0; i < num_operands_; ++i) tile.operands[i] = {data_[i], strides_[i]};
  for (int axis = rank_ - 1; axis >= 0; --axis) {
    int64_t start = 0;
    if (counts_[axis] > 1) {
      start = index % counts_[axis] * extents_[axis];
      index /= counts_[axis];
      for (int i = 0; i < num_operands_; ++i) {
        tile.operands[i].data += start * strides_[i][axis] * element_sizes_[i];
      }
    }
    tile.extents[axis] = std::min(extents_[axis], dims_[axis] - start);
    tile.packed[axis] = tile.size;
    tile.size *= tile.extents[axis];
  }
}

}  // namespace tapeline
