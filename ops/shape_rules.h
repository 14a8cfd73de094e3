// Shape rules, and parts of them, that many ops share.
#pragma once

#include <cstdint>

#include "core/op.h"
#include "core/registry.h"

namespace tapeline {

// Sets of dtypes.
enum DTypeSet : uint8_t {
  kBools = 1,
  kIntegers = 2,
  kFloats = 4,
  kBits = kBools | kIntegers,
  kNumbers = kIntegers | kFloats,
  kAnyDType = kBools | kNumbers,
};

absl::Status CheckDType(const Tensor& tensor, DTypeSet allowed);
// Checks that the tensors have one dtype, and that it is allowed. There must be at least one.
absl::Status CheckSameDType(TensorSpan tensors, DTypeSet allowed);

absl::StatusOr<Shape> BroadcastAll(TensorSpan tensors);

// Appends an output, and succeeds: `return Give(out, x.dtype(), Shape::Unknown());`
absl::Status Give(Types& out, DType dtype, Shape shape);

// The shape that a kShapeOperand op is given. If that is by its last input, the dimensions are
// unknown.
absl::StatusOr<Shape> ShapeOperand(const Op& op);
// Whether the op has that input.
bool HasShapeInput(const Op& op);

// One dtype, and shapes that broadcast. The result is bool for a predicate.
absl::Status InferElementwise(const Op& op, DTypeSet allowed, Types& out);
template <DTypeSet kAllowed>
absl::Status Elementwise(const Op& op, Types& out) {
  return InferElementwise(op, kAllowed, out);
}

// The type of the first input.
template <DTypeSet kAllowed = kAnyDType>
absl::Status LikeFirstInput(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckDType(op.input(0), kAllowed));
  return Give(out, op.input(0).dtype(), op.input(0).shape());
}

// What a slice takes from a dimension. Bounds are as in Python: negative ones count from the end,
// and all are clipped, so INT64_MAX and INT64_MIN mean "to the end". `step` is not 0.
struct SliceRange {
  int64_t first;
  int64_t count;
};
SliceRange ResolveSlice(int64_t dim, int64_t begin, int64_t end, int64_t step);
// The shape of a slice. The lists have one length, and cover the leading axes.
absl::StatusOr<Shape> SlicedShape(const Tensor& x, DimSpan begin, DimSpan end, DimSpan step);

}  // namespace tapeline
