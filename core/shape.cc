#include "core/shape.h"

#include <algorithm>

#include "absl/strings/str_join.h"

namespace tapeline {

Shape Shape::Unknown() {
  Shape shape;
  shape.has_rank = false;
  return shape;
}

bool Shape::IsStatic() const { return has_rank && std::ranges::count(dims, kUnknownDim) == 0; }

int64_t NumElements(DimSpan dims) {
  int64_t count = 1;
  for (const int64_t dim : dims) {
    if (dim == kUnknownDim) return kUnknownDim;
    count *= dim;
  }
  return count;
}

absl::Status CheckDims(DimSpan dims, bool allow_unknown) {
  if (dims.size() > kMaxRank) {
    return InvalidArgument("rank ", dims.size(), " is above the limit of ", kMaxRank);
  }
  // Zeros are left out, since the strides of an empty tensor must not overflow either.
  constexpr int64_t kMaxElements = int64_t{1} << 59;
  int64_t count = 1;
  for (const int64_t dim : dims) {
    if (dim == 0 || (allow_unknown && dim == kUnknownDim)) continue;
    if (dim < 0) return InvalidArgument("shape ", ToString(dims), " has a negative dimension");
    if (__builtin_mul_overflow(count, dim, &count) || count > kMaxElements) {
      return InvalidArgument("shape ", ToString(dims), " has too many elements");
    }
  }
  return absl::OkStatus();
}

bool Compatible(const Shape& a, const Shape& b) {
  return !a.has_rank || !b.has_rank ||
         std::ranges::equal(a.dims, b.dims, [](int64_t x, int64_t y) { return Compatible(x, y); });
}

absl::StatusOr<Shape> Broadcast(const Shape& a, const Shape& b) {
  if (!a.has_rank || !b.has_rank) return Shape::Unknown();
  const bool a_is_longer = a.rank() >= b.rank();
  Shape result = a_is_longer ? a : b;
  const Dims& shorter = a_is_longer ? b.dims : a.dims;
  int64_t* dim = result.dims.data() + (result.dims.size() - shorter.size());
  for (const int64_t other : shorter) {
    if (*dim == 1 || (*dim == kUnknownDim && other != 1)) {
      *dim = other;
    } else if (other != 1 && !Compatible(*dim, other)) {
      return InvalidArgument("shapes ", ToString(a), " and ", ToString(b), " do not broadcast");
    }
    ++dim;
  }
  return result;
}

absl::StatusOr<int> ResolveAxis(int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) {
    return InvalidArgument("axis ", axis, " is out of range for rank ", rank);
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

absl::StatusOr<uint32_t> ResolveAxes(DimSpan axes, int rank) {
  if (rank > kMaxRank) return InvalidArgument("rank ", rank, " is above the limit of ", kMaxRank);
  uint32_t mask = 0;
  for (const int64_t given : axes) {
    TL_ASSIGN_OR_RETURN(const int axis, ResolveAxis(given, rank));
    if ((mask >> axis & 1) != 0) {
      return InvalidArgument("axes ", ToString(axes), " name axis ", axis, " twice");
    }
    mask |= 1U << axis;
  }
  return mask;
}

void RowMajorStrides(DimSpan dims, int64_t* strides) {
  int64_t stride = 1;
  for (size_t i = dims.size(); i-- > 0;) {
    strides[i] = stride;
    stride *= dims[i];
  }
}

std::string ToString(DimSpan list) { return absl::StrCat("[", absl::StrJoin(list, ", "), "]"); }

std::string ToString(const Shape& shape) {
  if (!shape.has_rank) return "[...]";
  const auto append = [](std::string* out, int64_t dim) {
    absl::StrAppend(out, dim == kUnknownDim ? "?" : absl::StrCat(dim));
  };
  return absl::StrCat("[", absl::StrJoin(shape.dims, ", ", append), "]");
}

std::string ToString(const TensorType& type) {
  return absl::StrCat(Name(type.dtype), ToString(type.shape));
}

}  // namespace tapeline
