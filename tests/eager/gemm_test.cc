#include "eager/gemm/gemm.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <limits>
#include <memory>
#include <random>
#include <vector>

namespace tapeline {
namespace {

// Exactly the memory that a strided operand spans, so that a sanitizer sees any access beyond it.
template <typename T>
struct Matrices {
  enum Layout {
    kRowMajor,
    kColumnMajor,
    kWideRows,
    kReversed,
    kBroadcastRows,
    kSparseColumns,
    kLayouts
  };

  Matrices(int64_t count, int64_t rows, int64_t columns, int layout) {
    const int64_t strides[kLayouts][2] = {{columns, 1},       {1, rows}, {columns + 1021, 1},
                                          {-2 * columns, -2}, {0, 1},    {2, 2 * rows}};
    row = strides[layout][0];
    column = strides[layout][1];
    const int64_t reach =
        std::max<int64_t>(rows - 1, 0) * row + std::max<int64_t>(columns - 1, 0) * column;
    matrix = std::abs(reach) + 1;
    values.resize(count * matrix);
    first = values.data() - std::min<int64_t>(reach, 0);
  }

  T at(int64_t p, int64_t i, int64_t j) const { return first[p * matrix + i * row + j * column]; }

  std::vector<T> values;
  T* first;
  int64_t matrix, row, column;
};

template <typename T>
struct Product {
  Product(int64_t count, int64_t m, int64_t k, int64_t n, int a_layout, int b_layout)
      : a(count, m, k, a_layout), b(count, k, n, b_layout) {
    problem = {.batch = {{count, a.matrix, b.matrix, m * n}},
               .rows = {{m, a.row, 0, n}},
               .depth = {{k, a.column, b.row, 0}},
               .columns = {n, 0, b.column, 1}};
  }

  template <typename Draw>
  void Fill(Draw draw) {
    for (T& value : a.values) value = static_cast<T>(draw());
    for (T& value : b.values) value = static_cast<T>(draw());
  }

  std::vector<T> Run(Threads threads) const {
    const int64_t n = problem.columns.size;
    std::vector<T> c(problem.batch.size() * problem.rows.size() * n,
                     std::numeric_limits<T>::quiet_NaN());
    const Gemm<T> gemm(problem, threads);
    const std::unique_ptr<void, void (*)(void*)> scratch(
        std::aligned_alloc(64, gemm.scratch_bytes()), std::free);
    gemm.Run(a.first, b.first, c.data(), scratch.get());
    return c;
  }

  std::vector<T> Reference() const {
    std::vector<T> c;
    for (int64_t p = 0; p < problem.batch.size(); ++p) {
      for (int64_t i = 0; i < problem.rows.size(); ++i) {
        for (int64_t j = 0; j < problem.columns.size; ++j) {
          T& sum = c.emplace_back(0);
          for (int64_t k = 0; k < problem.depth.size(); ++k) sum += a.at(p, i, k) * b.at(p, k, j);
        }
      }
    }
    return c;
  }

  Matrices<T> a, b;
  GemmProblem problem;
};

// Runs on each instruction set that both the build and the processor have.
class GemmTest : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::GetChosenTarget().Update(GetParam()); }
  void TearDown() override { hwy::GetChosenTarget().Update(hwy::SupportedTargets()); }

  // Sums of small whole numbers are exact in any order.
  template <typename T>
  void ExpectExact(int64_t count, int64_t m, int64_t k, int64_t n, int a_layout, int b_layout) {
    Product<T> product(count, m, k, n, a_layout, b_layout);
    product.Fill([&] { return static_cast<int>(random_() % 7) - 3; });
    EXPECT_TRUE(product.Run(Threads().SharingBriefJobs(true)) == product.Reference())
        << count << " x " << m << " x " << k << " x " << n << " in layouts " << a_layout << " and "
        << b_layout << ", " << sizeof(T) << " bytes";
  }

  std::minstd_rand random_{1};  // NOLINT(bugprone-random-generator-seed): repeatable on purpose
};

