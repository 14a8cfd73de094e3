// The elementwise driver and the strided copy, on random layouts, against indexing one by one.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "eager/elementwise/streaming.h"
#include "eager/kernel.h"
#include "eager/kernels/copy.h"

namespace tapeline {
namespace {

using Random = std::mt19937_64;

// Small whole numbers, which every dtype holds, in memory of its own.
class Array {
 public:
  // Unless it is `packed`, its axes are shuffled, and some have gaps or run backwards.
  Array(DType dtype, Dims dims, bool packed, Random& random)
      : dtype_(dtype), dims_(std::move(dims)), strides_(dims_.size()) {
    std::vector<size_t> order(dims_.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (!packed && random() % 2 == 0) std::ranges::shuffle(order, random);
    int64_t span = 1;
    for (const size_t axis : order) {
      if (!packed && random() % 5 == 0) span *= 2 + static_cast<int64_t>(random() % 2);
      const bool backwards = !packed && random() % 5 == 0;
      strides_[axis] = backwards ? -span : span;
      origin_ += backwards ? span * (dims_[axis] - 1) : 0;
      span *= dims_[axis];
    }
    bytes_.resize(span * SizeOf(dtype));
    for (int64_t i = 0; i < span; ++i) {
      StoreInt(static_cast<int64_t>(random() % 60), dtype, &bytes_[i * SizeOf(dtype)]);
    }
  }

  View view() {
    return MakeView(&bytes_[origin_ * SizeOf(dtype_)], dtype_, dims_, strides_.data());
  }
  const std::vector<char>& bytes() const { return bytes_; }

  // The element that meets number `index` of the shape that this broadcasts to.
  char* At(int64_t index, DimSpan shape) {
    int64_t offset = origin_;
    for (size_t back = 1; back <= dims_.size(); ++back) {
      const size_t axis = dims_.size() - back;
      offset += index % shape[shape.size() - back] % dims_[axis] * strides_[axis];
      index /= shape[shape.size() - back];
    }
    return &bytes_[offset * SizeOf(dtype_)];
  }
  double ValueAt(int64_t index, DimSpan shape) { return LoadAsDouble(dtype_, At(index, shape)); }

 private:
  DType dtype_;
  Dims dims_;
  Dims strides_;
  int64_t origin_ = 0;
  std::vector<char> bytes_;
};

class LayoutTest : public testing::TestWithParam<DType> {
 protected:
  static constexpr int kTrials = 60;

  // The sizes straddle vectors, tiles, and the point where threads start.
  Dims DrawShape() {
    constexpr int64_t kSizes[] = {1, 2, 3, 4, 7, 16, 33, 70, 300, 2100};
    Dims shape;
    for (size_t tries = random_() % 7; tries > 0; --tries) {
      const int64_t dim = kSizes[random_() % std::size(kSizes)];
      if (NumElements(shape) * dim < 80000) shape.push_back(dim);
    }
    return shape;
  }

  Array DrawInput(DType dtype, Dims shape) {
    if (random_() % 2 == 0) {
      for (int64_t& dim : shape) dim = random_() % 2 == 0 ? 1 : dim;
      shape.erase(shape.begin(),
                  shape.begin() + static_cast<int>(random_() % 2 * shape.size() / 2));
    }
    return {dtype, shape, random_() % 3 == 0, random_};
  }

