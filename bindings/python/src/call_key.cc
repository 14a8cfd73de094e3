#include "bindings/python/src/call_key.h"

#include "bindings/python/src/tensor.h"
#include "bindings/python/src/tree.h"

namespace tapeline::python {
namespace {

enum Tag : uint16_t {
  kNone,
  kList,
  kTuple,
  kDict,
  kPair,      // a dict's item whose key is not a string
  kInstance,  // its type, and then any children
  kMethod,
  kNativeMethod,
  kNamedVariable,
  kCycle,
};

// Null for a string with lone surrogates.
const char* Utf8(PyObject* text, Py_ssize_t& size) {
  const char* bytes = PyUnicode_AsUTF8AndSize(text, &size);
  if (!bytes) PyErr_Clear();
  return bytes;
}

// Whether the key has a kind of item that holds this value.
bool IsPlainValue(PyObject* node) {
  if (PyLong_CheckExact(node)) {
    int overflow = 0;
    PyLong_AsLongLongAndOverflow(node, &overflow);
    return overflow == 0;
  }
  Py_ssize_t size = 0;
  return node == Py_None || PyBool_Check(node) || PyFloat_CheckExact(node) ||
         (PyUnicode_CheckExact(node) && Utf8(node, size));
}

}  // namespace

bool Identities::Entry::IsOf(PyObject* object) const {
  return !is_weak || reinterpret_cast<PyWeakReference*>(reference.ptr())->wr_object == object;
}

uint64_t Identities::Of(PyObject* object) {
  const auto found = entries_.find(object);
  if (found != entries_.end() && found->second.IsOf(object)) return found->second.identity;
  if (found != entries_.end()) {
    const uint64_t dead = found->second.identity;
    entries_.erase(found);
    Check(tl_trace_cache_forget(cache_, dead));
  }
  if (entries_.size() >= next_sweep_) ForgetTheDead();
  const bool is_weak = PyType_SUPPORTS_WEAKREFS(Py_TYPE(object));
  Entry entry{tl_identity_new(),
              is_weak ? Steal(PyWeakref_NewRef(object, nullptr)) : nb::borrow(object), is_weak};
  return entries_.try_emplace(object, std::move(entry)).first->second.identity;
}

void Identities::ForgetTheDead() {
  // Letting go may run any Python code, so it waits until the map is in order.
  std::vector<Entry> dead;
  std::erase_if(entries_, [&](const auto& item) {
    const auto& [object, entry] = item;
    const bool is_dead = entry.is_weak ? !entry.IsOf(object) : Py_REFCNT(object) == 1;
    if (is_dead) dead.push_back(entry);
    return is_dead;
  });
  // A small map is swept whenever it grows, and a large one whenever it has doubled.
  next_sweep_ = entries_.size() < 16 ? 0 : 2 * entries_.size();
  for (const Entry& entry : dead) Check(tl_trace_cache_forget(cache_, entry.identity));
}

int Identities::Traverse(visitproc visit, void* arg) const {
  for (const auto& [object, entry] : entries_) Py_VISIT(entry.reference.ptr());
  return 0;
}

bool IsLeftToGuards(PyObject* leaf) {
  const PyTypeObject* type = Py_TYPE(leaf);
  return !IsPlainValue(leaf) && !Children(leaf) && !(type->tp_flags & Py_TPFLAGS_HEAPTYPE) &&
         !PyCallable_Check(leaf) && type->tp_richcompare != PyBaseObject_Type.tp_richcompare;
}

void KeyWriter::AddArguments(PyObject* const* args, size_t count, PyObject* keywords) {
  for (size_t i = 0; i < count; ++i) Add(args[i], nullptr);
  for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); ++i) {
    if (!AddName(PyTuple_GET_ITEM(keywords, i))) Add(PyTuple_GET_ITEM(keywords, i), nullptr);
    Add(args[count + i], nullptr);
  }
}

bool KeyWriter::AddName(PyObject* name) {
  Py_ssize_t size = 0;
  const char* text = PyUnicode_CheckExact(name) ? Utf8(name, size) : nullptr;
  if (text) Check(tl_trace_call_add_name(call_, text, size));
  return text != nullptr;
}

