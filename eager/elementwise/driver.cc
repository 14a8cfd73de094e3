#include "eager/elementwise/driver.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "eager/elementwise/streaming.h"
#include "eager/elementwise/tiling.h"

namespace tapeline {
namespace {

// For shorter rows, packing the operands costs less than a call of the loop for each row.
constexpr int64_t kShortestRow = 48;
// Up to this length, a row that every tile shares is packed once to fill a tile.
constexpr int64_t kLongestPackedRow = 8 * kShortestRow;
// Short bursts let reading and streaming overlap.
constexpr int64_t kStreamedBurst = 1024;
// They do the same for gathering an input with gaps and computing, if that input is not in the
// core's own cache.
constexpr int64_t kGatheredBurst = 1024;
constexpr size_t kLeastBytesForBursts = 256 << 10;

// Runs the loop on a range of a contiguous output, whose inputs are contiguous or scalars.
class FlatRun {
 public:
  FlatRun(ElementwiseLoop loop, absl::Span<const View> inputs, const View& out, uint32_t scalars)
      : loop_(loop), inputs_(inputs), out_(out), scalars_(scalars) {}

  bool operator()(int64_t begin, int64_t end) const {
    const auto size = static_cast<int64_t>(SizeOf(out_.dtype));
    char* const target = out_.as<char>();
    if (!ShouldStream(out_, inputs_)) return Compute(target + begin * size, begin, end - begin);
    alignas(64) char buffer[kStreamedBurst];
    const int64_t burst = kStreamedBurst / size;
    bool ok = true;
    for (; begin < end; begin += burst) {
      const int64_t count = std::min(burst, end - begin);
      ok &= Compute(buffer, begin, count);
      StreamBytes(target + begin * size, buffer, count * size);
    }
    FinishStreaming();
    return ok;
  }

 private:
  bool Compute(void* target, int64_t begin, int64_t count) const {
    const void* in[kMaxOperands];
    for (size_t i = 0; i < inputs_.size(); ++i) {
      in[i] = inputs_[i].as<char>() + (scalars_ >> i & 1 ? 0 : begin * SizeOf(inputs_[i].dtype));
    }
    return loop_(target, in, scalars_, count);
  }

  ElementwiseLoop loop_;
  absl::Span<const View> inputs_;
  const View& out_;
  uint32_t scalars_;
};

// Runs the loop tile by tile. An operand that the loop cannot use where it lies goes through a
// buffer. The loop is called once for a tile, or once for each row if that spares such a copy.
class TiledRun {
 public:
  // Unless `burst` is 0, rows with gaps are gathered that many elements at a time.
  TiledRun(const LoopCall& call, const Tiling& tiling, absl::Span<const View> inputs,
           const View& out, int64_t burst)
      : loop_(call.loop),
        tiling_(tiling),
        streams_(tiling.transposes() && ShouldStream(out, inputs)),
        count_(static_cast<int>(inputs.size()) + 1) {
    for (int i = 0; i < count_; ++i) {
      const DType dtype = i == 0 ? out.dtype : inputs[i - 1].dtype;
      Operand& operand = operands_[i];
      operand.stored_size = operand.size = static_cast<int>(SizeOf(dtype));
      operand.invariant = i > 0 && tiling.IsInvariant(i);
      if (call.widens_halves && IsHalf(dtype)) {
        operand.size = sizeof(float);
        operand.convert =
            i == 0 ? CastLoop(DType::kFloat32, dtype) : CastLoop(dtype, DType::kFloat32);
      }
    }
    if (burst > 0) tiling.Locate(0, tile_);
    for (int i = 1; burst > 0 && i < count_; ++i) {
      if (HasUsableRows(i)) continue;
      operands_[i].gather = ChooseRowCopier(RowStep(i), operands_[i].size);
      burst_ = burst;
    }
  }

  bool operator()(int64_t first, int64_t last) {
    bool ok = true;
    for (int64_t index = first; index < last; ++index) ok &= Run(index);
    if (streams_) FinishStreaming();
    return ok;
  }

