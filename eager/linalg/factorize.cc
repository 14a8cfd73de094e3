#include "eager/linalg/factorize.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#define EIGEN_NO_IO
#include <Eigen/Cholesky>
#include <Eigen/Core>

namespace tapeline {
namespace {

// The greatest depth of an update. Its operands are not packed, so they must be short.
constexpr int64_t kDepth = 4 * kLeaf;

// How many rows of an update, or columns of a solve, one task takes.
constexpr int64_t kTaskRows = 48, kTaskColumns = 64;

// Fewer multiplications than this are not worth sharing.
constexpr int64_t kLeastShared = 1 << 18;

// How many of more than kLeaf rows or columns are dealt with before the others.
int64_t FirstPart(int64_t n) { return std::min(kDepth, (n + kLeaf - 1) / kLeaf / 2 * kLeaf); }

// C -= A B, for a depth of at most kDepth. With `upper_only`, C is square and most of what lies
// below its diagonal is left out.
template <typename T>
void SubtractProduct(Strided<const T> a, Strided<const T> b, Strided<T> c, int64_t rows,
                     int64_t depth, int64_t columns, bool upper_only, Threads threads) {
  if (rows * depth * columns < kLeastShared) threads = Threads(1);
  // Rows that are a large power of two apart would evict each other.
  const bool packs_b = b.row_stride * sizeof(T) % 512 == 0 && depth > kLeaf && rows >= kTaskRows;
  threads.ParallelRanges(rows, kTaskRows, [&](int64_t begin, int64_t end, int) {
    const SerialGemm<T> gemm;
    alignas(64) T packed[kTaskRows * kDepth];
    Strided<const T> left = a.From(begin, 0);
    if (std::abs(a.column_stride) != 1 && columns > gemm.panel_width()) {
      gemm.Copy(left.Transposed(), {packed, kTaskRows}, depth, end - begin);
      left = {packed, 1, kTaskRows};
    }
    const int64_t width = packs_b ? gemm.panel_width() : columns;
    for (int64_t j = upper_only ? begin : 0; j < columns; j += width) {
      alignas(64) T panel[kDepth * kWidestPanelBytes / sizeof(T)];
      const int64_t count = std::min(width, columns - j);
      Strided<const T> right = b.From(0, j);
      if (packs_b) gemm.Copy(std::exchange(right, {panel, width}), {panel, width}, depth, count);
      gemm.Subtract(left, right, c.From(begin, j), end - begin, depth, count);
    }
  });
}

template <typename T>
void SolveInParts(Strided<const T> l, bool unit_diagonal, Strided<T> x, int64_t n, int64_t columns,
                  Threads threads) {
  while (n > kLeaf) {
    const int64_t part = FirstPart(n);
    SolveInParts(l, unit_diagonal, x, part, columns, threads);
    n -= part;
    SubtractProduct<T>(l.From(part, 0), x, x.From(part, 0), n, part, columns, false, threads);
    l = l.From(part, part);
    x = x.From(part, 0);
  }
  Leaves<T>::Get().substitute(l, unit_diagonal, x, n, columns);
}

// The columns from `begin` up to `end`.
struct Columns {
  int64_t begin, end;

  int64_t size() const { return end - begin; }
};

// Each step changes only the columns that it is given.
template <typename T>
struct Elimination {
  // The next block is factorised while other threads still apply this one to those beyond.
  void InBlocks(int64_t width, Threads threads) const {
    const auto block = [&](int64_t begin) { return Columns{begin, std::min(begin + width, n)}; };
    threads.ParallelFor((n + width - 1) / width, [&](int64_t task, int) {
      Load(block(task * width));
      if (task == 0) Eliminate(block(0));
    });
    for (Columns done = block(0); done.begin < n; done = block(done.end)) {
      const int64_t later = (n - done.end + width - 1) / width;
      const bool is_shared = (n - done.end) * (n - done.end) * width >= kLeastShared;
      (is_shared ? threads : Threads(1)).ParallelFor(later + 1, [&](int64_t task, int) {
        if (task == later) return ExchangeRows(done, {0, done.begin});
        const Columns target = block(done.end + task * width);
        Apply(done, target);
        if (task == 0) Eliminate(target);
      });
    }
  }

  void Load(Columns columns) const {
    SerialGemm<T>().Copy(source.From(0, columns.begin), a.From(0, columns.begin), n,
                         columns.size());
  }

