#include "eager/gemm/blocking.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "eager/gemm/rounding.h"

namespace tapeline {
namespace {

// A packed block of B stays in the second-level cache while the rows of A stream past it.
constexpr int64_t kPackedBlockBytes = 256 << 10;
// A block this small stays in the first-level cache however it is laid out.
constexpr int64_t kSmallBytes = 16 << 10;
// Costs are in cycles of a core that does two vector multiply-adds in each.
constexpr double kTaskCost = 8000, kLongCost = 24000;
// Enough tasks for the threads to finish together.
constexpr double kAmpleTasks = 128;
// A multiple of every tile's height.
constexpr int64_t kRowStep = 24;
// A multiple of every strip's width.
constexpr int64_t kStripRows = kStripWidth<float>;
// Packing B pays only if more than two tiles will read the copy.
constexpr int64_t kMostUnpackedRows = 12;

// The size of the fewest equal parts of at most `limit`, which is a multiple of `step`.
int64_t EvenPart(int64_t size, int64_t limit, int64_t step) {
  return size <= limit ? size : RoundUp(CeilDiv(size, CeilDiv(size, limit)), step);
}

// What the choice of method depends on.
struct Layout {
  int64_t m, n, k;
  GemmAxis row, column, depth;
  bool linear, linear_depth;  // Of both the rows and the depth, and of the depth alone.

