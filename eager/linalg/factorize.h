// Factorisations and triangular solves of one dense matrix, in place. Each is cut recursively into
// narrow leaves. The updates between those, which are most of the work, run on our own GEMM tiles,
// so they use the processor's widest vectors and the thread pool, and allocate nothing.
#pragma once

#include <cstdint>

#include "eager/gemm/strided.h"
#include "eager/linalg/leaves.h"
#include "eager/threads.h"

namespace tapeline {

// T is float or double. A matrix that is written has contiguous rows.
template <typename T>
struct Factorize {
  // Room for a line of n elements. It is an odd number of cache lines, so that neighbouring lines
  // do not compete for the same sets.
  static int64_t Pitch(int64_t n) {
    constexpr int64_t kLine = 64 / sizeof(T);
    return ((n + kLine - 1) / kLine | 1) * kLine;
  }

  // Replaces X by L⁻¹ X. L is the lower triangle of the n by n matrix `l`.
  static void SolveLower(Strided<const T> l, bool unit_diagonal, Strided<T> x, int64_t n,
                         int64_t columns, Threads threads);
  // The same for an upper triangle.
  static void SolveUpper(Strided<const T> u, bool unit_diagonal, Strided<T> x, int64_t n,
                         int64_t columns, Threads threads);

  // Replaces the upper triangle of a symmetric A by the U for which UᵀU = A, and spoils the rest.
  // Gives false if A is not positive definite.
  static bool Cholesky(Strided<T> a, int64_t n, Threads threads);

  // Fills `factors` with U and, below the diagonal, the unit triangle L, such that LU is A with row
  // i and row pivots[i] exchanged for each i in turn. `panel` is aligned to 64 bytes, and has room
  // for kLeaf * Pitch(n) elements.
  static void Lu(Strided<const T> a, Strided<T> factors, int64_t n, int64_t* pivots, T* panel,
                 Threads threads);
};

extern template struct Factorize<float>;
extern template struct Factorize<double>;

}  // namespace tapeline
