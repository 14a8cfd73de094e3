#include "core/tensor.h"

#include <atomic>

namespace tapeline {

void Tensor::Describe(const TensorType& type) {
  view_ = {.data = nullptr,
           .dims = type.shape.dims.data(),
           .strides = nullptr,
           .size = type.shape.has_rank ? NumElements(type.shape.dims) : kUnknownDim,
           .rank = type.shape.rank(),
           .dtype = type.dtype,
           .contiguous = false};
}

uint64_t NewTensorIds(uint64_t count) {
  static std::atomic<uint64_t> next{1};
  return next.fetch_add(count, std::memory_order_relaxed);
}

TensorPointers Borrow(absl::Span<const TensorRef> tensors) {
  TensorPointers pointers;
  pointers.reserve(tensors.size());
  for (const TensorRef& tensor : tensors) pointers.push_back(tensor.get());
  return pointers;
}

TensorRefs ShareAll(TensorSpan tensors) {
  TensorRefs shared;
  shared.reserve(tensors.size());
  for (Tensor* tensor : tensors) shared.push_back(Share(tensor));
  return shared;
}

std::string ToString(const Tensor& tensor) { return ToString(tensor.type()); }

}  // namespace tapeline
