#include "backends/mlir/plan/view_layout.h"

#include <algorithm>

#include "backends/mlir/dialect/attributes.h"
#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/dialect/types.h"
#include "backends/mlir/plan/orientation.h"

namespace tapeline::compiler {
namespace {

Layout Sliced(MlirOperation op, const Shape& from) {
  const Window window = WindowOf(op, from);
  const Shape strides = RowMajorStrides(from);
  std::vector<Layout::Dim> dims;
  int64_t offset = 0;
  for (size_t i = 0; i < from.size(); ++i) {
    offset += window.begin[i] * strides[i];
    dims.push_back({window.sizes[i], window.steps[i] * strides[i]});
  }
  return Layout(dims, offset);
}

}  // namespace

Shape PermutationOf(MlirOperation transpose) {
  Shape perm = ReadInts(transpose, "perm").value_or(Shape());
  for (int64_t& axis : perm) axis = FromEnd(axis, std::ssize(perm));
  return perm;
}

Window WindowOf(MlirOperation op, const Shape& shape) {
  Window window{Shape(shape.size(), 0), shape, Shape(shape.size(), 1)};
  const Shape begin = ReadInts(op, "begin").value_or(Shape());
  const Shape end = ReadInts(op, "end").value_or(Shape());
  const Shape steps = ReadInts(op, "step").value_or(Shape());
  for (size_t i = 0; i < begin.size(); ++i) {
    // Bounds are as in Python, and a step past the axis is as good as any other.
    const int64_t step = std::clamp(steps[i], -shape[i], shape[i]);
    const auto bound = [&](int64_t index) {
      const int64_t shift = step < 0 ? -1 : 0;
      return std::clamp(FromEnd(index, shape[i]), shift, shape[i] + shift);
    };
    window.begin[i] = bound(begin[i]);
    const int64_t distance = (bound(end[i]) - bound(begin[i])) * (step < 0 ? -1 : 1);
    window.sizes[i] = CeilDiv(std::max<int64_t>(distance, 0), std::abs(step));
    if (window.sizes[i] > 1) window.steps[i] = step;
  }
  return window;
}

std::optional<Layout> ViewLayout(MlirOperation op) {
  const std::string_view type = TypeName(op);
  const Shape from = ShapeOf(mlirOperationGetOperand(op, 0));
  const Shape to = ShapeOf(mlirOperationGetResult(op, 0));
  if (type == "Reshape") return Layout::Identity(ElementCount(to));
  if (type == "BroadcastTo") return Layout::Broadcast(from, to);
  if (type == "Transpose") return ToRowMajor(from, PermutationOf(op));
  if (type == "Slice") return Sliced(op, from);
  return std::nullopt;
}

}  // namespace tapeline::compiler
