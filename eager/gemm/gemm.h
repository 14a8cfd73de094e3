// Matrix products of any layout in float and double, planned once and run on the thread pool.
// Matrix multiplication and convolution are both problems for this one engine.
#pragma once

#include <cstddef>
#include <cstdint>

#include "eager/gemm/blocking.h"
#include "eager/gemm/microkernels.h"
#include "eager/gemm/problem.h"
#include "eager/threads.h"

namespace tapeline {

// A plan for one problem. It is immutable, so many threads may run it at once.
template <typename T>
class Gemm {
 public:
  Gemm(const GemmProblem& problem, Threads threads);

  // The memory that Run needs, aligned to 64 bytes. Most small products need none.
  size_t scratch_bytes() const { return staging_bytes_ + worker_bytes_ * threads_.count(); }

  // C must not overlap A or B.
  void Run(const T* a, const T* b, T* c, void* scratch) const;

 private:
  class Execution;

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