 private:
  bool Run(int64_t index) {
    tiling_.Locate(index, tile_);
    const bool by_rows = burst_ > 0 || PrefersRows();
    uint32_t scalars = 0;
    for (int i = 1; i < count_; ++i) scalars |= uint32_t{Prepare(i, by_rows)} << (i - 1);
    const bool direct = !operands_[0].convert && !streams_ && (by_rows || IsPacked(0));
    places_[0] = direct ? tile_.operands[0] : tile_.Packed(buffers_[0]);
    char* at[kMaxOperands];
    for (int i = 0; i < count_; ++i) at[i] = places_[i].data;
    const bool ok =
        by_rows ? RunRows(0, at, scalars) : loop_(at[0], Inputs(at), scalars, tile_.size);
    if (!direct) Unpack();
    return ok;
  }

  struct Operand {
    int stored_size;
    int size;  // as the loop sees it
    bool invariant;
    ElementwiseLoop convert = nullptr;
    RowCopier gather = nullptr;     // if its rows are gathered in bursts
    bool holds_whole_tile = false;  // the buffer serves any tile that is not cut short
  };

  static const void* const* Inputs(char* const* at) {
    return reinterpret_cast<const void* const*>(at + 1);
  }

  // Whether the operand steps through the tile `scale` times as fast as a buffer does.
  bool StepsBy(int i, int scale) const {
    for (int axis = 0; axis < tile_.rank; ++axis) {
      const bool matches = tile_.operands[i].strides[axis] == tile_.packed[axis] * scale;
      if (tile_.extents[axis] > 1 && !matches) return false;
    }
    return true;
  }
  bool IsPacked(int i) const { return StepsBy(i, 1); }
  bool IsScalar(int i) const { return StepsBy(i, 0); }
  int64_t RowStep(int i) const { return tile_.operands[i].strides[tile_.rank - 1]; }
  bool HasUsableRows(int i) const {
    return !operands_[i].convert && (RowStep(i) == 0 || RowStep(i) == 1);
  }

  bool PrefersRows() const {
    const int64_t row = tile_.extents[tile_.rank - 1];
    if (row < kShortestRow) return false;
    for (int i = 0; i < count_; ++i) {
      const bool packs_once = operands_[i].invariant && row <= kLongestPackedRow;
      if (HasUsableRows(i) && !IsPacked(i) && !IsScalar(i) && !packs_once) return true;
    }
    return false;
  }

  // Makes an input ready for the loop, and gives whether the loop sees it as a scalar.
  bool Prepare(int i, bool by_rows) {
    Operand& operand = operands_[i];
    const StridedBytes source = tile_.operands[i];
    places_[i] = source;
    if (operand.gather || (by_rows && HasUsableRows(i))) return RowStep(i) == 0;
    if (IsScalar(i)) {
      if (operand.convert) {
        Convert(operand, source.data, buffers_[i], 1);
        places_[i].data = buffers_[i];
        operand.holds_whole_tile = false;
      }
      return true;
    }
    if (IsPacked(i) && !operand.convert) return false;
    places_[i] = tile_.Packed(buffers_[i]);
    if (operand.holds_whole_tile && tile_.size == tiling_.tile_size()) return false;
    operand.holds_whole_tile = operand.invariant && tile_.size == tiling_.tile_size();
    if (!IsPacked(i)) {
      char* const packed = operand.convert ? staging_ : buffers_[i];
      CopyBox(source, tile_.Packed(packed), tile_.shape(), operand.stored_size);
    }
    if (operand.convert) {
      Convert(operand, IsPacked(i) ? source.data : staging_, buffers_[i], tile_.size);
    }
    return false;
  }

  void Unpack() {
    const Operand& operand = operands_[0];
    if (!operand.convert) return tile_.WriteOutput(buffers_[0], operand.size, streams_);
    const bool direct = IsPacked(0) && !streams_;
    Convert(operand, buffers_[0], direct ? tile_.operands[0].data : staging_, tile_.size);
    if (!direct) tile_.WriteOutput(staging_, operand.stored_size, streams_);
  }

  static void Convert(const Operand& operand, const void* from, void* to, int64_t count) {
    operand.convert(to, &from, 0, count);
  }

  bool RunRow(char* const* start, uint32_t scalars) {
    const int64_t length = tile_.extents[tile_.rank - 1];
    if (burst_ == 0) return loop_(start[0], Inputs(start), scalars, length);
    switch (count_) {
      case 2:
        return RunBursts<2>(start, scalars, length);
      case 3:
        return RunBursts<3>(start, scalars, length);
      default:
        return RunBursts<kMaxOperands>(start, scalars, length);
    }
  }