  Layout Transposed() const {
    return {n,
            m,
            k,
            {n, column.b, 0, column.c},
            {m, 0, row.a, row.c},
            {k, depth.b, depth.a, 0},
            linear,
            linear_depth};
  }
  bool b_is_row_major() const { return column.b == 1 || n == 1; }
  bool c_is_row_major() const { return column.c == 1 || n == 1; }
};

struct Estimate {
  GemmMethod method;
  double cost;
};

Estimate CheapestMethod(const Layout& layout, const GemmHardware& hardware) {
  const double m = layout.m, n = layout.n, k = layout.k;
  const auto vectors = [&](int64_t size) {
    return static_cast<double>((size + hardware.lanes - 1) >>
                               std::countr_zero<uint64_t>(hardware.lanes));
  };
  // One step down the depth waits for a multiply-add, and a tile one vector wide for its loads.
  const auto step = [&](double width) { return std::max(m * std::max(width, 1.3) / 2, 4.0); };
  const double width = vectors(layout.n);
  const double packing = layout.b_is_row_major() ? 0 : layout.depth.b == 1 ? 6 : hardware.lanes;
  const double staging = layout.c_is_row_major() ? 0 : 1.5 * m * n + 100;

  const double tiles = (step(width) + packing * width) * k + 2 * m * width + staging;
  Estimate best = {GemmMethod::kTiles, tiles};
  if (layout.depth.a != 1) return best;
  if (layout.n <= hardware.narrow_width && (layout.depth.size & (hardware.group - 1)) == 0) {
    const double narrow = (step(vectors(layout.n * hardware.group)) / hardware.group +
                           (layout.b_is_row_major() ? 2.5 : n)) *
                              k +
                          5 * m + 50 + staging;
    if (narrow < best.cost) best = {GemmMethod::kNarrowTiles, narrow};
  }
  if (layout.linear_depth && layout.depth.b == 1) {
    const double dots = m * n * (vectors(layout.k) + 5) + staging;
    if (dots < best.cost) best = {GemmMethod::kDots, dots};
  }
  return best;
}

// Each part costs a pass over the output, so parts are deep, and their outputs fit the cache.
int64_t CountSplits(const Layout& layout, int64_t batches, double cost) {
  const int64_t outputs = batches * layout.m * layout.n;
  if (outputs > (64 << 10) || cost < kTaskCost) return 1;
  if (layout.k < 1024) {
    // A small layer's weight gradient has too few rows to halve, and its depth is the layer's rows.
    const bool has_few_rows = layout.m < 48 && layout.k >= 4 * layout.n + 64;
    // A B that is not packed is best read in whole rows, by the thread that may have written them.
    const bool streams_b = layout.m <= kMostUnpackedRows && layout.b_is_row_major() &&
                           layout.n >= layout.m && layout.k > 64;
    return batches == 1 && (has_few_rows || streams_b) ? 2 : 1;
  }
  const int64_t worthwhile = static_cast<int64_t>(std::min(cost / (2 * kTaskCost), 64.0));
  const int64_t splits = std::min({layout.k / 512, (256 << 10) / outputs, worthwhile});
  return std::bit_floor(static_cast<uint64_t>(std::max<int64_t>(splits, 1)));
}

void ChooseTileBlocks(const Layout& layout, const GemmHardware& hardware, GemmBlocking& blocking) {
  const int64_t size = hardware.element_size, width = hardware.panel_width;
  const int64_t b_pitch = std::abs(layout.depth.b) * size;
  const bool compact = b_pitch <= width * size || blocking.split_depth * b_pitch <= kSmallBytes;
  const bool read_once = layout.m <= kMostUnpackedRows;
  blocking.pack_b = !layout.b_is_row_major() || !(compact || read_once) ||
                    blocking.method == GemmMethod::kNarrowTiles;

  // A transposed A gives each step a new cache line. Packing it pays if many panels read the copy,
  // or if its columns would evict each other, as they do with a large power of two between them.
  const int64_t a_pitch = std::abs(layout.depth.a) * size, a_span = blocking.split_depth * a_pitch;
  const bool reused = layout.n >= 8 * width && layout.m >= kRowStep && a_span > 4 * kSmallBytes;
  const bool is_transposed =
      layout.row.a == 1 || (layout.row.a != 0 && std::abs(layout.row.a) * size * 16 <= a_pitch);
  // A filter's gradient has such an A in pieces. It is packed if each piece is whole strips.
  const bool pays = layout.linear ? reused || (a_pitch % 1024 == 0 && a_span > kPackedBlockBytes)
                                  : layout.row.a == 1 && layout.row.size % kStripRows == 0 &&
                                        layout.depth.size >= 4 && a_pitch >= 256 &&
                                        layout.n >= 3 * width && a_span > 4 * kSmallBytes;
  blocking.pack_a = blocking.method == GemmMethod::kTiles && is_transposed && pays;

  // B is read once at the speed of memory, and the processor follows only so many rows at a time.
  const bool streaming = !blocking.pack_b && b_pitch > 1024 && !compact;
  // A is packed again for each block of columns, so those are better wide than deep.
  const int64_t depth = streaming ? 16 : blocking.pack_a ? 256 : kMaxBlockExtent;
  blocking.depth = EvenPart(blocking.split_depth, depth, 16);
  const int64_t panels = streaming ? 16 : kPackedBlockBytes / (blocking.depth * width * size);
  blocking.columns = EvenPart(
      layout.n, std::clamp<int64_t>(panels, 1, 16) * width * (blocking.pack_a ? 2 : 1), width);

  // With few rows packing is much of the work, and A stays in the cache from panel to panel.
  const bool a_is_cached =
      layout.m <= 256 && layout.m * blocking.split_depth * size <= 2 * kPackedBlockBytes;
  const bool is_plain = layout.linear && layout.depth.a == 1 && layout.column.b == 1;
  blocking.packs_in_tiles = hardware.can_pack_in_tiles && blocking.method == GemmMethod::kTiles &&
                            blocking.pack_b && !blocking.pack_a && is_plain && a_is_cached &&
                            layout.n >= 8 * width && blocking.depth >= 128;
  if (blocking.packs_in_tiles) blocking.columns = width;
}

}  // namespace

GemmBlocking ChooseBlocking(GemmProblem& problem, const GemmHardware& hardware) {
  Layout layout = {problem.rows.size(),
                   problem.columns.size,
                   problem.depth.size(),
                   problem.rows.fastest(),
                   problem.columns,
                   problem.depth.fastest(),
                   problem.rows.is_linear() && problem.depth.is_linear(),
                   problem.depth.is_linear()};
  GemmBlocking blocking;
  Estimate estimate = CheapestMethod(layout, hardware);
  if (layout.linear) {
    const Estimate swapped = CheapestMethod(layout.Transposed(), hardware);
    if (swapped.cost < 0.8 * estimate.cost) {
      blocking.swapped = true;
      estimate = swapped;
      layout = layout.Transposed();
      problem.rows = {layout.row};
      problem.columns = layout.column;
      problem.depth = {layout.depth};
    }
  }
  blocking.method = estimate.method;

  const double cost = (estimate.cost + 100) * problem.batch.size();
  blocking.split_depth =
      EvenPart(layout.k,
               RoundUp(CeilDiv(layout.k, CountSplits(layout, problem.batch.size(), cost)), 16), 16);
  blocking.splits = CeilDiv(layout.k, blocking.split_depth);
  blocking.staged = blocking.splits > 1 || !layout.c_is_row_major();

  if (blocking.method == GemmMethod::kDots) {
    blocking.depth = EvenPart(blocking.split_depth, 16 * kMaxBlockExtent, 64);
    blocking.columns = EvenPart(layout.n, 16, 1);
  } else {
    ChooseTileBlocks(layout, hardware, blocking);
  }
  // Threads that divided a few rows would each pack the whole of B.
  if (blocking.pack_b && blocking.method == GemmMethod::kTiles && cost >= kTaskCost &&
      problem.batch.size() * blocking.splits == 1 && layout.m < 2 * kRowStep &&
      layout.n >= 2 * layout.m) {
    blocking.columns =
        std::min(blocking.columns, RoundUp(CeilDiv(layout.n, 2), hardware.panel_width));
  }
  blocking.column_blocks = CeilDiv(layout.n, blocking.columns);

  int64_t rows = kMaxGemmTaskRows;
  blocking.is_brief = cost < kLongCost;
  if (!blocking.is_brief) {
    const double row_cost = estimate.cost / (layout.m * blocking.column_blocks * blocking.splits);
    // A large product affords longer tasks, as long as their rows of A stay in the cache.
    const double cached_rows =
        static_cast<double>(kPackedBlockBytes) / (blocking.depth * hardware.element_size);
    const double wanted =
        std::max(kTaskCost / row_cost, std::min(cost / kAmpleTasks / row_cost, cached_rows));
    rows = RoundUp(static_cast<int64_t>(std::clamp<double>(wanted, 1, rows)), kRowStep);
  }
  const int64_t other_blocks = problem.batch.size() * blocking.column_blocks * blocking.splits;
  // If the rows make only two tasks, those are even.
  if (cost >= kTaskCost && other_blocks == 1 && layout.m <= 2 * rows) {
    rows = layout.m % 16 == 0 ? layout.m / 2 : RoundUp(CeilDiv(layout.m, 2), 6);
  }
  if (blocking.pack_a) rows = 2 * kRowStep;
  blocking.rows = blocking.packs_in_tiles ? layout.m : std::min(rows, layout.m);
  if (other_blocks % 2 == 1 && layout.m > blocking.rows) {
    blocking.row_cut =
        RoundUp(CeilDiv(layout.m, 2), blocking.pack_a && !layout.linear ? kStripRows : 2);
  }
  blocking.row_blocks = CeilDiv(blocking.row_cut, blocking.rows) +
                        CeilDiv(layout.m - blocking.row_cut, blocking.rows);
  blocking.is_one_call = layout.linear && !blocking.staged && !blocking.pack_a &&
                         blocking.rows == layout.m && blocking.depth == layout.k &&
                         blocking.columns == layout.n && layout.n <= hardware.panel_width;
  if (cost >= kTaskCost) {
    const double blocks = other_blocks * blocking.row_blocks;
    blocking.grain =
        std::max<int64_t>(1, static_cast<int64_t>(blocks * std::min(kTaskCost / cost, 0.5)));
  }
  return blocking;
}

}  // namespace tapeline