  // All the earlier columns have been applied to these.
  void Eliminate(Columns columns) const {
    if (columns.size() <= kLeaf) return EliminateLeaf(columns);
    const int64_t middle = columns.begin + FirstPart(columns.size());
    const Columns left = {columns.begin, middle}, right = {middle, columns.end};
    Eliminate(left);
    Apply(left, right);
    Eliminate(right);
    ExchangeRows(right, left);
  }

  void EliminateLeaf(Columns leaf) const {
    const SerialGemm<T> gemm;
    const int64_t rows = n - leaf.begin, pitch = Factorize<T>::Pitch(rows);
    const Strided<T> corner = a.From(leaf.begin, leaf.begin), copy = {panel + pitch - rows, pitch};
    gemm.Copy(corner.Transposed(), copy, leaf.size(), rows);
    Leaves<T>::Get().eliminate(copy.data, pitch, rows, leaf.size(), pivots + leaf.begin);
    gemm.Copy(copy.Transposed(), corner, rows, leaf.size());
    for (int64_t row = leaf.begin; row < leaf.end; ++row) pivots[row] += leaf.begin;
  }

  void Apply(Columns done, Columns target) const {
    const Strided<T> upper = a.From(done.begin, target.begin);
    ExchangeRows(done, target);
    SolveInParts<T>(a.From(done.begin, done.begin), true, upper, done.size(), target.size(),
                    Threads(1));
    SubtractProduct<T>(a.From(done.end, done.begin), upper, a.From(done.end, target.begin),
                       n - done.end, done.size(), target.size(), false, Threads(1));
  }

  void ExchangeRows(Columns done, Columns target) const {
    for (int64_t row = done.begin; row < done.end; ++row) {
      T* const first = &a(row, target.begin);
      if (pivots[row] != row)
        std::swap_ranges(first, first + target.size(), &a(pivots[row], target.begin));
    }
  }

  Strided<const T> source;
  Strided<T> a;
  int64_t n;
  int64_t* pivots;
  T* panel;
};

}  // namespace

template <typename T>
void Factorize<T>::SolveLower(Strided<const T> l, bool unit_diagonal, Strided<T> x, int64_t n,
                              int64_t columns, Threads threads) {
  if (columns <= kTaskColumns || n * n * columns < kLeastShared) {
    return SolveInParts(l, unit_diagonal, x, n, columns, threads);
  }
  threads.ParallelRanges(columns, kTaskColumns, [&](int64_t begin, int64_t end, int) {
    SolveInParts(l, unit_diagonal, x.From(0, begin), n, end - begin, Threads(1));
  });
}

// Read from its last corner backwards, an upper triangle is a lower one.
template <typename T>
void Factorize<T>::SolveUpper(Strided<const T> u, bool unit_diagonal, Strided<T> x, int64_t n,
                              int64_t columns, Threads threads) {
  SolveLower({&u(n - 1, n - 1), -u.row_stride, -u.column_stride}, unit_diagonal,
             {&x(n - 1, 0), -x.row_stride}, n, columns, threads);
}

template <typename T>
bool Factorize<T>::Cholesky(Strided<T> a, int64_t n, Threads threads) {
  // Bounded dimensions keep Eigen's workspace on the stack.
  using Small = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor, kLeaf, kLeaf>;
  while (n > kLeaf) {
    const int64_t part = FirstPart(n);
    if (!Cholesky(a, part, threads)) return false;
    n -= part;
    const Strided<T> right = a.From(0, part);
    SolveLower(a.Transposed(), false, right, part, n, threads);
    a = a.From(part, part);
    SubtractProduct<T>(right.Transposed(), right, a, n, part, n, true, threads);
  }
  // Seen by columns, the block's upper triangle is its lower one.
  Eigen::Map<Small, 0, Eigen::OuterStride<>> block(a.data, n, n, a.row_stride);
  const Eigen::LLT<Small> factors(block);
  block = factors.matrixLLT();
  return factors.info() == Eigen::Success && !block.diagonal().hasNaN();
}

template <typename T>
void Factorize<T>::Lu(Strided<const T> a, Strided<T> factors, int64_t n, int64_t* pivots, T* panel,
                      Threads threads) {
  const Elimination<T> elimination = {a, factors, n, pivots, panel};
  if (n <= kDepth) {
    elimination.Load({0, n});
    return elimination.Eliminate({0, n});
  }
  // Narrow blocks share out better, and wide ones pass over a large matrix less often.
  elimination.InBlocks(n < 768 ? kDepth / 2 : kDepth, threads);
}

template struct Factorize<float>;
template struct Factorize<double>;

}  // namespace tapeline
