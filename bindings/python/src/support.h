// What every file of the extension needs: owned handles, errors, and the global interpreter lock.
//
// Hot paths are raw CPython slots, and the rest is bound with nanobind. Both report failure by
// throwing nb::python_error.
#pragma once

#include <nanobind/nanobind.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "tapeline/tapeline.h"

namespace tapeline::python {

namespace nb = nanobind;

template <auto kRelease>
struct Releaser {
  template <typename T>
  void operator()(T* handle) const {
    kRelease(handle);
  }
};

using OwnedTensor = std::unique_ptr<tl_tensor, Releaser<tl_tensor_release>>;
using OwnedVariable = std::unique_ptr<tl_variable, Releaser<tl_variable_release>>;
using OwnedContext = std::unique_ptr<tl_context, Releaser<tl_context_release>>;
using OwnedFunction = std::unique_ptr<tl_function, Releaser<tl_function_release>>;
using OwnedOp = std::unique_ptr<tl_op, Releaser<tl_op_release>>;

// Raises the tapeline.Error for a status, or the exception that a callback turned into it.
[[noreturn]] void RaiseStatus(tl_status* status);
// Raises a tapeline.Error of the class with that name in tapeline._errors.
[[noreturn]] void Raise(const char* error_class, const std::string& message);
// Raises a TypeError of ours that says what was expected, and what was given.
[[noreturn]] void RaiseExpected(const std::string& expected, PyObject* given);

inline void Check(tl_status* status) {
  if (status) [[unlikely]] {
    RaiseStatus(status);
  }
}

// Takes over the new reference that a CPython call gave, or raises its error.
inline nb::object Steal(PyObject* result) {
  if (!result) [[unlikely]] {
    throw nb::python_error();
  }
  return nb::steal(result);
}

// Calls `make` with the address of a handle, and owns the result.
template <typename Owned, typename Make>
Owned Acquire(Make&& make) {
  typename Owned::pointer handle = nullptr;
  Check(make(&handle));
  return Owned(handle);
}

// Takes over a text.
nb::str TakeText(tl_text* text);

// Makes the C++ exception that is being handled into Python's current error.
void RestoreError() noexcept;

// Runs the body of a raw slot, which gives an nb::object or nothing.
template <typename Body>
auto Slot(Body&& body) noexcept {
  constexpr bool kGivesObject = !std::is_void_v<decltype(body())>;
  try {
    if constexpr (kGivesObject) {
      return body().release().ptr();
    } else {
      body();
      return 0;
    }
  } catch (...) {
    RestoreError();
    if constexpr (kGivesObject) {
      return static_cast<PyObject*>(nullptr);
    } else {
      return -1;
    }
  }
}

// Makes Python's current error into a status, from which RaiseStatus gets it back.
tl_status* StatusFromError() noexcept;

// Runs the body of a callback from the library.
template <typename Body>
tl_status* Callback(Body&& body) noexcept {
  const PyGILState_STATE state = PyGILState_Ensure();
  tl_status* status = Slot(body) == 0 ? nullptr : StatusFromError();
  PyGILState_Release(state);
  return status;
}

// A tl_destructor for user data that is a reference to a Python object.
void ReleaseObject(void* object) noexcept;

// Runs `call`, which gives a status, without the GIL if `is_long`.
template <typename Call>
void CheckUnlocked(Call&& call, bool is_long = true) {
  PyThreadState* const state = is_long ? PyEval_SaveThread() : nullptr;
  tl_status* const status = call();
  if (state) PyEval_RestoreThread(state);
  Check(status);
}

inline const char* OrNull(const std::optional<std::string>& text) {
  return text ? text->c_str() : nullptr;
}

// An attribute of one of the package's private modules.
nb::object Imported(const char* module, const char* name);

// Adds a type with raw slots to the module. The result lives as long as the process.
PyTypeObject* AddType(nb::module_& module, PyType_Spec spec, PyTypeObject* base = nullptr);

template <typename Pointer>
PyType_Slot TypeSlot(int slot, Pointer* pointer) {
  return {slot, reinterpret_cast<void*>(pointer)};
}

// The slots of a callable type whose instances bind as methods, and whose subclasses in Python keep
// its fast calls.
PyObject* BindAsMethod(PyObject* callable, PyObject* instance, PyObject* type);
nb::object NewCallable(PyTypeObject* type);

// A vector of plain values that needs no allocation while it is short.
template <typename T, size_t kInline = 8>
class Buffer {
 public:
  Buffer() {}  // not defaulted, which would let `{}` zero the storage
  explicit Buffer(size_t size) {
    while (size_ < size) push_back(T{});
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  void push_back(T value) {
    if (size_ == capacity_) [[unlikely]] {
      Grow();
    }
    data_[size_++] = value;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() const { return data_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](size_t index) const { return data_[index]; }

 private:
  [[gnu::noinline]] void Grow() {
    auto larger = std::make_unique<T[]>(capacity_ *= 4);
    std::copy_n(data_, size_, larger.get());
    heap_ = std::move(larger);
    data_ = heap_.get();
  }

  T inline_[kInline];
  T* data_ = inline_;
  size_t size_ = 0;
  size_t capacity_ = kInline;
  std::unique_ptr<T[]> heap_;
};

// Each file adds its names to the module with one of these.
void BindTensor(nb::module_& module);
void BindExchange(nb::module_& module);
void BindOps(nb::module_& module);
void BindScope(nb::module_& module);
void BindTrees(nb::module_& module);
void BindGradients(nb::module_& module);
void BindTransforms(nb::module_& module);
void BindFunctions(nb::module_& module);
void BindControl(nb::module_& module);
void BindProfile(nb::module_& module);
void BindFiles(nb::module_& module);
void BindTraining(nb::module_& module);
void BindGuards(nb::module_& module);
void BindJit(nb::module_& module);
void BindPlugins(nb::module_& module);

}  // namespace tapeline::python
