// The tensor that has its elements in memory. Its shape, its strides and, if they are few, its
// elements share one block with the handle.
#pragma once

#include <new>

#include "core/tensor.h"
#include "eager/allocator.h"

namespace tapeline {

class Dense final : public Tensor {
 public:
  // A row-major tensor of `size` uninitialised elements, or null if there is no memory. `budget`
  // may be null.
  [[gnu::always_inline]] static TensorRef TryNew(DType dtype, DimSpan dims, int64_t size,
                                                 Budget* budget) {
    const size_t bytes = size * SizeOf(dtype);
    if (bytes > kMaxInlineBytes || budget) return TryNewApart(dtype, dims, size, budget);
    const size_t header = bytes < kAlignment ? HeaderBytes(dims) : Aligned(HeaderBytes(dims));
    Dense* tensor = NewHandle(dtype, dims, size, header + bytes);
    if (tensor) tensor->view_.data = reinterpret_cast<char*>(tensor) + header;
    return TensorRef::Adopt(tensor);
  }

  static absl::StatusOr<TensorRef> New(DType dtype, DimSpan dims, Budget* budget);

  // A tensor over memory that `owner` keeps alive. Null strides mean row-major.
  static absl::StatusOr<TensorRef> Over(const Object& owner, void* data, DType dtype, DimSpan dims,
                                        const int64_t* strides);
  // A tensor over the memory of `base`, which is dense.
  static absl::StatusOr<TensorRef> ViewOf(const Tensor& base, int64_t offset, DimSpan dims,
                                          const int64_t* strides);
  // The same elements under a new id.
  static absl::StatusOr<TensorRef> Alias(const Tensor& base);

  // Whether the caller's reference is the only way to reach the elements, which are row-major and
  // ours, so that they may be overwritten.
  static bool IsWritable(const Tensor& dense) {
    return dense.IsUnique() && !static_cast<const Dense&>(dense).owner_;
  }

 private:
  static constexpr size_t kMaxInlineBytes = 8192;
  static constexpr uint64_t kIdsAtOnce = 1 << 16;

  explicit Dense(uint64_t id) : Tensor(kDense, id) {}

  static size_t HeaderBytes(DimSpan dims) {
    return sizeof(Dense) + 2 * sizeof(int64_t) * dims.size();
  }

  // Each thread takes ids in batches, to spare most tensors an atomic operation.
  static uint64_t NextId() {
    if (ids_.next == ids_.end) {
      ids_.next = NewTensorIds(kIdsAtOnce);
      ids_.end = ids_.next + kIdsAtOnce;
    }
    return ids_.next++;
  }

  [[gnu::always_inline]] static Dense* NewHandle(DType dtype, DimSpan dims, int64_t size,
                                                 size_t block_bytes) {
    void* block = Allocate(block_bytes);
    if (!block) return nullptr;
    auto* tensor = new (block) Dense(NextId());
    tensor->block_bytes_ = static_cast<uint32_t>(block_bytes);
    auto* own_dims = reinterpret_cast<int64_t*>(tensor + 1);
    int64_t* strides = own_dims + dims.size();
    int64_t stride = 1;
    for (size_t i = dims.size(); i-- > 0;) {
      own_dims[i] = dims[i];
      strides[i] = stride;
      stride *= dims[i];
    }
    tensor->view_ = {nullptr, own_dims, strides, size, static_cast<int>(dims.size()), dtype, true};
    return tensor;
  }

  static TensorRef TryNewApart(DType dtype, DimSpan dims, int64_t size, Budget* budget);
  void Destroy() const override;

  struct IdRange {
    uint64_t next;
    uint64_t end;
  };
  [[gnu::tls_model("initial-exec")]] static constinit inline thread_local IdRange ids_{};

  const Object* owner_ = nullptr;  // of the elements, if that is not this tensor
  Budget* budget_ = nullptr;
  uint32_t block_bytes_ = 0;
  bool has_buffer_ = false;  // whether the elements have a block of their own
};

// Copies any view to row-major memory.
absl::Status CopyElements(const View& from, void* to);

}  // namespace tapeline
