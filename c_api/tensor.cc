#include "tapeline/tensor.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "c_api/handles.h"
#include "eager/dense.h"
#include "eager/eager_context.h"

namespace tapeline {
namespace {

std::atomic<tl_dtype> default_float{TL_FLOAT32};

const Context& ContextOrDefault(tl_context* ctx) {
  return ctx ? *Unwrap(ctx) : EagerContext::Default();
}

absl::StatusOr<const View*> ElementsOf(const tl_tensor* tensor) {
  TL_REQUIRE(tensor);
  const Tensor& handle = *Unwrap(tensor);
  if (handle.is_dense()) return &handle.view();
  if (handle.is_variable()) return FailedPrecondition("this is a variable; read it first");
  return FailedPrecondition("the symbol of type ", ToString(handle),
                            " belongs to a trace, and has no data");
}

absl::Status CheckSize(const TensorType& type, size_t given) {
  const size_t bytes = NumElements(type.shape.dims) * SizeOf(type.dtype);
  if (bytes == given) return absl::OkStatus();
  return InvalidArgument(ToString(type), " has ", bytes, " bytes, but the size is given as ",
                         given);
}

absl::StatusOr<TensorType> ToType(tl_dtype dtype, const int64_t* dims, int32_t rank) {
  TL_ASSIGN_OR_RETURN(const DType checked, ToDType(dtype));
  TL_ASSIGN_OR_RETURN(Shape shape, ToShape(dims, rank, /*allow_unknown=*/false));
  return TensorType{checked, std::move(shape)};
}

// Kernels add up strides without checking them.
absl::Status CheckStrides(DimSpan dims, const int64_t* strides) {
  constexpr int64_t kMaxSpan = int64_t{1} << 55;
  for (size_t i = 0; strides && i < dims.size(); ++i) {
    int64_t span = 0;
    if (__builtin_mul_overflow(dims[i], strides[i], &span) || span > kMaxSpan || span < -kMaxSpan) {
      return InvalidArgument("strides ", ToString(DimSpan(strides, dims.size())), " overflow");
    }
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

const char* tl_dtype_name(tl_dtype dtype) {
  return IsDType(dtype) ? Name(static_cast<DType>(dtype)) : nullptr;
}

size_t tl_dtype_size(tl_dtype dtype) {
  return IsDType(dtype) ? SizeOf(static_cast<DType>(dtype)) : 0;
}

tl_status* tl_dtype_promote(tl_dtype a, tl_dtype b, tl_dtype* out) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(out);
    TL_ASSIGN_OR_RETURN(const DType first, ToDType(a));
    TL_ASSIGN_OR_RETURN(const DType second, ToDType(b));
    TL_ASSIGN_OR_RETURN(const DType promoted, Promote(first, second));
    *out = Index(promoted);
    return absl::OkStatus();
  });
}

tl_status* tl_dtype_for_scalar(tl_dtype scalar, tl_dtype other, tl_dtype* out) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(out);
    if (scalar != TL_BOOL && scalar != TL_INT64 && scalar != TL_FLOAT64) {
      return InvalidArgument("a host scalar is TL_BOOL, TL_INT64 or TL_FLOAT64, not ", scalar);
    }
    if (other != 0) TL_RETURN_IF_ERROR(ToDType(other).status());
    // Dtypes are numbered by kind: bool, then integers, then floats.
    const tl_dtype first_of_kind = scalar == TL_FLOAT64 ? TL_FLOAT16
                                   : scalar == TL_INT64 ? TL_INT8
                                                        : TL_BOOL;
    *out = other >= first_of_kind ? other : scalar == TL_FLOAT64 ? tl_default_float() : scalar;
    return absl::OkStatus();
  });
}

tl_dtype tl_default_float(void) { return default_float.load(std::memory_order_relaxed); }

tl_status* tl_set_default_float(tl_dtype dtype) {
  return Guard([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const DType checked, ToDType(dtype));
    if (!IsFloat(checked)) return InvalidArgument(Name(checked), " is not a floating-point dtype");
    default_float = dtype;
    return absl::OkStatus();
  });
}

