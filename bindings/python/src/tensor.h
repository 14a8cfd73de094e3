// The Python types Tensor and Variable, and dtypes.
#pragma once

#include "bindings/python/src/support.h"

namespace tapeline::python {

struct TensorObject {
  PyObject ob_base;
  tl_tensor* handle;
  PyObject* weak_references;
};

struct VariableObject {
  TensorObject tensor;
  PyObject* name;
};

// Variable is Tensor's only subclass.
extern PyTypeObject* tensor_type;
extern PyTypeObject* variable_type;

inline bool IsVariable(PyObject* object) { return Py_TYPE(object) == variable_type; }
inline bool IsTensor(PyObject* object) {
  return Py_TYPE(object) == tensor_type || IsVariable(object);
}
inline tl_tensor* HandleOf(PyObject* tensor) {
  return reinterpret_cast<TensorObject*>(tensor)->handle;
}

// These two lend a handle, or raise a TypeError.
tl_tensor* RequireTensor(nb::handle object);
tl_variable* RequireVariable(nb::handle object);

// Takes over a handle that is not a variable's.
nb::object NewTensor(tl_tensor* handle);
// A Tensor or a Variable with a reference of its own, or None for null.
nb::object ShareTensor(tl_tensor* handle);
// Takes over each handle, and gives a list with None for null.
nb::list NewTensors(tl_tensor* const* handles, size_t count);
nb::list ShareTensors(tl_tensor* const* handles, size_t count);

// Calls `make` with the address of a handle, and gives the Tensor.
template <typename Make>
nb::object MakeTensor(Make&& make) {
  return NewTensor(Acquire<OwnedTensor>(make).release());
}

// The handles of a list's tensors, with null for None. They live as long as this does.
class Handles : public Buffer<tl_tensor*, 16> {
 public:
  explicit Handles(nb::handle tensors);

 private:
  nb::object owner_;
};

// A variable's current value, or else the tensor itself.
OwnedTensor Snapshot(tl_tensor* tensor);
// The same for host code to read, which a recording cannot follow.
OwnedTensor ReadOnHost(nb::handle tensor);

inline bool IsFloat(tl_dtype dtype) { return dtype >= TL_FLOAT16; }
nb::handle DTypeObject(tl_dtype dtype);
// Takes one of our dtypes, a name, or NumPy's.
tl_dtype ToDType(nb::handle object);

// Slots that other files supply.
void AddOperatorSlots(Buffer<PyType_Slot>& slots);
void AddVariableOperatorSlots(Buffer<PyType_Slot>& slots);
PyObject* Subscript(PyObject* tensor, PyObject* index);
int GetBuffer(PyObject* tensor, Py_buffer* view, int flags);
void ReleaseBuffer(PyObject* tensor, Py_buffer* view);

}  // namespace tapeline::python
