#include "eager/dense.h"

#include <algorithm>
#include <cstring>

#include "core/registry.h"
#include "eager/kernel_context.h"

namespace tapeline {

TensorRef Dense::TryNewApart(DType dtype, DimSpan dims, int64_t size, Budget* budget) {
  const size_t bytes = size * SizeOf(dtype);
  Dense* tensor = NewHandle(dtype, dims, size, HeaderBytes(dims));
  TensorRef owned = TensorRef::Adopt(tensor);
  if (!tensor || (budget && !budget->Charge(bytes))) return nullptr;
  tensor->budget_ = Share(budget).Leak();
  tensor->has_buffer_ = bytes > 0;
  tensor->view_.data = bytes > 0 ? Allocate(bytes) : tensor;
  return tensor->view_.data ? owned : nullptr;
}

absl::StatusOr<TensorRef> Dense::New(DType dtype, DimSpan dims, Budget* budget) {
  const int64_t size = NumElements(dims);
  if (TensorRef tensor = TryNew(dtype, dims, size, budget)) return tensor;
  return OutOfMemory(size * SizeOf(dtype), budget);
}

absl::StatusOr<TensorRef> Dense::Over(const Object& owner, void* data, DType dtype, DimSpan dims,
                                      const int64_t* strides) {
  Dense* tensor = NewHandle(dtype, dims, NumElements(dims), HeaderBytes(dims));
  if (!tensor) return OutOfMemory(HeaderBytes(dims), nullptr);
  tensor->owner_ = Share(&owner).Leak();
  tensor->view_.data = data;
  if (strides && !IsRowMajor(dims, strides)) {
    std::copy_n(strides, dims.size(), const_cast<int64_t*>(tensor->view_.strides));
    tensor->view_.contiguous = false;
  }
  return TensorRef::Adopt(tensor);
}

absl::StatusOr<TensorRef> Dense::ViewOf(const Tensor& base, int64_t offset, DimSpan dims,
                                        const int64_t* strides) {
  // A view of a view holds the original, so that chains never form.
  const Object* owner = static_cast<const Dense&>(base).owner_;
  char* data = base.view().as<char>() + offset * static_cast<int64_t>(SizeOf(base.dtype()));
  return Over(owner ? *owner : base, data, base.dtype(), dims, strides);
}

absl::StatusOr<TensorRef> Dense::Alias(const Tensor& base) {
  return ViewOf(base, 0, base.dims(), base.view().contiguous ? nullptr : base.view().strides);
}

void Dense::Destroy() const {
  const Object* owner = owner_;
  if (has_buffer_ && view_.data) Free(view_.data, view_.bytes());
  if (budget_) {
    budget_->Refund(view_.bytes());
    budget_->Release();
  }
  Free(const_cast<Dense*>(this), block_bytes_);
  if (owner) owner->Release();
}

absl::Status CopyElements(const View& from, void* to) {
  if (from.size == 0) return absl::OkStatus();
  if (from.contiguous) {
    std::memcpy(to, from.data, from.bytes());
    return absl::OkStatus();
  }
  int64_t strides[kMaxRank];
  RowMajorStrides(from.shape(), strides);
  const View output = MakeView(to, from.dtype, from.shape(), strides);
  return RunKernel({kOp<"Copy">, {&from, 1}, {&output, 1}, {}, Threads(), nullptr}, nullptr);
}

}  // namespace tapeline