tl_status* tl_tensor_new(tl_context* ctx, tl_dtype dtype, const int64_t* dims, int32_t rank,
                         const void* data, size_t size, tl_tensor** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const TensorType type, ToType(dtype, dims, rank));
    TL_RETURN_IF_ERROR(CheckSize(type, size));
    TL_REQUIRE_ARRAY(data, size);
    const Context& context = ContextOrDefault(ctx);
    const EagerContext* eager = EagerContext::Under(context);
    TL_ASSIGN_OR_RETURN(TensorRef tensor,
                        Dense::New(type.dtype, type.shape.dims, eager ? eager->budget() : nullptr));
    const auto* bytes = static_cast<const uint8_t*>(data);
    if (type.dtype == DType::kBool) {
      std::copy_n(bytes, size, tensor->view().as<bool>());  // any byte but 0 is true
    } else {
      std::copy_n(bytes, size, tensor->view().as<uint8_t>());
    }
    *out = Deliver(context, std::move(tensor));
    return absl::OkStatus();
  });
}

tl_status* tl_tensor_wrap(tl_context* ctx, tl_dtype dtype, const int64_t* dims,
                          const int64_t* strides, int32_t rank, const void* data,
                          tl_destructor destructor, void* user_data, tl_tensor** out) {
  UserData owned(user_data, destructor);
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const TensorType type, ToType(dtype, dims, rank));
    const bool is_empty = NumElements(type.shape.dims) == 0;
    if (!is_empty) TL_REQUIRE(data);
    if (!is_empty && reinterpret_cast<uintptr_t>(data) % SizeOf(type.dtype) != 0) {
      return InvalidArgument("the data is not aligned for ", Name(type.dtype));
    }
    TL_RETURN_IF_ERROR(CheckStrides(type.shape.dims, strides));
    const auto owner = MakeRef<SharedUserData>(std::move(owned));
    TL_ASSIGN_OR_RETURN(TensorRef tensor,
                        Dense::Over(*owner, is_empty ? owner.get() : const_cast<void*>(data),
                                    type.dtype, type.shape.dims, strides));
    *out = Deliver(ContextOrDefault(ctx), std::move(tensor));
    return absl::OkStatus();
  });
}

tl_tensor* tl_tensor_retain(tl_tensor* tensor) { return RetainHandle(tensor); }
void tl_tensor_release(tl_tensor* tensor) { ReleaseHandle(tensor); }

tl_dtype tl_tensor_dtype(const tl_tensor* tensor) {
  return tensor ? Index(Unwrap(tensor)->dtype()) : 0;
}
int32_t tl_tensor_rank(const tl_tensor* tensor) { return tensor ? Unwrap(tensor)->rank() : 0; }
int64_t tl_tensor_size(const tl_tensor* tensor) { return tensor ? Unwrap(tensor)->size() : 0; }
uint64_t tl_tensor_id(const tl_tensor* tensor) { return tensor ? Unwrap(tensor)->id() : 0; }
bool tl_tensor_is_concrete(const tl_tensor* tensor) { return tensor && Unwrap(tensor)->is_dense(); }

const int64_t* tl_tensor_dims(const tl_tensor* tensor) {
  return tensor ? Unwrap(tensor)->view().dims : nullptr;
}

tl_status* tl_tensor_read(const tl_tensor* tensor, void* data, size_t size) {
  return Guard([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const View* view, ElementsOf(tensor));
    TL_RETURN_IF_ERROR(CheckSize(Unwrap(tensor)->type(), size));
    TL_REQUIRE_ARRAY(data, size);
    return CopyElements(*view, data);
  });
}

tl_status* tl_tensor_item(const tl_tensor* tensor, double* out) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(out);
    TL_ASSIGN_OR_RETURN(const View* view, ElementsOf(tensor));
    if (view->size != 1) {
      return InvalidArgument(ToString(*Unwrap(tensor)), " has ", view->size, " elements, not one");
    }
    *out = LoadAsDouble(view->dtype, view->data);
    return absl::OkStatus();
  });
}

tl_status* tl_tensor_data(const tl_tensor* tensor, const void** data, const int64_t** strides) {
  return Guard(data, [&]() -> absl::Status {
    TL_REQUIRE(strides);
    TL_ASSIGN_OR_RETURN(const View* view, ElementsOf(tensor));
    *data = view->data;
    *strides = view->strides;
    return absl::OkStatus();
  });
}
