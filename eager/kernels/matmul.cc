// Matrix multiplication: floats on the GEMM engine, and integers on a plain blocked loop.

#include <algorithm>
#include <type_traits>

#include "eager/gemm/gemm.h"
#include "eager/kernels/matrices.h"

namespace tapeline {
namespace {

GemmProblem Describe(const KernelArgs& args) {
  const View &a = args.input(0), &b = args.input(1), &c = args.output();
  const int64_t m = a.rank > 1 ? a.dim(-2) : 1, n = b.rank > 1 ? b.dim(-1) : 1;
  GemmProblem problem;
  problem.depth.Append({a.dim(-1), a.stride(-1), b.stride(b.rank > 1 ? -2 : -1), 0});
  problem.columns = {n, 0, b.stride(-1), 1};

  // Trailing batch axes that share one B just add rows, which lets B be packed once.
  const int batch_rank = std::max({a.rank, b.rank, 2}) - 2;
  int shared = 0;
  while (shared < batch_rank && BatchStride(b, shared + 1) == 0) ++shared;
  for (int axis = 0; axis < batch_rank; ++axis) {
    const int back = batch_rank - axis;
    (back <= shared ? problem.rows : problem.batch)
        .Append({c.dims[axis], BatchStride(a, back), BatchStride(b, back), c.strides[axis]});
  }
  problem.rows.Append({m, a.rank > 1 ? a.stride(-2) : 0, 0, n});
  return problem;
}

// T is unsigned, so sums wrap, and have the same bits as signed ones would.
template <typename T>
void MultiplyIntegers(const GemmProblem& problem, const KernelArgs& args) {
  using Wide = std::common_type_t<T, unsigned>;  // Narrower types would multiply as int.
  const GemmAxis depth = problem.depth.fastest(), columns = problem.columns;
  const int64_t rows = problem.rows.size();
  const auto multiply_rows = [&](int64_t begin, int64_t end, int) {
    for (int64_t i = begin; i < end; ++i) {
      const GemmAxis batch = problem.batch.Locate(i / rows), row = problem.rows.Locate(i % rows);
      const T* const a = args.input(0).as<T>() + batch.a + row.a;
      const T* const b = args.input(1).as<T>() + batch.b;
      T* __restrict const c = args.output().as<T>() + batch.c + row.c;
      std::fill_n(c, columns.size, T{0});
      // The inner loop follows whichever axis of B is contiguous, so that it is vectorised.
      if (columns.b == 1 && columns.size > 1) {
        for (int64_t k = 0; k < depth.size; ++k) {
          const Wide left = a[k * depth.a];
          for (int64_t j = 0; j < columns.size; ++j) c[j] += left * b[k * depth.b + j];
        }
      } else {
        for (int64_t j = 0; j < columns.size; ++j) {
          for (int64_t k = 0; k < depth.size; ++k) {
            c[j] += Wide{a[k * depth.a]} * b[k * depth.b + j * columns.b];
          }
        }
      }
    }
  };
  const int64_t grain = (32 << 10) / (columns.size * (depth.size + 1)) + 1;
  args.threads.ParallelRanges(problem.batch.size() * rows, grain, multiply_rows);
}

template <typename T>
void MultiplyFloats(const GemmProblem& problem, const KernelArgs& args) {
  Gemm<T>(problem, args.threads)
      .Run(args.input(0).as<T>(), args.input(1).as<T>(), args.output().as<T>(), args.scratch);
}

absl::Status Run(const KernelArgs& args) {
  VisitDType(args.output().dtype, [&]<typename T>() {
    if constexpr (std::is_floating_point_v<T>) {
      MultiplyFloats<T>(Describe(args), args);
    } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      MultiplyIntegers<std::make_unsigned_t<T>>(Describe(args), args);
    }
  });
  return absl::OkStatus();
}

size_t ScratchSize(const KernelArgs& args) {
  const DType dtype = args.output().dtype;
  if (!IsFloat(dtype)) return 0;
  return dtype == DType::kFloat32 ? Gemm<float>(Describe(args), args.threads).scratch_bytes()
                                  : Gemm<double>(Describe(args), args.threads).scratch_bytes();
}

const DefineKernel kMatMul("MatMul",
                           {.run = Run, .scratch_size = ScratchSize, .widens_halves = true});

}  // namespace
}  // namespace tapeline
