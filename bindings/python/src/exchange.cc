// Elements in and out: the buffer protocol and DLPack.
#include <nanobind/stl/vector.h>

#include <vector>

#include "bindings/python/src/scope.h"
#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

constexpr Py_ssize_t kLongCopyBytes = 1 << 16;

// The struct module's code for each dtype. bfloat16 has none.
const char* Format(tl_dtype dtype) {
  constexpr const char* kFormats[] = {nullptr, "?", "b", "h", "i",     "l", "B",
                                      "H",     "I", "L", "e", nullptr, "f", "d"};
  static_assert(sizeof(long) == sizeof(int64_t));
  return kFormats[dtype];
}

// What an exported buffer points to.
struct Lent {
  OwnedTensor elements;
  Py_ssize_t shape[TL_MAX_RANK];
  Py_ssize_t strides[TL_MAX_RANK];
};

void Refuse(const char* why) {
  PyErr_SetString(PyExc_BufferError, why);
  throw nb::python_error();
}

bool FitsRequest(const Py_buffer& view, int flags) {
  const auto asks = [&](int request) { return (flags & request) == request; };
  if (asks(PyBUF_ANY_CONTIGUOUS)) return PyBuffer_IsContiguous(&view, 'A');
  if (asks(PyBUF_F_CONTIGUOUS)) return PyBuffer_IsContiguous(&view, 'F');
  return (asks(PyBUF_STRIDES) && !asks(PyBUF_C_CONTIGUOUS)) || PyBuffer_IsContiguous(&view, 'C');
}

// A constant of dtype `wanted`, whatever the current context, from elements of dtype `given`.
nb::object FromBytes(nb::handle source, nb::handle given, const std::vector<int64_t>& dims,
                     nb::handle wanted) {
  const tl_dtype from = ToDType(given), to = ToDType(wanted);
  Py_buffer bytes;
  if (PyObject_GetBuffer(source.ptr(), &bytes, PyBUF_SIMPLE) < 0) throw nb::python_error();
  const std::unique_ptr<Py_buffer, Releaser<PyBuffer_Release>> release(&bytes);
  tl_tensor* tensor = nullptr;
  CheckUnlocked(
      [&] {
        tl_status* status = tl_tensor_new(eager_context, from, dims.data(), dims.size(), bytes.buf,
                                          bytes.len, &tensor);
        if (status || from == to) return status;
        const OwnedTensor copy(tensor);
        return tl_cast(eager_context, copy.get(), to, &tensor);
      },
      bytes.len >= kLongCopyBytes);
  return NewTensor(tensor);
}

nb::object ToBytes(nb::handle tensor) {
  const OwnedTensor value = ReadOnHost(tensor);
  const int64_t count = tl_tensor_is_concrete(value.get()) ? tl_tensor_size(value.get()) : 0;
  const Py_ssize_t size = count * tl_dtype_size(tl_tensor_dtype(value.get()));
  nb::object bytes = Steal(PyByteArray_FromStringAndSize(nullptr, size));
  char* const data = PyByteArray_AS_STRING(bytes.ptr());
  CheckUnlocked([&] { return tl_tensor_read(value.get(), data, size); }, size >= kLongCopyBytes);
  return bytes;
}

nb::object Item(nb::handle tensor) {
  const OwnedTensor value = ReadOnHost(tensor);
  double number = 0;
  Check(tl_tensor_item(value.get(), &number));
  const auto exact = [&]<typename T>(T integer) {
    Check(tl_tensor_read(value.get(), &integer, sizeof(T)));
    return nb::int_(integer);
  };
  const tl_dtype dtype = tl_tensor_dtype(value.get());
  if (dtype == TL_BOOL) return nb::bool_(number != 0);
  if (dtype == TL_INT64) return exact(int64_t{});
  if (dtype == TL_UINT64) return exact(uint64_t{});
  if (IsFloat(dtype)) return nb::float_(number);
  return nb::int_(static_cast<int64_t>(number));
}

// The two kinds of capsule. A receiver renames one, to say that the deleter is now its affair.
struct Versioned {
  using Managed = DLManagedTensorVersioned;
  static constexpr const char* kName = "dltensor_versioned";
  static constexpr const char* kUsedName = "used_dltensor_versioned";
  static constexpr auto kImport = tl_tensor_from_dlpack;
  static constexpr auto kRelease = tl_dlpack_release;
};

