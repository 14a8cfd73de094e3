// Products on the calling thread, for kernels that do their own blocking and threading.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "eager/gemm/microkernels.h"

namespace tapeline {

// A matrix whose extents are known from elsewhere.
template <typename T>
struct Strided {
  T* data;
  int64_t row_stride;
  int64_t column_stride = 1;

  T& operator()(int64_t i, int64_t j) const { return data[i * row_stride + j * column_stride]; }
  Strided From(int64_t i, int64_t j) const { return {&(*this)(i, j), row_stride, column_stride}; }
  Strided Transposed() const { return {data, column_stride, row_stride}; }
  operator Strided<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, row_stride, column_stride};
  }
};

template <typename T>
class SerialGemm {
 public:
  using Source = Strided<const T>;

  int64_t lanes() const { return kernels_.lanes; }
  int64_t panel_width() const { return kernels_.panel_width; }

  // The rows of `to` are contiguous.
  void Copy(Source from, Strided<T> to, int64_t rows, int64_t columns) const {
    kernels_.pack(from.data, from.row_stride, from.column_stride, rows, columns, to.data,
                  to.row_stride);
  }

  // C = A B, or C += A B. The rows of B and C are contiguous, and the depth is not zero.
  void Multiply(Source a, Source b, Strided<T> c, int64_t rows, int64_t depth, int64_t columns,
                bool accumulate) const {
    Run(a, b, c, rows, depth, columns, accumulate, 1);
  }

  // C -= A B, likewise.
  void Subtract(Source a, Source b, Strided<T> c, int64_t rows, int64_t depth,
                int64_t columns) const {
    Run(a, b, c, rows, depth, columns, true, -1);
  }

 private:
  void Run(Source a, Source b, Strided<T> c, int64_t rows, int64_t depth, int64_t columns,
           bool accumulate, T sign) const {
    // Short enough for a panel of B to stay in the first-level cache or near it.
    constexpr int64_t kDepth = 256;
    for (int64_t k = 0; k < depth; k += kDepth) {
      for (int64_t i = 0; i < rows; i += kMaxBlockExtent) {
        for (int64_t j = 0; j < columns; j += panel_width()) {
          kernels_.Multiply(GemmMethod::kTiles, {.rows = std::min(kMaxBlockExtent, rows - i),
                                                 .columns = std::min(panel_width(), columns - j),
                                                 .depth = std::min(kDepth, depth - k),
                                                 .a = &a(i, k),
                                                 .a_rows = {a.row_stride},
                                                 .a_depth = {a.column_stride},
                                                 .b = &b(k, j),
                                                 .b_stride = b.row_stride,
                                                 .c = &c(i, j),
                                                 .c_rows = {c.row_stride},
                                                 .sign = sign,
                                                 .accumulate = accumulate || k > 0});
        }
      }
    }
  }

  const Microkernels<T>& kernels_ = GetMicrokernels<T>();
};

}  // namespace tapeline
