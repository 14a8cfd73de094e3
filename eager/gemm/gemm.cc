#include "eager/gemm/gemm.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "eager/gemm/rounding.h"
#include "eager/prefetch.h"

namespace tapeline {
namespace {

constexpr size_t kLine = 64;

size_t WholeLines(size_t bytes) { return (bytes + kLine - 1) / kLine * kLine; }

struct Range {
  int64_t begin, size;
};

Range NthPart(int64_t part, int64_t part_size, int64_t whole) {
  return {part * part_size, std::min(part_size, whole - part * part_size)};
}

// Removes the fastest digit from `number`, and returns it.
int64_t TakeDigit(int64_t& number, int64_t base) {
  if (base == 1) return 0;
  return std::exchange(number, number / base) % base;
}

// The offsets of a range of positions in one operand, relative to `origin` once it is advanced.
// `table` is filled only if they are uneven.
template <typename Pointer>
Offsets Tabulate(const GemmIndex& index, int64_t GemmAxis::* operand, Range range, int64_t* table,
                 Pointer& origin) {
  const int64_t stride = index.fastest().*operand;
  GemmAxis run = index.Locate(range.begin);
  if (run.size >= range.size) {
    origin += run.*operand;
    return {stride};
  }
  for (int64_t i = 0; i < range.size; run = index.Locate(range.begin + i)) {
    const int64_t end = std::min(range.size, i + run.size);
    for (int64_t offset = run.*operand; i < end; ++i, offset += stride) table[i] = offset;
  }
  return {1, table};
}

}  // namespace

// One run of a plan. Each task computes one block of the output, over a stretch of the depth.
template <typename T>
class Gemm<T>::Execution {
 public:
  Execution(const Gemm& gemm, const T* a, const T* b, T* c, void* scratch)
      : gemm_(gemm),
        problem_(gemm.problem_),
        blocking_(gemm.blocking_),
        kernels_(*gemm.kernels_),
        a_(a),
        b_(b),
        c_(c),
        scratch_(static_cast<std::byte*>(scratch)) {}

  void Run() const {
    if (blocking_.is_one_call) return MultiplySmall();
    if (problem_.depth.size() > 0) MultiplyAll();
    if (!blocking_.staged) return;
    const uint64_t work_per_row = problem_.columns.size * (blocking_.splits + 1);
    const int64_t grain = std::bit_floor(std::max<uint64_t>(1, (24 << 10) / work_per_row));
    const int64_t rows = problem_.rows.size(), parts = CeilDiv(rows, grain);
    Share(problem_.batch.size() * parts, std::max<int64_t>(1, grain / rows),
          [*this, parts, grain, rows](int64_t task, int) {
            const Range part = NthPart(TakeDigit(task, parts), grain, rows);
            Unstage(task, part);
          });
  }

 private:
  // Tasks go forwards, unlike those of ParallelRanges, so that the processor foresees their rows.
  template <typename Body>
  void Share(int64_t tasks, int64_t grain, const Body& body) const {
    // Captures are copies, since each reference would cost a worker a line of this core's cache.
    const auto run = [body, grain, tasks](int64_t part, int worker) {
      const Range range = NthPart(part, grain, tasks);
      for (int64_t i = 0; i < range.size; ++i) body(range.begin + i, worker);
    };
    if (gemm_.threads_.count() > 1) return gemm_.threads_.ParallelFor(CeilDiv(tasks, grain), run);
    for (int64_t task = 0; task < tasks; ++task) body(task, 0);
  }

  // For small products the bookkeeping of blocks would cost more than the arithmetic.
  void MultiplySmall() const {
    const GemmAxis rows = problem_.rows.fastest(), depth = problem_.depth.fastest();
    const bool dots = blocking_.method == GemmMethod::kDots;
    const Block<T> layout = {.rows = rows.size,
                             .columns = problem_.columns.size,
                             .depth = depth.size,
                             .a_rows = {rows.a},
                             .a_depth = {depth.a},
                             .b_stride = dots ? problem_.columns.b : depth.b,
                             .c_rows = {rows.c}};
    Share(problem_.batch.size(), blocking_.grain, [&](int64_t product, int worker) {
      const GemmAxis batch = BatchOffsets(product);
      Block<T> block = layout;
      block.a = a_ + batch.a;
      block.b = b_ + batch.b;
      block.c = c_ + batch.c;
      if (blocking_.pack_b) UsePackedPanel(block, 0, true, worker);
      kernels_.Multiply(blocking_.method, block);
    });
  }