TEST_P(GemmTest, SmallShapesInEveryLayoutAreExact) {
  constexpr int64_t kSizes[] = {0, 1, 1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 31, 33, 48, 65};
  const auto size = [&] { return kSizes[random_() % std::size(kSizes)]; };
  for (int round = 0; round < 500; ++round) {
    const int64_t count = 1 + round % 3, m = size(), k = size(), n = size();
    ExpectExact<float>(count, m, k, n, round % 5, round / 5 % 5);
    ExpectExact<double>(count, m, k, n, round % 5, round / 5 % 5);
  }
}

TEST_P(GemmTest, ShapesOfSeveralBlocksAreExact) {
  constexpr int64_t kShapes[][4] = {
      {1, 53, 1100, 70}, {1, 1, 70001, 1}, {1, 3, 300, 1100}, {1, 1000, 300, 2}, {1, 256, 270, 33},
      {2, 9, 5000, 17},  {700, 5, 6, 7},   {2, 301, 1100, 3}, {1, 203, 64, 8},   {1, 500, 96, 11},
      {1, 99, 512, 16},  {1, 990, 3, 130}, {1, 30, 251, 32},  {1, 251, 32, 30}};
  for (const auto& [count, m, k, n] : kShapes) {
    for (int layouts = 0; layouts < 4; ++layouts) {
      ExpectExact<float>(count, m, k, n, layouts % 2, layouts / 2);
    }
    ExpectExact<double>(count, m, k, n, 1, 1);
  }
}

TEST_P(GemmTest, EveryWayOfDividingTheWorkIsExact) {
  // By depth, by panels that pack themselves, by columns, and by rows with halves that differ.
  constexpr int64_t kShapes[][3] = {
      {10, 131, 259}, {13, 1100, 135}, {20, 131, 144}, {17, 100, 250}, {97, 90, 140}};
  for (const auto& [m, k, n] : kShapes) {
    for (int layouts = 0; layouts < 4; ++layouts) {
      ExpectExact<float>(1, m, k, n, layouts % 2, layouts / 2);
      ExpectExact<double>(1, m, k, n, layouts % 2, layouts / 2);
    }
  }
}

TEST_P(GemmTest, EveryRemainderOfRowsIsExact) {
  for (int64_t m = 1; m <= 26; ++m) {
    for (int layouts = 0; layouts < 4; ++layouts) {
      ExpectExact<float>(1, m, 19, 32, layouts % 2, layouts / 2);
      ExpectExact<double>(1, m, 19, 32, layouts % 2, layouts / 2);
    }
  }
}

TEST_P(GemmTest, TransposedLeftOperandOfAWideProductIsExact) {
  for (const int64_t m : {67, 96}) {
    ExpectExact<float>(1, m, 301, 531, 1, 0);
    ExpectExact<double>(1, m, 301, 531, 1, 1);
    ExpectExact<float>(1, m, 301, 531, Matrices<float>::kSparseColumns, 0);
  }
}

TEST_P(GemmTest, DeepProductWithALargeOutputIsExact) {
  ExpectExact<float>(1, 258, 1030, 257, 0, 0);
}

TEST_P(GemmTest, BitsDoNotDependOnTheNumberOfThreads) {
  constexpr int64_t kShapes[][3] = {{200, 300, 100}, {20, 9000, 20}, {1, 300000, 1},
                                    {999, 500, 1},   {256, 32, 32},  {32, 256, 32}};
  std::normal_distribution<float> normal;
  for (const auto& [m, k, n] : kShapes) {
    Product<float> product(1, m, k, n, 0, 0);
    product.Fill([&] { return normal(random_); });
    EXPECT_TRUE(product.Run(Threads(1)) == product.Run(Threads().SharingBriefJobs(true)))
        << m << " x " << k;
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, GemmTest, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& test) { return hwy::TargetName(test.param); });

}  // namespace
}  // namespace tapeline