struct Legacy {
  using Managed = DLManagedTensor;
  static constexpr const char* kName = "dltensor";
  static constexpr const char* kUsedName = "used_dltensor";
  static constexpr auto kImport = tl_tensor_from_dlpack_legacy;
  static constexpr auto kRelease = tl_dlpack_legacy_release;
};

template <typename Kind>
typename Kind::Managed* Contents(PyObject* capsule) {
  if (!PyCapsule_IsValid(capsule, Kind::kName)) return nullptr;
  return static_cast<typename Kind::Managed*>(PyCapsule_GetPointer(capsule, Kind::kName));
}

template <typename Kind, typename Export>
nb::object NewCapsule(Export&& do_export) {
  typename Kind::Managed* managed = nullptr;
  CheckUnlocked([&] { return do_export(&managed); });
  PyObject* const capsule = PyCapsule_New(
      managed, Kind::kName, [](PyObject* self) { Kind::kRelease(Contents<Kind>(self)); });
  if (!capsule) Kind::kRelease(managed);
  return Steal(capsule);
}

nb::object ToDLPack(nb::handle tensor, bool versioned, bool copy) {
  const OwnedTensor value = ReadOnHost(tensor);
  if (!versioned) {
    return NewCapsule<Legacy>(
        [&](auto out) { return tl_tensor_to_dlpack_legacy(value.get(), out); });
  }
  return NewCapsule<Versioned>(
      [&](auto out) { return tl_tensor_to_dlpack(value.get(), copy, out); });
}

template <typename Kind>
nb::object Consume(PyObject* capsule) {
  auto* managed = Contents<Kind>(capsule);
  if (!managed) return {};
  PyCapsule_SetName(capsule, Kind::kUsedName);
  return MakeTensor([&](auto out) { return Kind::kImport(eager_context, managed, out); });
}

nb::object FromDLPack(nb::handle capsule) {
  if (nb::object tensor = Consume<Versioned>(capsule.ptr())) return tensor;
  if (nb::object tensor = Consume<Legacy>(capsule.ptr())) return tensor;
  RaiseExpected("a DLPack capsule that has not been used", capsule.ptr());
}

bool HasNegativeStrides(nb::handle tensor) {
  const void* data = nullptr;
  const int64_t* strides = nullptr;
  Check(tl_tensor_data(RequireTensor(tensor), &data, &strides));
  return std::any_of(strides, strides + tl_tensor_rank(HandleOf(tensor.ptr())),
                     [](int64_t stride) { return stride < 0; });
}

}  // namespace

int GetBuffer(PyObject* tensor, Py_buffer* view, int flags) {
  *view = {};
  return Slot([&] {
    const tl_dtype dtype = tl_tensor_dtype(HandleOf(tensor));
    if (flags & PyBUF_WRITABLE) Refuse("a tensor is read-only");
    if (!Format(dtype)) Refuse("the buffer protocol has no bfloat16");
    auto lent = std::make_unique<Lent>();
    lent->elements = ReadOnHost(tensor);
    const tl_tensor* elements = lent->elements.get();
    const void* data = nullptr;
    const int64_t* strides = nullptr;
    Check(tl_tensor_data(elements, &data, &strides));

    view->buf = const_cast<void*>(data);
    view->itemsize = tl_dtype_size(dtype);
    view->len = tl_tensor_size(elements) * view->itemsize;
    view->readonly = 1;
    view->ndim = tl_tensor_rank(elements);
    view->format = flags & PyBUF_FORMAT ? const_cast<char*>(Format(dtype)) : nullptr;
    for (int axis = 0; axis < view->ndim; ++axis) {
      lent->shape[axis] = tl_tensor_dims(elements)[axis];
      lent->strides[axis] = strides[axis] * view->itemsize;
    }
    view->shape = lent->shape;
    view->strides = lent->strides;
    if (!FitsRequest(*view, flags)) Refuse("the tensor's elements are not contiguous");
    view->obj = Py_NewRef(tensor);
    view->internal = lent.release();
  });
}

void ReleaseBuffer(PyObject*, Py_buffer* view) { delete static_cast<Lent*>(view->internal); }

void BindExchange(nb::module_& module) {
  module.def("from_bytes", FromBytes);
  module.def("to_bytes", ToBytes);
  module.def("item", Item);
  module.def("to_dlpack", ToDLPack);
  module.def("from_dlpack", FromDLPack);
  module.def("has_negative_strides", HasNegativeStrides);
  module.def("is_symbolic", [](nb::handle tensor) {
    return !tl_tensor_is_concrete(Snapshot(RequireTensor(tensor)).get());
  });
}

}  // namespace tapeline::python