  Random random_{static_cast<uint64_t>(Index(GetParam()))};
};

void RunKernel(const char* op_type, absl::Span<const View> inputs, const View& out) {
  const OpDef* def = FindOp(op_type);
  ASSERT_TRUE(FindKernel(*def)->run({def, inputs, {&out, 1}, {}, Threads(), nullptr}).ok());
}

TEST_P(LayoutTest, CopyWritesItsElementsAndNoOthers) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const Dims shape = DrawShape();
    Array from = DrawInput(GetParam(), shape);
    Array to(GetParam(), shape, trial % 2 == 0, random_);
    Array expected = to;
    for (int64_t i = 0, size = NumElements(shape); i < size; ++i) {
      std::memcpy(expected.At(i, shape), from.At(i, shape), SizeOf(GetParam()));
    }
    Copy(from.view(), to.view(), Threads());
    ASSERT_TRUE(to.bytes() == expected.bytes()) << ToString(shape);
  }
}

TEST_P(LayoutTest, AddAndCompareBroadcastOverAnyStrides) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const Dims shape = DrawShape();
    Array x = DrawInput(GetParam(), shape);
    Array y = DrawInput(GetParam(), shape);
    Array sum(GetParam(), shape, true, random_);
    Array greater(DType::kBool, shape, true, random_);
    RunKernel("Add", {x.view(), y.view()}, sum.view());
    RunKernel("Greater", {x.view(), y.view()}, greater.view());
    for (int64_t i = 0, size = NumElements(shape); i < size; ++i) {
      const double a = x.ValueAt(i, shape);
      const double b = y.ValueAt(i, shape);
      ASSERT_EQ(sum.ValueAt(i, shape), a + b) << ToString(shape) << " at " << i;
      ASSERT_EQ(greater.ValueAt(i, shape), a > b) << ToString(shape) << " at " << i;
    }
  }
}

TEST_P(LayoutTest, OutputMayOverwriteAnInput) {
  for (int trial = 0; trial < kTrials / 2; ++trial) {
    const Dims shape = DrawShape();
    Array x(GetParam(), shape, true, random_);
    Array before = x;
    Array y = DrawInput(GetParam(), shape);
    RunKernel("Add", {x.view(), y.view()}, x.view());
    for (int64_t i = 0, size = NumElements(shape); i < size; ++i) {
      ASSERT_EQ(x.ValueAt(i, shape), before.ValueAt(i, shape) + y.ValueAt(i, shape));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(EachSize, LayoutTest,
                         testing::Values(DType::kInt8, DType::kFloat16, DType::kFloat32,
                                         DType::kFloat64),
                         [](const auto& info) { return std::string(Name(info.param)); });

TEST(ElementwiseTest, StreamedOutputIsCompleteFromAnUnalignedStart) {
  const int64_t size = kStreamingBytes / sizeof(int32_t) + 77;
  const int64_t stride = 1;
  std::vector<int32_t> counting(size);
  std::iota(counting.begin(), counting.end(), 0);
  std::vector<int32_t> target(size + 2, -1);
  const View in = MakeView(counting.data(), DType::kInt32, {&size, 1}, &stride);
  const View out = MakeView(&target[1], DType::kInt32, {&size, 1}, &stride);
  Copy(in, out, Threads());
  EXPECT_TRUE(std::equal(counting.begin(), counting.end(), target.begin() + 1));
  RunKernel("Add", {in, in}, out);
  EXPECT_TRUE(std::equal(counting.begin(), counting.end(), target.begin() + 1,
                         [](int32_t x, int32_t sum) { return sum == 2 * x; }));
  EXPECT_EQ(target.front(), -1);
  EXPECT_EQ(target.back(), -1);
}

TEST(ElementwiseTest, StreamedTranspositionIsComplete) {
  const Dims shape = {2601, 2503};
  const int64_t row_major[] = {shape[1], 1};
  const int64_t column_major[] = {1, shape[0]};
  std::vector<int32_t> counting(NumElements(shape));
  std::iota(counting.begin(), counting.end(), 0);
  std::vector<int32_t> target(counting.size());
  const View in = MakeView(counting.data(), DType::kInt32, shape, column_major);
  const View out = MakeView(target.data(), DType::kInt32, shape, row_major);
  ASSERT_GE(out.bytes(), kStreamingBytes);
  for (const auto& [op_type, sign] : {std::pair("Copy", 1), std::pair("Neg", -1)}) {
    RunKernel(op_type, {in}, out);
    int64_t wrong = 0;
    for (int64_t row = 0; row < shape[0]; ++row) {
      for (int64_t column = 0; column < shape[1]; ++column) {
        wrong += target[row * shape[1] + column] != sign * (column * shape[0] + row) ? 1 : 0;
      }
    }
    EXPECT_EQ(wrong, 0) << op_type;
  }
}

}  // namespace
}  // namespace tapeline
