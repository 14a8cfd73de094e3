#include "eager/linalg/factorize.h"

#include <algorithm>
#include <cstdlib>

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
  threads.ParallelRanges(rows, kTaskRows, [&](int64_t begin, int64_t end, int) {
    const SerialGemm<T> gemm;
    alignas(64) T packed[kTaskRows * kDepth];
    Strided<const T> left = a.From(begin, 0);
    if (std::abs(a.column_stride) != 1 && columns > gemm.panel_width()) {
      gemm.Copy(left.Transposed(), {packed, kTaskRows}, depth, end - begin);
      left = {packed, 1, kTaskRows};
    }
    const int64_t first = upper_only ? begin : 0;
    gemm.Subtract(left, b.From(0, first), c.From(begin, first), end - begin, depth,
                  columns - first);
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

template <typename T>
struct Elimination {
  // Factorises some columns, to which all the earlier ones have been applied.
  void Columns(int64_t begin, int64_t end) const {
    while (end - begin > kLeaf) {
      const int64_t depth = FirstPart(end - begin), middle = begin + depth;
      const Strided<T> right = a.From(begin, middle);
      Columns(begin, middle);
      Factorize<T>::SolveLower(a.From(begin, begin), true, right, depth, end - middle, threads);
      SubtractProduct<T>(a.From(middle, begin), right, a.From(middle, middle), n - middle, depth,
                         end - middle, false, threads);
      begin = middle;
    }
    Leaf(begin, end);
  }

  void Leaf(int64_t begin, int64_t end) const {
    const SerialGemm<T> gemm;
    const int64_t rows = n - begin, pitch = Factorize<T>::Pitch(rows);
    const Strided<T> columns = {panel + pitch - rows, pitch};
    gemm.Copy(a.From(begin, begin).Transposed(), columns, end - begin, rows);
    Leaves<T>::Get().eliminate(columns.data, pitch, rows, end - begin, pivots + begin);
    for (int64_t row = begin; row < end; ++row) {
      pivots[row] += begin;
      if (pivots[row] != row) std::swap_ranges(&a(row, 0), &a(row, 0) + n, &a(pivots[row], 0));
    }
    gemm.Copy(columns.Transposed(), a.From(begin, begin), rows, end - begin);
  }

  Strided<T> a;
  int64_t n;
  int64_t* pivots;
  T* panel;
  Threads threads;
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
void Factorize<T>::Lu(Strided<T> a, int64_t n, int64_t* pivots, T* panel, Threads threads) {
  Elimination<T>{a, n, pivots, panel, threads}.Columns(0, n);
}

template struct Factorize<float>;
template struct Factorize<double>;

}  // namespace tapeline
