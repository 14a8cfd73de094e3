#include "tapeline/dlpack.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "c_api/handles.h"

// The layouts of DLPack 1.0. Its own header, as distributions ship it, lacks the versioned struct.
struct DLDataType {
  uint8_t code;
  uint8_t bits;
  uint16_t lanes;

  bool operator==(const DLDataType&) const = default;
};

struct DLTensor {
  void* data;
  int32_t device_type;
  int32_t device_id;
  int32_t ndim;
  DLDataType dtype;
  int64_t* shape;
  int64_t* strides;
  uint64_t byte_offset;
};

struct DLManagedTensor {
  DLTensor dl_tensor;
  void* manager_ctx;
  void (*deleter)(DLManagedTensor*);
};

struct DLManagedTensorVersioned {
  uint32_t major;
  uint32_t minor;
  void* manager_ctx;
  void (*deleter)(DLManagedTensorVersioned*);
  uint64_t flags;
  DLTensor dl_tensor;
};

namespace tapeline {
namespace {

constexpr int32_t kCpu = 1;
constexpr uint64_t kReadOnly = 1, kIsCopied = 2;

DLDataType ToDLPack(DType dtype) {
  enum Code : uint8_t { kInt = 0, kUnsigned = 1, kFloat = 2, kBFloat = 4, kBool = 6 };
  const Code code = dtype == DType::kBool       ? kBool
                    : dtype == DType::kBFloat16 ? kBFloat
                    : IsFloat(dtype)            ? kFloat
                    : IsSigned(dtype)           ? kInt
                                                : kUnsigned;
  return {code, static_cast<uint8_t>(8 * SizeOf(dtype)), 1};
}

absl::StatusOr<DType> FromDLPack(DLDataType given) {
  for (int number = 1; IsDType(number); ++number) {
    if (ToDLPack(static_cast<DType>(number)) == given) return static_cast<DType>(number);
  }
  return InvalidArgument("no dtype matches DLPack's type code ", int{given.code}, " with ",
                         int{given.bits}, " bits and ", given.lanes, " lanes");
}

template <typename Managed>
void Delete(void* opaque) {
  auto* managed = static_cast<Managed*>(opaque);
  if (managed && managed->deleter) managed->deleter(managed);
}

// Copies every byte from the lowest element to the highest, so that the strides still apply.
absl::Status WrapAlignedCopy(tl_context* ctx, const DLTensor& source, DType dtype, const char* data,
                             tl_tensor** out) {
  int64_t lowest = 0, highest = 0;
  for (int axis = 0; axis < source.ndim; ++axis) {
    const int64_t reach = (source.shape[axis] - 1) * source.strides[axis];
    (reach < 0 ? lowest : highest) += reach;
  }
  const int64_t width = SizeOf(dtype);
  auto copy =
      std::make_unique<std::vector<char>>(data + lowest * width, data + (highest + 1) * width);
  const char* first = copy->data() - lowest * width;
  const auto destroy = [](void* bytes) { delete static_cast<std::vector<char>*>(bytes); };
  return Import(tl_tensor_wrap(ctx, Index(dtype), source.shape, source.strides, source.ndim, first,
                               destroy, copy.release(), out));
}

template <typename Managed>
tl_status* FromManaged(tl_context* ctx, Managed* managed, tl_tensor** out) {
  std::unique_ptr<Managed, tl_destructor> source(managed, Delete<Managed>);
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(source);
    if constexpr (std::is_same_v<Managed, DLManagedTensorVersioned>) {
      if (source->major != 1) return Unimplemented("DLPack version ", source->major, " is not 1");
    }
    const DLTensor& tensor = source->dl_tensor;
    if (tensor.device_type != kCpu) {
      return Unimplemented("the DLPack tensor is on a device of type ", tensor.device_type,
                           ", not in host memory");
    }
    TL_ASSIGN_OR_RETURN(const DType dtype, FromDLPack(tensor.dtype));
    TL_ASSIGN_OR_RETURN(const Shape shape, ToShape(tensor.shape, tensor.ndim, false));
    const size_t bytes = NumElements(shape.dims) * SizeOf(dtype);
    if (bytes > 0) TL_REQUIRE(tensor.data);
    const char* data = bytes > 0 ? static_cast<char*>(tensor.data) + tensor.byte_offset : nullptr;

    if (bytes > 0 && reinterpret_cast<uintptr_t>(data) % SizeOf(dtype) == 0) {
      return Import(tl_tensor_wrap(ctx, Index(dtype), tensor.shape, tensor.strides, tensor.ndim,
                                   data, Delete<Managed>, source.release(), out));
    }
    if (bytes > 0 && tensor.strides) return WrapAlignedCopy(ctx, tensor, dtype, data, out);
    return Import(tl_tensor_new(ctx, Index(dtype), tensor.shape, tensor.ndim, data, bytes, out));
  });
}

