// Cholesky, TriangularSolve, Solve and Slogdet over a batch. Threads take matrices of their own, or
// share the work on one if it is alone.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "eager/kernels/matrices.h"
#include "eager/linalg/factorize.h"

namespace tapeline {
namespace {

constexpr int64_t kLeastSharedCopy = 16 << 10;  // in elements

// The matrices of the first input, one for each position of the output's batch.
template <typename T>
class SquareMatrices {
 public:
  explicit SquareMatrices(const KernelArgs& args)
      : args_(args), n_(args.input(0).dim(-1)), batch_(args.output().shape()) {
    int rank = 0;
    for (const View& input : args.inputs) rank = std::max(rank, input.rank - 2);
    batch_ = batch_.first(rank);
  }

  int64_t n() const { return n_; }
  Strided<const T> At(int64_t position) const {
    return MatrixAt<T>(args_.input(0), batch_, position);
  }

  int workers() const { return std::min<int64_t>(args_.threads.count(), NumElements(batch_)); }

  // Calls visit(position, worker) for each matrix.
  template <typename Visitor>
  void ForEach(const Visitor& visit) const {
    const int64_t grain = 1024 / (n_ * n_ + 8) + 1;
    args_.threads.ParallelRanges(NumElements(batch_), grain,
                                 [&](int64_t begin, int64_t end, int worker) {
                                   for (int64_t position = begin; position < end; ++position)
                                     visit(position, worker);
                                 });
  }

  // Calls visit(begin, end) for some of a matrix's `lines` rows or columns at a time.
  template <typename Visitor>
  void InBands(int64_t lines, int64_t band, const Visitor& visit) const {
    if (lines <= band) return visit(0, lines);
    const Threads threads = lines * n_ < kLeastSharedCopy ? Threads(1) : args_.threads;
    threads.ParallelRanges(lines, band,
                           [&](int64_t begin, int64_t end, int) { visit(begin, end); });
  }

  // How many right-hand sides the second input has.
  int64_t columns() const { return args_.input(1).rank == 1 ? 1 : args_.input(1).dim(-1); }

  // Copies them to the output, where they are to be solved.
  Strided<T> LoadRightSide(int64_t position) const {
    const View& b = args_.input(1);
    const Strided<const T> from = MatrixAt<T>(b, batch_, position);
    const Strided<T> x = {args_.output().as<T>() + position * n_ * columns(), columns()};
    InBands(columns(), 4 * kLeaf, [&](int64_t begin, int64_t end) {
      SerialGemm<T>().Copy((b.rank == 1 ? from.Transposed() : from).From(0, begin),
                           x.From(0, begin), n_, end - begin);
    });
    return x;
  }

 private:
  const KernelArgs& args_;
  int64_t n_;
  DimSpan batch_;
};

template <typename T>
struct Cholesky {
  size_t scratch_bytes() const { return 0; }

  void Run() const {
    const SquareMatrices<T> matrices(args);
    const int64_t n = matrices.n();
    matrices.ForEach([&](int64_t position, int) {
      const Strided<const T> a = matrices.At(position);
      const Strided<T> out = {args.output().as<T>() + position * n * n, n};
      matrices.InBands(n, kLeaf,
                       [&](int64_t first, int64_t next) { LoadUpper(a, out, n, first, next); });
      if (!Factorize<T>::Cholesky(out, n, args.threads)) {
        std::fill_n(out.data, n * n, std::numeric_limits<T>::quiet_NaN());
        return;
      }
      matrices.InBands(n, kLeaf,
                       [&](int64_t first, int64_t next) { MoveUpperToLower(out, n, first, next); });
    });
  }

  // Some rows of the symmetric part of `a`, from their diagonal on.
  static void LoadUpper(Strided<const T> a, Strided<T> out, int64_t n, int64_t first,
                        int64_t next) {
    SerialGemm<T>().Copy(a.From(first, first).Transposed(), out.From(first, first), next - first,
                         n - first);
    for (int64_t i = first; i < next; ++i) {
      std::fill_n(&out(i, 0), first, T{0});
      for (int64_t j = i; j < n; ++j) out(i, j) += (a(i, j) - out(i, j)) / 2;
    }
  }

  // Turns some rows of the upper triangle into columns of the lower one.
  static void MoveUpperToLower(Strided<T> matrix, int64_t n, int64_t first, int64_t next) {
    if (next < n) {
      SerialGemm<T>().Copy(matrix.From(first, next).Transposed(), matrix.From(next, first),
                           n - next, next - first);
    }
    for (int64_t i = first; i < next; ++i) {
      for (int64_t j = i + 1; j < next; ++j) matrix(j, i) = matrix(i, j);
      std::fill_n(&matrix(i, i) + 1, n - i - 1, T{0});
    }
  }

