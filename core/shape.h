// Shapes, which in a trace may have unknown dimensions or an unknown rank.
#pragma once

#include <cstdint>
#include <string>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "core/dtype.h"

namespace tapeline {

inline constexpr int kMaxRank = 16;
inline constexpr int64_t kUnknownDim = -1;
inline constexpr int kUnknownRank = -1;

using Dims = absl::InlinedVector<int64_t, 6>;
using DimSpan = absl::Span<const int64_t>;

struct Shape {
  Dims dims;
  bool has_rank = true;

  Shape() = default;  // a scalar
  Shape(Dims known) : dims(std::move(known)) {}
  Shape(DimSpan known) : dims(known.begin(), known.end()) {}
  static Shape Unknown();

  int rank() const { return has_rank ? static_cast<int>(dims.size()) : kUnknownRank; }
  bool IsStatic() const;
  bool operator==(const Shape&) const = default;
};

struct TensorType {
  DType dtype;
  Shape shape;

  bool operator==(const TensorType&) const = default;
};

// The product of the dimensions, or kUnknownDim. They must have passed CheckDims.
int64_t NumElements(DimSpan dims);

// Refuses a rank above kMaxRank, negative dimensions, and sizes whose bytes would overflow.
absl::Status CheckDims(DimSpan dims, bool allow_unknown);

// Whether two dimensions, or two shapes, could be the same at run time.
constexpr bool Compatible(int64_t a, int64_t b) {
  return a == b || a == kUnknownDim || b == kUnknownDim;
}
bool Compatible(const Shape& a, const Shape& b);

// The result of NumPy's broadcasting.
absl::StatusOr<Shape> Broadcast(const Shape& a, const Shape& b);

// Resolves an axis that may count from the end.
absl::StatusOr<int> ResolveAxis(int64_t axis, int rank);
// The same for a list, as a bit for each axis. An axis may not be named twice.
absl::StatusOr<uint32_t> ResolveAxes(DimSpan axes, int rank);

// Writes the strides of a row-major layout.
void RowMajorStrides(DimSpan dims, int64_t* strides);

// Lists as "[2, -1]"; shapes as "[2, ?]" or "[...]"; types as "float32[2, 3]".
std::string ToString(DimSpan list);
inline std::string ToString(const Dims& list) { return ToString(DimSpan(list)); }
std::string ToString(const Shape& shape);
std::string ToString(const TensorType& type);

}  // namespace tapeline
