// A strided window on memory: what kernels read and write. It owns nothing.
#pragma once

#include <cstdint>

#include "core/dtype.h"
#include "core/shape.h"

namespace tapeline {

struct View {
  void* data;  // the element at index 0, aligned for its dtype and no more
  const int64_t* dims;
  const int64_t* strides;  // in elements; any may be zero or negative
  int64_t size;            // the number of elements
  int rank;
  DType dtype;
  bool
      contiguous;  // row-major with no gaps; the strides of dimensions of size 1 are then arbitrary

  template <typename T>
  T* as() const {
    return static_cast<T*>(data);
  }
  DimSpan shape() const { return {dims, static_cast<size_t>(rank)}; }
  size_t bytes() const { return size * SizeOf(dtype); }

  // Negative axes count from the end.
  int64_t dim(int axis) const { return dims[axis < 0 ? axis + rank : axis]; }
  int64_t stride(int axis) const { return strides[axis < 0 ? axis + rank : axis]; }
};

inline bool IsRowMajor(DimSpan dims, const int64_t* strides) {
  int64_t expected = 1;
  bool row_major = true;
  for (size_t i = dims.size(); i-- > 0;) {
    row_major &= dims[i] == 1 || strides[i] == expected;
    expected *= dims[i];
  }
  return row_major || expected == 0;
}

inline View MakeView(void* data, DType dtype, DimSpan dims, const int64_t* strides) {
  return {data,
          dims.data(),
          strides,
          NumElements(dims),
          static_cast<int>(dims.size()),
          dtype,
          IsRowMajor(dims, strides)};
}

}  // namespace tapeline
