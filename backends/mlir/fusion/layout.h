// Strided maps from a row-major position in one tensor to a position in another. Every view and
// every broadcast is one, and a reshape changes no position, so it costs the compiler nothing.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"

namespace tapeline::compiler {

using Shape = std::vector<int64_t>;

int64_t ElementCount(std::span<const int64_t> shape);
Shape RowMajorStrides(std::span<const int64_t> shape);

// A negative index counts from the end.
constexpr int64_t FromEnd(int64_t index, int64_t size) { return index < 0 ? index + size : index; }
constexpr int64_t CeilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }
constexpr int64_t RoundUp(int64_t a, int64_t unit) { return CeilDiv(a, unit) * unit; }

// Dimensions run from the outermost inwards. None has size 1, and neighbours that one dimension can
// describe are joined, so equal maps compare equal.
class Layout {
 public:
  struct Dim {
    auto operator<=>(const Dim&) const = default;
    int64_t size;
    int64_t stride;
  };

  using Dims = absl::InlinedVector<Dim, 2>;

  Layout() = default;
  explicit Layout(absl::Span<const Dim> dims, int64_t offset = 0);

  static Layout Identity(int64_t size) { return Layout({Dim{size, 1}}); }
  // Repeats each of `rows` positions `length` times.
  static Layout Repeat(int64_t rows, int64_t length) {
    return Layout({Dim{rows, 1}, Dim{length, 0}});
  }
  // Reads a tensor of shape `from` as NumPy broadcasts it to `to`.
  static Layout Broadcast(const Shape& from, const Shape& to);

  std::strong_ordering operator<=>(const Layout&) const = default;

  const Dims& dims() const { return dims_; }
  int64_t offset() const { return offset_; }
  Dim inner() const { return dims_.empty() ? Dim{1, 0} : dims_.back(); }
  int64_t size() const;
  // The size without the dimensions that only repeat.
  int64_t footprint() const;

  // The map of positions first, first + step, ...; `step` must divide the inner size.
  Layout Every(int64_t step, int64_t first = 0) const;
  // With one more dimension, as the innermost.
  Layout Extended(Dim dim) const;
  // This map followed by `next`, if strides can express that.
  std::optional<Layout> Then(const Layout& next) const;

 private:
  Dims dims_;
  int64_t offset_ = 0;
};

}  // namespace tapeline::compiler
