#include "backends/mlir/fusion/layout.h"

#include <algorithm>
#include <cstdlib>

namespace tapeline::compiler {

int64_t ElementCount(std::span<const int64_t> shape) {
  if (std::ranges::find(shape, 0) != shape.end()) return 0;
  int64_t count = 1;
  for (const int64_t size : shape) count *= size;
  return count;
}

Shape RowMajorStrides(std::span<const int64_t> shape) {
  Shape strides(shape.size(), 1);
  for (size_t i = shape.size(); i > 1; --i) strides[i - 2] = strides[i - 1] * shape[i - 1];
  return strides;
}

Layout::Layout(absl::Span<const Dim> dims, int64_t offset) : offset_(offset) {
  for (const Dim& dim : dims) {
    if (dim.size == 1) continue;
    if (!dims_.empty() && dims_.back().stride == dim.size * dim.stride) {
      dims_.back() = {dims_.back().size * dim.size, dim.stride};
    } else {
      dims_.push_back(dim);
    }
  }
}

Layout Layout::Broadcast(const Shape& from, const Shape& to) {
  const Shape strides = RowMajorStrides(from);
  const size_t added = to.size() - from.size();
  Dims dims(to.size());
  for (size_t i = 0; i < to.size(); ++i) {
    dims[i] = {to[i], i < added || from[i - added] == 1 ? 0 : strides[i - added]};
  }
  return Layout(dims);
}

int64_t Layout::size() const {
  int64_t count = 1;
  for (const Dim& dim : dims_) count *= dim.size;
  return count;
}

int64_t Layout::footprint() const {
  int64_t count = 1;
  for (const Dim& dim : dims_) count *= dim.stride == 0 ? 1 : dim.size;
  return count;
}

Layout Layout::Every(int64_t step, int64_t first) const {
  Dims dims = dims_;
  if (!dims.empty()) dims.back() = {inner().size / step, inner().stride * step};
  return Layout(dims, offset_ + first * inner().stride);
}

Layout Layout::Extended(Dim dim) const {
  Dims dims = dims_;
  dims.push_back(dim);
  return Layout(dims, offset_);
}

// A position that `next` takes is a number whose digits index its dimensions. The composition is
// strided if each of our dimensions splits into pieces that move one digit each, without a carry.
std::optional<Layout> Layout::Then(const Layout& next) const {
  struct Digit {
    Dim dim;
    int64_t weight;
    int64_t low;
    int64_t high;
  };
  absl::InlinedVector<Digit, 4> digits;
  int64_t weight = 1;
  int64_t offset = next.offset_;
  for (auto dim = next.dims_.rbegin(); dim != next.dims_.rend(); weight *= dim++->size) {
    const int64_t start = offset_ / weight % dim->size;
    digits.push_back({*dim, weight, start, start});
    offset += start * dim->stride;
  }

  Dims pieces;
  for (auto dim = dims_.rbegin(); dim != dims_.rend(); ++dim) {
    Dim rest = *dim;
    for (Digit& digit : digits) {
      if (rest.stride == 0 || rest.size == 1) break;
      if (std::abs(rest.stride) >= digit.weight * digit.dim.size) continue;
      if (rest.stride % digit.weight != 0) return std::nullopt;
      const int64_t step = rest.stride / digit.weight;
      const int64_t size = std::min(rest.size, CeilDiv(digit.dim.size, std::abs(step)));
      if (rest.size % size != 0) return std::nullopt;
      (step < 0 ? digit.low : digit.high) += (size - 1) * step;
      if (digit.low < 0 || digit.high >= digit.dim.size) return std::nullopt;
      pieces.push_back({size, step * digit.dim.stride});
      rest = {rest.size / size, rest.stride * size};
    }
    if (rest.size > 1 && rest.stride != 0) return std::nullopt;
    pieces.push_back({rest.size, 0});
  }
  std::ranges::reverse(pieces);
  return Layout(pieces, offset);
}

}  // namespace tapeline::compiler