  const KernelArgs& args;
};

template <typename T>
struct TriangularSolve {
  size_t scratch_bytes() const { return 0; }

  void Run() const {
    const SquareMatrices<T> matrices(args);
    const auto solve = args.attr(0).as_bool() ? Factorize<T>::SolveLower : Factorize<T>::SolveUpper;
    matrices.ForEach([&](int64_t position, int) {
      solve(matrices.At(position), args.attr(1).as_bool(), matrices.LoadRightSide(position),
            matrices.n(), matrices.columns(), args.threads);
    });
  }

  const KernelArgs& args;
};

// The LU factors of each matrix in turn, in scratch memory.
template <typename T>
class LuFactors {
 public:
  explicit LuFactors(const KernelArgs& args)
      : args_(args),
        matrices_(args),
        n_(matrices_.n()),
        source_(per_worker_.Add<const T*>(1)),
        factors_(per_worker_.Add<T>(n_, pitch())),
        panel_(per_worker_.Add<T>(kLeaf, pitch())),
        pivots_(per_worker_.Add<int64_t>(n_)) {}

  size_t scratch_bytes() const { return per_worker_.bytes() * matrices_.workers(); }

 protected:
  // Calls visit(position, factors, pivots) for each matrix.
  template <typename Visitor>
  void ForEach(const Visitor& visit) const {
    for (int worker = 0; worker < matrices_.workers(); ++worker)
      *source_.In(Memory(worker)) = nullptr;
    matrices_.ForEach([&](int64_t position, int worker) {
      void* const memory = Memory(worker);
      const Strided<const T> a = matrices_.At(position);
      const Strided<T> factors = {factors_.In(memory), pitch()};
      // A matrix that is broadcast is factorised once.
      if (n_ > 0 && std::exchange(*source_.In(memory), a.data) != a.data) {
        Factorize<T>::Lu(a, factors, n_, pivots_.In(memory), panel_.In(memory), args_.threads);
      }
      visit(position, factors, pivots_.In(memory));
    });
  }

  const KernelArgs& args_;
  SquareMatrices<T> matrices_;
  int64_t n_;

 private:
  int64_t pitch() const { return Factorize<T>::Pitch(n_); }

  void* Memory(int worker) const {
    return static_cast<char*>(args_.scratch) + worker * per_worker_.bytes();
  }

  ScratchLayout per_worker_;
  ScratchLayout::Array<const T*> source_;
  ScratchLayout::Array<T> factors_, panel_;
  ScratchLayout::Array<int64_t> pivots_;
};

template <typename T>
struct Solve : LuFactors<T> {
  using LuFactors<T>::LuFactors;

  void Run() const {
    const int64_t n = this->n_, columns = this->matrices_.columns();
    this->ForEach([&](int64_t position, Strided<T> factors, const int64_t* pivots) {
      const Strided<T> x = this->matrices_.LoadRightSide(position);
      for (int64_t i = 0; i < n; ++i) {
        if (pivots[i] != i) std::swap_ranges(&x(i, 0), &x(i, 0) + columns, &x(pivots[i], 0));
      }
      Factorize<T>::SolveLower(factors, true, x, n, columns, this->args_.threads);
      Factorize<T>::SolveUpper(factors, false, x, n, columns, this->args_.threads);
    });
  }
};

template <typename T>
struct Slogdet : LuFactors<T> {
  using LuFactors<T>::LuFactors;

  void Run() const {
    const KernelArgs& args = this->args_;
    this->ForEach([&](int64_t position, Strided<T> factors, const int64_t* pivots) {
      T sign = 1;
      double log = 0;
      for (int64_t i = 0; i < this->n_; ++i) {
        if ((pivots[i] != i) != (factors(i, i) < 0)) sign = -sign;
        log += std::log(std::abs(static_cast<double>(factors(i, i))));
      }
      if (log == -std::numeric_limits<double>::infinity()) sign = 0;
      args.output(0).as<T>()[position] = std::isnan(log) ? static_cast<T>(log) : sign;
      args.output(1).as<T>()[position] = static_cast<T>(log);
    });
  }
};

const DefineKernel kCholesky("Cholesky", FloatKernel<Cholesky>());
const DefineKernel kTriangularSolve("TriangularSolve", FloatKernel<TriangularSolve>());
const DefineKernel kSolve("Solve", FloatKernel<Solve>());
const DefineKernel kSlogdet("Slogdet", FloatKernel<Slogdet>());

}  // namespace
}  // namespace tapeline
