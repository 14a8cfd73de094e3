#include "backends/mlir/plan/view_layout.h"

#include <algorithm>

#include "backends/mlir/dialect/attributes.h"
#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/dialect/types.h"

namespace tapeline::compiler {
namespace {

std::optional<Layout> Transposed(MlirOperation op, const Shape& from, const Shape& to) {
  const std::optional<Shape> perm = ReadInts(op, "perm");
  if (!perm || perm->size() != to.size()) return std::nullopt;
  const Shape strides = RowMajorStrides(from);
  std::vector<Layout::Dim> dims;
  for (size_t i = 0; i < to.size(); ++i) {
    dims.push_back({to[i], strides[FromEnd((*perm)[i], std::ssize(to))]});
  }
  return Layout(dims);
}

std::optional<Layout> Sliced(MlirOperation op, const Shape& from, const Shape& to) {
  Shape begin = ReadInts(op, "begin").value_or(Shape());
  Shape step = ReadInts(op, "step").value_or(Shape());
  if (from.size() != to.size()) return std::nullopt;
  begin.resize(to.size(), 0);
  step.resize(to.size(), 1);
  const Shape strides = RowMajorStrides(from);
  std::vector<Layout::Dim> dims;
  int64_t offset = 0;
  for (size_t i = 0; i < to.size(); ++i) {
    // The slice is not empty, so it starts inside.
    offset += std::clamp<int64_t>(FromEnd(begin[i], from[i]), 0, from[i] - 1) * strides[i];
    if (to[i] > 1) dims.push_back({to[i], step[i] * strides[i]});
  }
  return Layout(dims, offset);
}

}  // namespace

std::optional<Layout> ViewLayout(MlirOperation op) {
  const std::string_view type = TypeName(op);
  const Shape from = ShapeOf(mlirOperationGetOperand(op, 0));
  const Shape to = ShapeOf(mlirOperationGetResult(op, 0));
  if (type == "Reshape") return Layout::Identity(ElementCount(to));
  if (type == "BroadcastTo") return Layout::Broadcast(from, to);
  if (type == "Transpose") return Transposed(op, from, to);
  if (type == "Slice") return Sliced(op, from, to);
  return std::nullopt;
}

}  // namespace tapeline::compiler