void KeyWriter::Add(PyObject* node, const Ancestor* parent) {
  nodes_.Push(node);
  if (IsTensor(node)) {
    PyObject* const name =
        IsVariable(node) ? reinterpret_cast<VariableObject*>(node)->name : nullptr;
    if (name && PyUnicode_GET_LENGTH(name) > 0) {
      Check(tl_trace_call_add_group(call_, kNamedVariable, 2));
      Add(name, nullptr);
    }
    return Check(tl_trace_call_add_tensor(call_, HandleOf(node)));
  }
  if (AddPlainValue(node)) return;

  int64_t height = 0;
  for (const Ancestor* above = parent; above; above = above->parent, ++height) {
    if (above->node != node) continue;
    Check(tl_trace_call_add_group(call_, kCycle, 1));
    return Check(tl_trace_call_add_int(call_, height));
  }
  const Ancestor self{node, parent};
  if (AddMethod(self)) return;

  const nb::object children = Children(node);
  if (!children && !IsLeftToGuards(node)) {
    return Check(tl_trace_call_add_identity(call_, identities_.Of(node)));
  }
  if (!PyList_CheckExact(node) && !PyTuple_CheckExact(node) && !PyDict_CheckExact(node)) {
    Check(tl_trace_call_add_group(call_, kInstance, children ? 2 : 1));
    PyObject* const type = reinterpret_cast<PyObject*>(Py_TYPE(node));
    Check(tl_trace_call_add_identity(call_, identities_.Of(type)));
  }
  if (children) AddChildren(children.ptr(), self);
}

bool KeyWriter::AddPlainValue(PyObject* node) {
  if (!IsPlainValue(node)) return false;
  if (node == Py_None) {
    Check(tl_trace_call_add_group(call_, kNone, 0));
  } else if (PyBool_Check(node)) {
    Check(tl_trace_call_add_bool(call_, node == Py_True));
  } else if (PyFloat_CheckExact(node)) {
    Check(tl_trace_call_add_float(call_, PyFloat_AS_DOUBLE(node)));
  } else if (PyLong_CheckExact(node)) {
    Check(tl_trace_call_add_int(call_, PyLong_AsLongLong(node)));
  } else {
    Py_ssize_t size = 0;
    const char* text = Utf8(node, size);
    Check(tl_trace_call_add_string(call_, text, size));
  }
  return true;
}

// Each mention of a method binds it afresh, so it is known by its function and its object.
bool KeyWriter::AddMethod(const Ancestor& self) {
  if (PyMethod_Check(self.node)) {
    const Descent descent;
    Check(tl_trace_call_add_group(call_, kMethod, 2));
    Add(PyMethod_GET_FUNCTION(self.node), &self);
    Add(PyMethod_GET_SELF(self.node), &self);
    return true;
  }
  static const PyTypeObject* const bound_slot_type = Py_TYPE(nb::none().attr("__repr__").ptr());
  if (!PyCFunction_Check(self.node) && Py_TYPE(self.node) != bound_slot_type) return false;
  const nb::object object = nb::handle(self.node).attr("__self__");
  if (object.is_none() || PyModule_Check(object.ptr())) return false;
  Check(tl_trace_call_add_group(call_, kNativeMethod, 2));
  Add(nb::object(nb::handle(self.node).attr("__qualname__")).ptr(), &self);
  Add(object.ptr(), &self);
  return true;
}

void KeyWriter::AddChildren(PyObject* children, const Ancestor& self) {
  const Descent descent;
  if (!PyDict_Check(children)) {
    Check(
        tl_trace_call_add_group(call_, PyList_Check(children) ? kList : kTuple, Py_SIZE(children)));
    for (Py_ssize_t i = 0; i < Py_SIZE(children); ++i) {
      Add(PySequence_Fast_GET_ITEM(children, i), &self);
    }
    return;
  }
  Check(tl_trace_call_add_group(call_, kDict, PyDict_GET_SIZE(children)));
  PyObject *key = nullptr, *value = nullptr;
  for (Py_ssize_t position = 0; PyDict_Next(children, &position, &key, &value);) {
    const nb::object held = nb::borrow(value);
    if (!AddName(key)) {
      Check(tl_trace_call_add_group(call_, kPair, 2));
      Add(key, &self);
    }
    Add(value, &self);
  }
}

}  // namespace tapeline::python