// What a receiver holds: the struct, and all that it points to.
template <typename Managed>
struct Exported {
  Managed managed{};
  TensorRef elements;
  int64_t shape[kMaxRank];
  int64_t strides[kMaxRank];
};

absl::StatusOr<TensorRef> PrivateCopy(const Tensor& tensor) {
  // The format asks for this alignment, and some receivers insist on it.
  constexpr std::align_val_t kAlignment{256};
  const auto destroy = [](void* bytes) { ::operator delete(bytes, kAlignment); };
  const View& view = tensor.view();
  void* bytes = ::operator new(view.bytes(), kAlignment);
  tl_tensor* copy = nullptr;
  TL_RETURN_IF_ERROR(Import(tl_tensor_wrap(nullptr, Index(view.dtype), view.dims, nullptr,
                                           view.rank, bytes, destroy, bytes, &copy)));
  TensorRef owner = TensorRef::Adopt(Unwrap(copy));
  TL_RETURN_IF_ERROR(Import(tl_tensor_read(Wrap(&tensor), bytes, view.bytes())));
  return owner;
}

template <typename Managed>
tl_status* ToManaged(tl_tensor* tensor, bool copy, Managed** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(tensor);
    if (!Unwrap(tensor)->is_dense()) {
      return FailedPrecondition("a symbol or a variable has no elements to export");
    }
    auto exported = std::make_unique<Exported<Managed>>();
    exported->elements = Share(Unwrap(tensor));
    if (copy) {
      TL_ASSIGN_OR_RETURN(exported->elements, PrivateCopy(*Unwrap(tensor)));
    }
    const View& view = exported->elements->view();
    std::copy_n(view.dims, view.rank, exported->shape);
    std::copy_n(view.strides, view.rank, exported->strides);
    if (view.contiguous) RowMajorStrides(view.shape(), exported->strides);

    Managed& managed = exported->managed;
    managed.dl_tensor = {
        view.data, kCpu, 0, view.rank, ToDLPack(view.dtype), exported->shape, exported->strides, 0};
    if constexpr (std::is_same_v<Managed, DLManagedTensorVersioned>) {
      managed.major = 1;
      managed.flags = copy ? kIsCopied : kReadOnly;
    }
    managed.deleter = [](Managed* self) {
      delete static_cast<Exported<Managed>*>(self->manager_ctx);
    };
    managed.manager_ctx = exported.release();
    *out = &managed;
    return absl::OkStatus();
  });
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_tensor_from_dlpack(tl_context* ctx, DLManagedTensorVersioned* source,
                                 tl_tensor** out) {
  return FromManaged(ctx, source, out);
}

tl_status* tl_tensor_from_dlpack_legacy(tl_context* ctx, DLManagedTensor* source, tl_tensor** out) {
  return FromManaged(ctx, source, out);
}

tl_status* tl_tensor_to_dlpack(tl_tensor* tensor, bool copy, DLManagedTensorVersioned** out) {
  return ToManaged(tensor, copy, out);
}

tl_status* tl_tensor_to_dlpack_legacy(tl_tensor* tensor, DLManagedTensor** out) {
  return ToManaged(tensor, true, out);
}

void tl_dlpack_release(DLManagedTensorVersioned* managed) {
  Delete<DLManagedTensorVersioned>(managed);
}

void tl_dlpack_legacy_release(DLManagedTensor* managed) { Delete<DLManagedTensor>(managed); }