  GemmAxis BatchOffsets(int64_t product) const {
    GemmAxis offsets = problem_.batch.Locate(product);
    if (blocking_.swapped) std::swap(offsets.a, offsets.b);
    return offsets;
  }

  void MultiplyAll() const {
    const int64_t tasks =
        blocking_.splits * problem_.batch.size() * blocking_.column_blocks * blocking_.row_blocks;
    // Where consecutive tasks can share a packed block, all of them use it before any goes deeper.
    const bool shares_packing = blocking_.pack_b && blocking_.row_blocks > 1;
    const int64_t step = shares_packing ? blocking_.depth : blocking_.split_depth;
    for (int worker = 0; blocking_.pack_b && worker < gemm_.threads_.count(); ++worker) {
      PackedFrom(worker) = {};
    }
    for (int64_t start = 0; start < blocking_.split_depth; start += step) {
      Share(tasks, blocking_.grain, [*this, start, step](int64_t task, int worker) {
        RunTask(task, {start, step}, worker);
      });
    }
  }

  Range NthRows(int64_t block) const {
    const int64_t cut = blocking_.row_cut, blocks_before = CeilDiv(cut, blocking_.rows);
    if (block < blocks_before) return NthPart(block, blocking_.rows, cut);
    const Range rows = NthPart(block - blocks_before, blocking_.rows, problem_.rows.size() - cut);
    return {cut + rows.begin, rows.size};
  }

  // `stretch` is the part of its split's depth that the task covers now.
  void RunTask(int64_t task, Range stretch, int worker) const {
    const Range rows = NthRows(TakeDigit(task, blocking_.row_blocks));
    const Range columns =
        NthPart(TakeDigit(task, blocking_.column_blocks), blocking_.columns, problem_.columns.size);
    const int64_t product = TakeDigit(task, problem_.batch.size());
    const Range split = NthPart(task, blocking_.split_depth, problem_.depth.size());
    const GemmAxis batch = BatchOffsets(product);

    int64_t a_rows[kMaxGemmTaskRows], c_rows[kMaxGemmTaskRows];
    Block<T> block;
    block.rows = rows.size;
    block.columns = columns.size;
    block.c_is_cold = problem_.c_is_cold;
    block.a = a_ + batch.a;
    block.b = b_ + batch.b + columns.begin * problem_.columns.b;
    block.a_rows = Tabulate(problem_.rows, &GemmAxis::a, rows, a_rows, block.a);
    if (blocking_.staged) {
      block.c = Staged(task, product, rows.begin) + columns.begin;
      block.c_rows = {problem_.columns.size};
    } else {
      block.c = c_ + batch.c + columns.begin;
      block.c_rows = Tabulate(problem_.rows, &GemmAxis::c, rows, c_rows, block.c);
    }

    const int64_t end = std::min(split.size, stretch.begin + stretch.size);
    for (int64_t k = stretch.begin; k < end; k += blocking_.depth) {
      block.accumulate = k > 0;
      MultiplyBlock(block, {split.begin + k, std::min(blocking_.depth, end - k)}, worker);
    }
  }

