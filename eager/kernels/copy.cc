#include "eager/kernels/copy.h"

#include <cstring>

#include "eager/elementwise/streaming.h"
#include "eager/elementwise/tiling.h"
#include "eager/kernel.h"

namespace tapeline {
namespace {

constexpr int64_t kBytesPerTask = 128 << 10;

void CopyBytes(const char* from, char* to, int64_t size, Threads threads) {
  if (size < 2 * kBytesPerTask) {
    std::memcpy(to, from, size);
    return;
  }
  threads.ParallelRanges(size, kBytesPerTask, [&](int64_t begin, int64_t end, int) {
    if (static_cast<size_t>(size) < kStreamingBytes) {
      CopyRow(from + begin, to + begin, end - begin);
    } else {
      StreamBytes(to + begin, from + begin, end - begin);
      FinishStreaming();
    }
  });
}

absl::Status RunCopy(const KernelArgs& args) {
  Copy(args.input(0), args.output(), args.threads);
  return absl::OkStatus();
}

const DefineKernel kCopy("Copy", {.run = RunCopy});
const DefineKernel kBitcast("Bitcast", {.run = RunCopy});

}  // namespace

void Copy(const View& from, const View& to, Threads threads) {
  if (to.size == 0 || from.data == to.data) return;
  if (from.contiguous && to.contiguous && from.size == to.size) {
    return CopyBytes(from.as<char>(), to.as<char>(), static_cast<int64_t>(to.bytes()), threads);
  }
  const int element_size = static_cast<int>(SizeOf(to.dtype));
  Tiling tiling(to, {&from, 1}, kTileBytes / element_size);
  const bool streams = ShouldStream(to, {&from, 1});
  // Far-apart rows compete for the same cache sets, so a large transposition goes by way of a
  // buffer, and touches each line of either side once.
  const bool buffered = streams || (tiling.transposes() && to.bytes() > 4 * kTileBytes);
  const int64_t grain = kBytesPerTask / 2 / element_size;
  // Otherwise small tiles would only be more to keep track of.
  if (!streams && !tiling.transposes() && to.size > grain) tiling = Tiling(to, {&from, 1}, grain);
  tiling.Share(threads, grain, [&](int64_t first, int64_t last) {
    alignas(64) char buffer[kTileBytes];
    Tile tile;
    for (int64_t index = first; index < last; ++index) {
      tiling.Locate(index, tile);
      CopyBox(tile.operands[1], buffered ? tile.Packed(buffer) : tile.operands[0], tile.shape(),
              element_size);
      if (buffered) tile.WriteOutput(buffer, element_size, streams);
    }
    if (streams) FinishStreaming();
  });
}

}  // namespace tapeline
