// The abstract tensor handle. Each context answers with handles of its own kind.
#pragma once

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "core/dtype.h"
#include "core/object.h"
#include "core/shape.h"
#include "core/view.h"

namespace tapeline {

class Tensor : public Object {
 public:
  enum Kind : uint8_t {
    kDense,           // has elements in memory
    kSymbol,          // a value in a trace
    kPlanned,         // a value in a plan that is being built
    kWrapped,         // another handle, as a wrapping context sees it
    kVariable,        // a variable, with the dtype and shape of its value
    kVariableSymbol,  // a variable in a trace
  };

  Kind kind() const { return kind_; }
  bool is_dense() const { return kind_ == kDense; }
  bool is_variable() const { return kind_ >= kVariable; }

  // Unlike an address, an id is never used again.
  uint64_t id() const { return id_; }

  DType dtype() const { return view_.dtype; }
  bool has_rank() const { return view_.rank != kUnknownRank; }
  int rank() const { return view_.rank; }
  DimSpan dims() const { return has_rank() ? view_.shape() : DimSpan(); }
  int64_t dim(int axis) const { return view_.dim(axis); }
  int64_t size() const { return view_.size; }
  bool is_static() const { return view_.size != kUnknownDim; }
  Shape shape() const { return has_rank() ? Shape(dims()) : Shape::Unknown(); }
  TensorType type() const { return {dtype(), shape()}; }

  // Only a dense tensor's view has data, and only that and a planned one's have strides.
  const View& view() const { return view_; }

 protected:
  Tensor(Kind kind, uint64_t id) : kind_(kind), id_(id) {}

  // For handles that keep their type in a member, which must outlive this.
  void Describe(const TensorType& type);

  Kind kind_;
  uint64_t id_;
  View view_;
};

using TensorRef = Ref<Tensor>;
using TensorSpan = absl::Span<Tensor* const>;
using TensorRefs = absl::InlinedVector<TensorRef, 4>;
using TensorPointers = absl::InlinedVector<Tensor*, 8>;

// Reserves `count` consecutive ids, and gives the first. None is 0.
uint64_t NewTensorIds(uint64_t count = 1);

TensorPointers Borrow(absl::Span<const TensorRef> tensors);

TensorRefs ShareAll(TensorSpan tensors);

// The items of several lists, one after another.
template <typename List, typename... Parts>
List Joined(const Parts&... parts) {
  List joined;
  (joined.insert(joined.end(), std::begin(parts), std::end(parts)), ...);
  return joined;
}

// As "float32[2, 3]".
std::string ToString(const Tensor& tensor);

}  // namespace tapeline