  // `whole` has its rows and columns, and pointers to the start of the depth.
  void MultiplyBlock(const Block<T>& whole, Range depth, int worker) const {
    int64_t a_depth[kMaxBlockExtent];
    Block<T> block = whole;
    block.depth = depth.size;
    block.a_depth = Tabulate(problem_.depth, &GemmAxis::a, depth, a_depth, block.a);
    block.b_stride = problem_.depth.fastest().b;
    block.b += depth.begin * block.b_stride;
    if (blocking_.method == GemmMethod::kDots) {
      block.b_stride = problem_.columns.b;
      return kernels_.Multiply(GemmMethod::kDots, block);
    }

    if (blocking_.packs_in_tiles && block.columns == kernels_.panel_width) {
      PackedFrom(worker) = {};
      return kernels_.pack_and_multiply(block, PackedB(worker));
    }

    int64_t a_rows[kMaxGemmTaskRows];
    if (blocking_.pack_a) UsePackedRows(block, depth.begin, a_rows, worker);
    const T* const b = block.b;
    // The columns before this one are packed already.
    int64_t packed = whole.columns;
    if (blocking_.pack_b && !PackedFrom(worker).Replace(b, depth.size, whole.columns)) {
      packed = PackWholePanels(block, worker);
    }
    for (int64_t j = 0; j < whole.columns; j += kernels_.panel_width) {
      block.columns = std::min(kernels_.panel_width, whole.columns - j);
      block.b = b + j * problem_.columns.b;
      block.c = whole.c + j;
      if (blocking_.pack_b) UsePackedPanel(block, j, j >= packed, worker);
      kernels_.Multiply(blocking_.method, block);
    }
  }

  // Packs a transposed A in strips one cache line wide, and lists its rows in `table`.
  void UsePackedRows(Block<T>& block, int64_t first_step, int64_t* table, int worker) const {
    constexpr int64_t kWidth = kStripWidth<T>;
    T* const packed = reinterpret_cast<T*>(WorkerMemory(worker) + gemm_.packed_b_bytes_);
    const int64_t stride = problem_.depth.fastest().a, gap = problem_.rows.fastest().a;
    const bool is_plain = gap == 1 && problem_.rows.is_linear() && problem_.depth.is_linear();
    const int64_t strips = is_plain ? block.rows / kWidth : 0;
    if (strips > 0) kernels_.pack_strips(block.a, stride, block.depth, strips, kWidth, packed);
    for (int64_t k = 0, run = 0; k < block.depth; k += run) {
      run = std::min(problem_.depth.Locate(first_step + k).size, block.depth - k);
      for (int64_t i = strips * kWidth; i < block.rows; i += kWidth) {
        kernels_.pack(block.a + block.a_rows[i] + block.a_depth[k], stride, gap, run,
                      std::min(kWidth, block.rows - i), packed + i * block.depth + k * kWidth,
                      kWidth);
      }
    }
    for (int64_t i = 0; i < block.rows; ++i) table[i] = (i - i % kWidth) * block.depth + i % kWidth;
    block.a = packed;
    block.a_rows = {1, table};
    block.a_depth = {kWidth};
  }

  // Packs several panels in one pass along the rows of B, and returns how many columns that was.
  int64_t PackWholePanels(const Block<T>& block, int worker) const {
    const int64_t width = kernels_.panel_width, panels = block.columns / width;
    if (problem_.columns.b != 1 || panels < 2) return 0;
    kernels_.pack_strips(block.b, block.b_stride, block.depth, panels, width, PackedB(worker));
    return panels * width;
  }

  void UsePackedPanel(Block<T>& block, int64_t column, bool stale, int worker) const {
    T* const panel = PackedB(worker) + column * block.depth;
    const int64_t from_row = problem_.depth.fastest().b, from_column = problem_.columns.b;
    const T* const from = std::exchange(block.b, panel);
    const bool narrow = blocking_.method == GemmMethod::kNarrowTiles;
    block.b_stride = narrow ? kernels_.group * kernels_.lanes
                            : (block.columns + kernels_.lanes - 1) & -kernels_.lanes;
    if (!stale) return;
    if (narrow)
      return kernels_.pack_groups(from, from_row, from_column, block.depth, block.columns, panel);
    kernels_.pack(from, from_row, from_column, block.depth, block.columns, panel, block.b_stride);
  }

