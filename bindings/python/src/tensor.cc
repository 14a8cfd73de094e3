#include "bindings/python/src/tensor.h"

#include <structmember.h>

#include <array>
#include <cstddef>

#include "bindings/python/src/scope.h"

namespace tapeline::python {

PyTypeObject* tensor_type = nullptr;
PyTypeObject* variable_type = nullptr;

namespace {

std::array<PyObject*, TL_FLOAT64 + 1> dtype_objects;

// Most tensors are short-lived results, whose objects are worth keeping for the next.
std::array<TensorObject*, 64> spare_objects;
size_t num_spare_objects = 0;

void Deallocate(PyObject* self) {
  auto* object = reinterpret_cast<TensorObject*>(self);
  PyTypeObject* const type = Py_TYPE(self);
  if (object->weak_references) PyObject_ClearWeakRefs(self);
  tl_tensor_release(object->handle);
  if (type == variable_type) Py_XDECREF(reinterpret_cast<VariableObject*>(self)->name);
  if (type == tensor_type && num_spare_objects < spare_objects.size()) {
    spare_objects[num_spare_objects++] = object;
  } else {
    PyObject_Free(self);
  }
  Py_DECREF(type);
}

nb::object NewVariableObject(OwnedTensor handle, nb::object name) {
  nb::object self = Steal(variable_type->tp_alloc(variable_type, 0));
  auto* object = reinterpret_cast<VariableObject*>(self.ptr());
  object->tensor.handle = handle.release();
  object->name = name.release().ptr();
  return self;
}

PyObject* NewVariable(PyTypeObject*, PyObject* args, PyObject* kwargs) {
  static const char* keywords[] = {"initial", "dtype", "name", nullptr};
  PyObject *initial = nullptr, *dtype = Py_None, *name = nullptr;
  if (!PyArg_ParseTupleAndKeywords(args, kwargs, "O|$OU:Variable", const_cast<char**>(keywords),
                                   &initial, &dtype, &name)) {
    return nullptr;
  }
  return Slot([&] {
    const nb::object value = Imported("_conversion", "asarray")(
        nb::handle(initial), nb::arg("dtype") = nb::handle(dtype));
    const auto variable = Acquire<OwnedVariable>(
        [&](auto out) { return tl_variable_new(CurrentContext(), RequireTensor(value), out); });
    return NewVariableObject(OwnedTensor(tl_tensor_retain(tl_variable_handle(variable.get()))),
                             name ? Steal(PyUnicode_FromObject(name)) : nb::str(""));
  });
}

// None stands for what a symbol does not know.
nb::object Known(int64_t number) { return number < 0 ? nb::object(nb::none()) : nb::int_(number); }

nb::object Shape(PyObject* self) {
  const int32_t rank = tl_tensor_rank(HandleOf(self));
  if (rank < 0) return nb::none();
  const int64_t* dims = tl_tensor_dims(HandleOf(self));
  nb::object shape = Steal(PyTuple_New(rank));
  for (int32_t i = 0; i < rank; ++i)
    PyTuple_SET_ITEM(shape.ptr(), i, Known(dims[i]).release().ptr());
  return shape;
}

nb::object Rank(PyObject* self) { return Known(tl_tensor_rank(HandleOf(self))); }
nb::object Size(PyObject* self) { return Known(tl_tensor_size(HandleOf(self))); }
nb::object DType(PyObject* self) {
  return nb::borrow(DTypeObject(tl_tensor_dtype(HandleOf(self))));
}

nb::object Transposed(PyObject* self) {
  const int32_t rank = tl_tensor_rank(HandleOf(self));
  if (rank < 0) Raise("InvalidTypeError", "T needs a tensor whose rank is known");
  Buffer<int64_t, 16> order;
  for (int32_t axis = rank; axis-- > 0;) order.push_back(axis);
  tl_tensor* result = nullptr;
  Check(tl_transpose(CurrentContext(), HandleOf(self), order.data(), order.size(), &result));
  return NewTensor(result);
}

nb::object TensorName(PyObject* self) {
  return IsVariable(self) ? nb::borrow(reinterpret_cast<VariableObject*>(self)->name) : nb::str("");
}

template <nb::object (*kGet)(PyObject*)>
PyGetSetDef Property(const char* name, const char* doc) {
  const getter get = [](PyObject* self, void*) { return Slot([&] { return kGet(self); }); };
  return {name, get, nullptr, doc, nullptr};
}

Py_ssize_t Length(PyObject* self) {
  const tl_tensor* tensor = HandleOf(self);
  if (tl_tensor_rank(tensor) > 0 && tl_tensor_dims(tensor)[0] >= 0)
    return tl_tensor_dims(tensor)[0];
  return Slot([] { Raise("InvalidTypeError", "a scalar or an unknown dimension has no length"); });
}

int Truth(PyObject* self) {
  bool truth = false;
  const int failed = Slot([&] {
    const Recording* recording = CurrentRecording();
    const OwnedTensor value = Snapshot(HandleOf(self));
    // The body of a loop has a tracer of its own, but may branch on the enclosing call's values.
    Check(
        tl_trace_branch(recording ? recording->context.get() : eager_context, value.get(), &truth));
  });
  return failed ? failed : truth;
}

void AddTypes(nb::module_& module) {
  static PyGetSetDef properties[] = {
      Property<Shape>("shape", "The dimensions. In a symbolic trace, None is an unknown one."),
      Property<Rank>("ndim", "The number of dimensions."),
      Property<Size>("size", "The number of elements."),
      Property<DType>("dtype", "The type of the elements."),
      Property<Transposed>("T", "The tensor with its axes in reverse order."),
      Property<TensorName>("name", "The name that a variable was given, or ''."),
      {}};
  static PyMemberDef members[] = {{"__weaklistoffset__", T_PYSSIZET,
                                   offsetof(TensorObject, weak_references), READONLY, nullptr},
                                  {}};
  static char tensor_doc[] = "An immutable array. Make one with asarray.";
  static char variable_doc[] =
      "Variable(initial, *, dtype=None, name='')\n--\n\n"
      "A tensor that can be assigned to. It keeps its dtype and shape, and each update is atomic.";

  Buffer<PyType_Slot> slots;
  AddOperatorSlots(slots);
  for (const PyType_Slot& slot :
       {TypeSlot(Py_tp_doc, tensor_doc), TypeSlot(Py_tp_dealloc, Deallocate),
        TypeSlot(Py_tp_getset, properties), TypeSlot(Py_tp_members, members),
        TypeSlot(Py_tp_hash, PyBaseObject_Type.tp_hash), TypeSlot(Py_nb_bool, Truth),
        TypeSlot(Py_mp_length, Length), TypeSlot(Py_mp_subscript, Subscript),
        TypeSlot(Py_bf_getbuffer, GetBuffer), TypeSlot(Py_bf_releasebuffer, ReleaseBuffer),
        PyType_Slot{}}) {
    slots.push_back(slot);
  }
  tensor_type =
      AddType(module, {"tapeline.Tensor", sizeof(TensorObject), 0,
                       Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots.data()});

  Buffer<PyType_Slot> variable_slots;
  AddVariableOperatorSlots(variable_slots);
  for (const PyType_Slot& slot :
       {TypeSlot(Py_tp_doc, variable_doc), TypeSlot(Py_tp_new, NewVariable),
        TypeSlot(Py_tp_dealloc, Deallocate), PyType_Slot{}}) {
    variable_slots.push_back(slot);
  }
  variable_type =
      AddType(module, {"tapeline.Variable", sizeof(VariableObject), 0, 0, variable_slots.data()},
              tensor_type);
  tensor_type->tp_flags &= ~Py_TPFLAGS_BASETYPE;
}

}  // namespace

tl_tensor* RequireTensor(nb::handle object) {
  if (!IsTensor(object.ptr())) RaiseExpected("a tensor", object.ptr());
  return HandleOf(object.ptr());
}

tl_variable* RequireVariable(nb::handle object) {
  if (!IsVariable(object.ptr())) RaiseExpected("a Variable", object.ptr());
  return tl_tensor_variable(HandleOf(object.ptr()));
}

nb::object NewTensor(tl_tensor* handle) {
  auto* object = num_spare_objects > 0
                     ? spare_objects[--num_spare_objects]
                     : static_cast<TensorObject*>(PyObject_Malloc(sizeof(TensorObject)));
  if (!object) [[unlikely]] {
    tl_tensor_release(handle);
    throw std::bad_alloc();
  }
  object->handle = handle;
  object->weak_references = nullptr;
  return nb::steal(PyObject_Init(&object->ob_base, tensor_type));
}

nb::object ShareTensor(tl_tensor* handle) {
  if (!handle) return nb::none();
  OwnedTensor shared(tl_tensor_retain(handle));
  return tl_tensor_variable(handle) ? NewVariableObject(std::move(shared), nb::str(""))
                                    : NewTensor(shared.release());
}

nb::list NewTensors(tl_tensor* const* handles, size_t count) {
  size_t taken = 0;
  try {
    nb::list tensors;
    while (taken < count) {
      tl_tensor* handle = handles[taken++];
      tensors.append(handle ? NewTensor(handle) : nb::none());
    }
    return tensors;
  } catch (...) {
    std::for_each(handles + taken, handles + count, tl_tensor_release);
    throw;
  }
}

nb::list ShareTensors(tl_tensor* const* handles, size_t count) {
  nb::list tensors;
  for (size_t i = 0; i < count; ++i) tensors.append(ShareTensor(handles[i]));
  return tensors;
}

Handles::Handles(nb::handle tensors) : owner_(Steal(PySequence_Tuple(tensors.ptr()))) {
  for (const nb::handle tensor : nb::borrow<nb::tuple>(owner_)) {
    push_back(tensor.is_none() ? nullptr : RequireTensor(tensor));
  }
}

OwnedTensor Snapshot(tl_tensor* tensor) {
  tl_variable* variable = tl_tensor_variable(tensor);
  if (!variable) return OwnedTensor(tl_tensor_retain(tensor));
  return Acquire<OwnedTensor>(
      [&](auto out) { return tl_read_variable(CurrentContext(), variable, out); });
}

OwnedTensor ReadOnHost(nb::handle tensor) {
  BreakHere("it reads a tensor's elements. Return the tensor instead, or use tapeline.print.");
  return Snapshot(RequireTensor(tensor));
}

nb::handle DTypeObject(tl_dtype dtype) { return dtype_objects[dtype]; }

tl_dtype ToDType(nb::handle object) {
  const auto found = std::ranges::find(dtype_objects, object.ptr());
  if (found != dtype_objects.end()) return found - dtype_objects.begin();
  for (tl_dtype dtype = TL_BOOL; PyUnicode_Check(object.ptr()) && dtype <= TL_FLOAT64; ++dtype) {
    if (PyUnicode_CompareWithASCIIString(object.ptr(), tl_dtype_name(dtype)) == 0) return dtype;
  }
  return ToDType(Imported("_conversion", "as_dtype")(object));
}

void BindTensor(nb::module_& module) {
  for (tl_dtype dtype = TL_BOOL; dtype <= TL_FLOAT64; ++dtype) {
    dtype_objects[dtype] =
        nb::object(Imported("_dtypes", "BY_NAME")[tl_dtype_name(dtype)]).release().ptr();
  }
  AddTypes(module);
  module.def("promote", [](nb::handle a, nb::handle b) {
    tl_dtype promoted = 0;
    Check(tl_dtype_promote(ToDType(a), ToDType(b), &promoted));
    return DTypeObject(promoted);
  });
  module.def("default_float", [] { return DTypeObject(tl_default_float()); });
  module.def("set_default_float",
             [](nb::handle dtype) { Check(tl_set_default_float(ToDType(dtype))); });
}

}  // namespace tapeline::python
