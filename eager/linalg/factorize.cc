#include "eager/linalg/factorize.h"

#include <algorithm>
#include <cmath>

#define EIGEN_NO_IO
#include <Eigen/Cholesky>
#include <Eigen/Core>

namespace tapeline {
namespace {

// How many rows or columns of an update one task takes.
constexpr int64_t kTaskRows = 96, kTaskColumns = 64;

template <typename T>
void CopyNegated(Strided<const T> from, Strided<T> to, int64_t rows, int64_t columns) {
  SerialGemm<T>().Copy(from, to, rows, columns);
  for (int64_t i = 0; i < rows; ++i) {
    for (T* element = &to(i, 0); element != &to(i, 0) + columns; ++element) *element = -*element;
  }
}

// C -= A B, for a depth of at most kPanel. With `upper_only`, C is square and most of what lies
// below its diagonal is left out.
template <typename T>
void SubtractProduct(Strided<const T> a, Strided<const T> b, Strided<T> c, int64_t rows,
                     int64_t depth, int64_t columns, bool upper_only, Threads threads) {
  if (rows * columns < 128 * 128) threads = Threads(1);
  threads.ParallelRanges(rows, kTaskRows, [&](int64_t begin, int64_t end, int) {
    alignas(64) T negated[kTaskRows * kPanel];
    CopyNegated<T>(a.From(begin, 0), {negated, kPanel}, end - begin, depth);
    const int64_t first = upper_only ? begin : 0;
    SerialGemm<T>().Multiply({negated, kPanel}, b.From(0, first), c.From(begin, first), end - begin,
                             depth, columns - first, true);
  });
}

// SolveLower for an n of at most kPanel.
template <typename T>
void Substitute(Strided<const T> l, bool unit_diagonal, Strided<T> x, int64_t n, int64_t columns,
                Threads threads) {
  alignas(64) T negated[kPanel * kPanel];
  for (int64_t i = 0; i < n; ++i) {
    for (int64_t j = 0; j < i; ++j) negated[i * kPanel + j] = -l(i, j);
  }
  if (columns < 4 * kTaskColumns) threads = Threads(1);
  threads.ParallelRanges(columns, kTaskColumns, [&](int64_t begin, int64_t end, int) {
    const SerialGemm<T> gemm;
    for (int64_t i = 0; i < n; ++i) {
      T* const row = &x(i, 0);
      gemm.Multiply({negated + i * kPanel, 0}, x.From(0, begin), x.From(i, begin), 1, i,
                    end - begin, true);
      if (unit_diagonal) continue;
      const T diagonal = l(i, i);
      for (int64_t j = begin; j < end; ++j) row[j] /= diagonal;
    }
  });
}

// Unblocked LU of a tall column-major panel.
template <typename T>
void FactorizePanel(T* data, int64_t rows, int64_t columns, int64_t* pivots) {
  Eigen::Map<Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>> panel(data, rows, columns);
  for (int64_t j = 0; j < columns; ++j) {
    Eigen::Index largest = 0;
    panel.col(j).tail(rows - j).cwiseAbs().maxCoeff(&largest);
    pivots[j] = j + largest;
    if (largest != 0) panel.row(j).swap(panel.row(j + largest));
    auto multipliers = panel.col(j).tail(rows - j - 1);
    if (panel(j, j) != 0) multipliers /= panel(j, j);
    for (int64_t k = j + 1; k < columns; ++k) {
      panel.col(k).tail(rows - j - 1) -= panel(j, k) * multipliers;
    }
  }
}

}  // namespace

template <typename T>
void Factorize<T>::SolveLower(Strided<const T> l, bool unit_diagonal, Strided<T> x, int64_t n,
                              int64_t columns, Threads threads) {
  for (int64_t i = 0; i < n; i += kPanel) {
    const int64_t next = std::min(i + kPanel, n);
    Substitute(l.From(i, i), unit_diagonal, x.From(i, 0), next - i, columns, threads);
    if (next == n) break;
    SubtractProduct<T>(l.From(next, i), x.From(i, 0), x.From(next, 0), n - next, kPanel, columns,
                       false, threads);
  }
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
  using Small = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor, kPanel, kPanel>;
  for (int64_t i = 0; i < n; i += kPanel) {
    const int64_t next = std::min(i + kPanel, n);
    // Seen by columns, the block's upper triangle is its lower one.
    Eigen::Map<Small, 0, Eigen::OuterStride<>> block(&a(i, i), next - i, next - i, a.row_stride);
    const Eigen::LLT<Small> factors(block);
    block = factors.matrixLLT();
    if (factors.info() != Eigen::Success || block.diagonal().hasNaN()) return false;
    if (next == n) break;
    const Strided<T> right = a.From(i, next);
    Substitute<T>(a.From(i, i).Transposed(), false, right, kPanel, n - next, threads);
    SubtractProduct<T>(right.Transposed(), right, a.From(next, next), n - next, kPanel, n - next,
                       true, threads);
  }
  return true;
}

template <typename T>
void Factorize<T>::Lu(Strided<T> a, int64_t n, int64_t* pivots, T* panel, Threads threads) {
  const SerialGemm<T> gemm;
  for (int64_t i = 0; i < n; i += kPanel) {
    const int64_t next = std::min(i + kPanel, n);
    const Strided<T> columns = {panel, n - i};
    gemm.Copy(a.From(i, i).Transposed(), columns, next - i, n - i);
    FactorizePanel(panel, n - i, next - i, pivots + i);
    for (int64_t row = i; row < next; ++row) {
      pivots[row] += i;
      if (pivots[row] != row) std::swap_ranges(&a(row, 0), &a(row, 0) + n, &a(pivots[row], 0));
    }
    gemm.Copy(columns.Transposed(), a.From(i, i), n - i, next - i);
    if (next == n) break;
    Substitute<T>(a.From(i, i), true, a.From(i, next), kPanel, n - next, threads);
    SubtractProduct<T>(a.From(next, i), a.From(i, next), a.From(next, next), n - next, kPanel,
                       n - next, false, threads);
  }
}

template struct Factorize<float>;
template struct Factorize<double>;

}  // namespace tapeline
