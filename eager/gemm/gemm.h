// Matrix products of any layout in float and double, planned once and run on the thread pool.
// Matrix multiplication and convolution are both problems for this one engine.
#pragma once

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "eager/gemm/blocking.h"
#include "eager/gemm/microkernels.h"
#include "eager/gemm/problem.h"
#include "eager/threads.h"

namespace tapeline {

// A finished part of the output. Rows count on through the batch: row r of product p is
// p * rows.size() + r.
struct GemmRegion {
  int64_t row_begin, row_end;
  int64_t column_begin, column_end;
};

// Called once for each region, by the worker that wrote it and while it is in that core's cache.
// The regions cover the output without overlap, and an epilogue may overwrite its own.
using GemmEpilogue = absl::FunctionRef<void(const GemmRegion& region, int worker)>;

// A plan for one problem. It is immutable, so many threads may run it at once.
template <typename T>
class Gemm {
 public:
  Gemm(const GemmProblem& problem, Threads threads);

  // The memory that Run needs, aligned to 64 bytes. Most small products need none.
  size_t scratch_bytes() const { return staging_bytes_ + worker_bytes_ * threads_.count(); }

  // C must not overlap A or B.
  void Run(const T* a, const T* b, T* c, void* scratch) const { Run(a, b, c, scratch, nullptr); }
  void Run(const T* a, const T* b, T* c, void* scratch, GemmEpilogue epilogue) const {
    Run(a, b, c, scratch, &epilogue);
  }

 private:
  class Execution;

  void Run(const T* a, const T* b, T* c, void* scratch, const GemmEpilogue* epilogue) const;

  GemmProblem problem_;  // Transposed if the blocking is swapped.
  const Microkernels<T>* kernels_;
  GemmBlocking blocking_;
  Threads threads_;
  size_t staging_bytes_ = 0;
  size_t packed_b_bytes_ = 0;
  size_t worker_bytes_ = 0;
};

extern template class Gemm<float>;
extern template class Gemm<double>;

}  // namespace tapeline