  // Adds up the splits' results for some rows, in a fixed order, and moves them to C.
  void Unstage(int64_t product, Range rows) const {
    const GemmAxis columns = problem_.columns;
    T* const c = c_ + problem_.batch.Locate(product).c;
    T* const sums = blocking_.splits > 0 ? Staged(0, product, rows.begin) : nullptr;
    if (blocking_.splits > 1) {
      const bool is_dense =
          columns.c == 1 && problem_.rows.is_linear() && problem_.rows.fastest().c == columns.size;
      const T* const parts = Staged(1, product, rows.begin);
      kernels_.add_parts(sums, parts, blocking_.splits - 1, parts - sums, rows.size * columns.size,
                         is_dense ? c + rows.begin * columns.size : sums);
      if (is_dense) return;
    }
    for (int64_t i = 0; i < rows.size; ++i) {
      T* const row = c + problem_.rows.Locate(rows.begin + i).c;
      if (columns.c != 1) {
        for (int64_t j = 0; j < columns.size; ++j) {
          row[j * columns.c] = sums != nullptr ? sums[i * columns.size + j] : T{0};
        }
      } else if (sums != nullptr) {
        std::copy_n(sums + i * columns.size, columns.size, row);
      } else {
        std::fill_n(row, columns.size, T{0});
      }
    }
  }

  T* Staged(int64_t split, int64_t product, int64_t row) const {
    const int64_t matrix = split * problem_.batch.size() + product;
    return reinterpret_cast<T*>(scratch_) +
           (matrix * problem_.rows.size() + row) * problem_.columns.size;
  }

  // A worker's memory holds the source of its packed B, that block, and its packed A.
  std::byte* WorkerMemory(int worker) const {
    return scratch_ + gemm_.staging_bytes_ + worker * gemm_.worker_bytes_;
  }

  T* PackedB(int worker) const { return reinterpret_cast<T*>(WorkerMemory(worker) + kLine); }

  struct Source {
    const T* start = nullptr;
    int64_t depth = 0, columns = 0;

    bool operator==(const Source&) const = default;
    // Returns whether the source was this one already.
    bool Replace(const T* new_start, int64_t new_depth, int64_t new_columns) {
      const Source source = {new_start, new_depth, new_columns};
      return std::exchange(*this, source) == source;
    }
  };
  Source& PackedFrom(int worker) const { return *reinterpret_cast<Source*>(WorkerMemory(worker)); }

  const Gemm& gemm_;
  const GemmProblem& problem_;
  const GemmBlocking& blocking_;
  const Microkernels<T>& kernels_;
  const T* a_;
  const T* b_;
  T* c_;
  std::byte* scratch_;
};

template <typename T>
Gemm<T>::Gemm(const GemmProblem& problem, Threads threads)
    : problem_(problem), kernels_(&GetMicrokernels<T>()), threads_(threads) {
  const int64_t outputs = problem_.batch.size() * problem_.rows.size() * problem_.columns.size;
  if (outputs == 0 || problem_.depth.size() == 0) {
    blocking_.splits = 0;  // The sum of no parts is zero.
    blocking_.staged = true;
    blocking_.grain = 1;
    return;
  }
  problem_.c_is_cold |= IsCold(outputs * sizeof(T));
  blocking_ = ChooseBlocking(problem_, *kernels_);
  if (blocking_.is_brief) threads_ = threads.ForBriefJob();
  if (blocking_.grain == 0) threads_ = Threads(1);
  if (blocking_.staged) staging_bytes_ = WholeLines(blocking_.splits * outputs * sizeof(T));
  if (blocking_.pack_b) {
    packed_b_bytes_ = kLine + blocking_.depth * WholeLines(blocking_.columns * sizeof(T));
  }
  worker_bytes_ = packed_b_bytes_;
  if (blocking_.pack_a) worker_bytes_ += blocking_.depth * WholeLines(blocking_.rows * sizeof(T));
}

template <typename T>
void Gemm<T>::Run(const T* a, const T* b, T* c, void* scratch) const {
  if (problem_.batch.size() * problem_.rows.size() * problem_.columns.size == 0) return;
  if (blocking_.swapped) std::swap(a, b);
  Execution(*this, a, b, c, scratch).Run();
}

template class Gemm<float>;
template class Gemm<double>;

}  // namespace tapeline
