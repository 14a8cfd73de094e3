#include "bindings/python/src/support.h"

#include <cstring>
#include <new>

namespace tapeline::python {
namespace {

// The message of a status that stands for an exception, which waits in the thread's state.
constexpr char kCallbackRaised[] = "a Python callback raised an exception";
constexpr char kPendingKey[] = "tapeline.pending_exception";

nb::str Decode(const char* text, size_t size) {
  return nb::borrow<nb::str>(Steal(PyUnicode_DecodeUTF8(text, size, "backslashreplace")));
}

[[noreturn]] void RaiseInstance(nb::handle exception) {
  PyErr_Restore(Py_NewRef(Py_TYPE(exception.ptr())), Py_NewRef(exception.ptr()),
                PyException_GetTraceback(exception.ptr()));
  throw nb::python_error();
}

}  // namespace

void RaiseStatus(tl_status* status) {
  const std::unique_ptr<tl_status, Releaser<tl_status_release>> owner(status);
  const char* message = tl_status_message(status);
  if (tl_status_code(status) == TL_CANCELLED && PyErr_CheckSignals() < 0) throw nb::python_error();
  PyObject* const state = PyThreadState_GetDict();
  if (const nb::object pending = nb::borrow(PyDict_GetItemString(state, kPendingKey))) {
    PyDict_DelItemString(state, kPendingKey);
    if (std::strstr(message, kCallbackRaised)) RaiseInstance(pending);
  }
  RaiseInstance(Imported("_errors", "from_status")(tl_status_code(status),
                                                   Decode(message, std::strlen(message))));
}

void Raise(const char* error_class, const std::string& message) {
  RaiseInstance(Imported("_errors", error_class)(Decode(message.data(), message.size())));
}

void RaiseExpected(const std::string& expected, PyObject* given) {
  Raise("InvalidTypeError", "expected " + expected + ", not " + Py_TYPE(given)->tp_name);
}

nb::str TakeText(tl_text* text) {
  const std::unique_ptr<tl_text, Releaser<tl_text_release>> owner(text);
  return Decode(tl_text_data(text), tl_text_size(text));
}

void RestoreError() noexcept {
  try {
    throw;
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_TypeError, error.what());  // one of nanobind's conversions failed
  }
}

tl_status* StatusFromError() noexcept {
  const nb::python_error error;
  if (PyDict_SetItemString(PyThreadState_GetDict(), kPendingKey, error.value().ptr()) < 0) {
    PyErr_Clear();
  }
  return tl_status_new(error.matches(PyExc_Exception) ? TL_UNKNOWN : TL_CANCELLED, kCallbackRaised);
}

void ReleaseObject(void* object) noexcept {
  if (!Py_IsInitialized()) return;
  const PyGILState_STATE state = PyGILState_Ensure();
  Py_DECREF(static_cast<PyObject*>(object));
  PyGILState_Release(state);
}

nb::object Imported(const char* module, const char* name) {
  // PyImport_GetModule runs no Python code, which a recording would take for the user's.
  const nb::str full_name(("tapeline." + std::string(module)).c_str());
  PyObject* const loaded = PyImport_GetModule(full_name.ptr());
  return Steal(loaded ? loaded : PyImport_Import(full_name.ptr())).attr(name);
}

PyTypeObject* AddType(nb::module_& module, PyType_Spec spec, PyTypeObject* base) {
  nb::object type = Steal(PyType_FromSpecWithBases(&spec, reinterpret_cast<PyObject*>(base)));
  module.attr(std::strrchr(spec.name, '.') + 1) = type;
  return reinterpret_cast<PyTypeObject*>(type.release().ptr());
}

PyObject* BindAsMethod(PyObject* callable, PyObject* instance, PyObject*) {
  return instance && instance != Py_None ? PyMethod_New(callable, instance) : Py_NewRef(callable);
}

nb::object NewCallable(PyTypeObject* type) {
  // A class statement does not inherit these flags.
  if (type->tp_call == PyVectorcall_Call) type->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
  if (type->tp_descr_get == BindAsMethod) type->tp_flags |= Py_TPFLAGS_METHOD_DESCRIPTOR;
  return Steal(type->tp_alloc(type, 0));
}

}  // namespace tapeline::python