  template <int kCount>
  [[gnu::noinline]] bool RunBursts(char* const* start, uint32_t scalars, int64_t length) {
    int64_t steps[kCount];
    for (int i = 0; i < kCount; ++i) steps[i] = RowStep(i);
    bool ok = true;
    for (int64_t first = 0; first < length; first += burst_) {
      const int64_t count = std::min(burst_, length - first);
      char* at[kCount];
#pragma GCC unroll 4
      for (int i = 0; i < kCount; ++i) {
        at[i] = start[i] + first * steps[i] * operands_[i].size;
        if (i == 0 || !operands_[i].gather) continue;
        operands_[i].gather(std::exchange(at[i], buffers_[i]), steps[i], buffers_[i], count);
      }
      ok &= loop_(at[0], Inputs(at), scalars, count);
    }
    return ok;
  }

  bool RunRows(int axis, char* const* start, uint32_t scalars) {
    const int last = tile_.rank - 1;
    if (axis == last) return RunRow(start, scalars);
    bool ok = true;
    char* at[kMaxOperands];
    for (int64_t k = 0; k < tile_.extents[axis]; ++k) {
      for (int i = 0; i < count_; ++i) {
        at[i] = start[i] + k * places_[i].strides[axis] * operands_[i].size;
      }
      ok &= axis + 1 == last ? RunRow(at, scalars) : RunRows(axis + 1, at, scalars);
    }
    return ok;
  }

  alignas(64) char buffers_[kMaxOperands][kTileBytes];
  char staging_[kTileBytes / 2];  // for 16-bit floats that are both strided and converted
  ElementwiseLoop loop_;
  const Tiling& tiling_;
  bool streams_;  // a tile is too long a burst for streaming to help sequential writes
  int count_;
  int64_t burst_ = 0;  // in elements, if rows are gathered in bursts
  Operand operands_[kMaxOperands];
  StridedBytes places_[kMaxOperands];  // where the loop finds each operand
  Tile tile_;
};

bool ApplyInTiles(const LoopCall& call, absl::Span<const View> inputs, const View& out,
                  Threads threads) {
  size_t widest = std::max(SizeOf(out.dtype), call.widens_halves ? sizeof(float) : 1);
  for (const View& input : inputs) widest = std::max(widest, SizeOf(input.dtype));
  Tiling tiling(out, inputs, static_cast<int64_t>(kTileBytes / widest));
  int64_t burst = kGatheredBurst / static_cast<int64_t>(widest);
  if (call.widens_halves || tiling.transposes() || tiling.row_length() < burst ||
      out.size * widest < kLeastBytesForBursts) {
    burst = 0;
  }
  // Long rows are then used where they lie or in bursts, so no buffer limits a tile.
  if (burst > 0 && tiling.row_length() > kLongestPackedRow)
    tiling = Tiling(out, inputs, call.grain);
  std::atomic<bool> ok = true;
  tiling.Share(threads, call.grain, [&](int64_t first, int64_t last) {
    TiledRun run(call, tiling, inputs, out, burst);
    if (!run(first, last)) ok.store(false, std::memory_order_relaxed);
  });
  return ok.load(std::memory_order_relaxed);
}

bool IsOneElement(const View& view) {
  for (int axis = 0; axis < view.rank; ++axis) {
    if (view.dims[axis] > 1 && view.strides[axis] != 0) return false;
  }
  return true;
}

}  // namespace

bool ApplyLoop(const LoopCall& call, absl::Span<const View> inputs, const View& out,
               Threads threads) {
  if (call.widens_halves) return ApplyInTiles(call, inputs, out, threads);
  uint32_t scalars = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].size > 1 && inputs[i].contiguous && inputs[i].size == out.size) continue;
    if (!IsOneElement(inputs[i])) return ApplyInTiles(call, inputs, out, threads);
    scalars |= 1U << i;
  }
  const FlatRun run(call.loop, inputs, out, scalars);
  if (out.size < 2 * call.grain) return run(0, out.size);
  std::atomic<bool> ok = true;
  threads.ParallelRanges(out.size, call.grain, [&](int64_t begin, int64_t end, int) {
    if (!run(begin, end)) ok.store(false, std::memory_order_relaxed);
  });
  return ok.load(std::memory_order_relaxed);
}

}  // namespace tapeline
