#include "bindings/python/src/tree.h"

#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

bool HasClassItem(PyObject* node, nb::handle name) {
  return _PyType_Lookup(Py_TYPE(node), name.ptr()) != nullptr;
}

nb::handle Interned(const char* text) { return Steal(PyUnicode_InternFromString(text)).release(); }

// A copy, which stays as it is whatever the caller runs meanwhile.
nb::object Values(const nb::object& children) {
  return Steal(PyDict_Check(children.ptr()) ? PyDict_Values(children.ptr())
                                            : PySequence_List(children.ptr()));
}

void AppendLeaves(PyObject* node, nb::list& leaves) {
  const nb::object children = Children(node);
  if (!children) return leaves.append(nb::handle(node));
  const Descent descent;
  for (const nb::handle child : nb::borrow<nb::list>(Values(children))) {
    AppendLeaves(child.ptr(), leaves);
  }
}

}  // namespace

nb::object Children(PyObject* node) {
  if (PyList_CheckExact(node) || PyTuple_CheckExact(node) || PyDict_CheckExact(node)) {
    return nb::borrow(node);
  }
  if (IsTensor(node)) return {};
  static const nb::handle fields = Interned("_fields"), slots = Interned("__slots__"),
                          dataclass_fields = Interned("__dataclass_fields__");
  const bool is_dataclass = HasClassItem(node, dataclass_fields);
  if (is_dataclass && Py_TYPE(node)->tp_dictoffset != 0 && !HasClassItem(node, slots)) {
    return Steal(PyObject_GenericGetDict(node, nullptr));
  }
  if (PyTuple_Check(node)) {
    const bool is_named = HasClassItem(node, fields) && Py_TYPE(node)->tp_dictoffset == 0;
    return is_named ? nb::borrow(node) : nb::object();
  }
  if (!is_dataclass && !PyDict_Check(node)) return {};
  static const nb::handle find_fields = Imported("_nodes", "fields_of").release();
  nb::object found = find_fields(nb::handle(node));
  return found.is_none() ? nb::object() : found;
}

nb::object MapLeaves(PyObject* node, LeafVisitor visit, void* state) {
  const nb::object children = Children(node);
  if (!children) return visit(state, node);
  const Descent descent;
  nb::object values = Values(children);
  for (Py_ssize_t i = 0; i < PyList_GET_SIZE(values.ptr()); ++i) {
    nb::object mapped = MapLeaves(PyList_GET_ITEM(values.ptr(), i), visit, state);
    PyList_SetItem(values.ptr(), i, mapped.release().ptr());
  }
  if (PyList_CheckExact(node)) return values;
  if (PyTuple_CheckExact(node)) return Steal(PyList_AsTuple(values.ptr()));
  static const nb::handle builder_of = Imported("_nodes", "builder_of").release();
  return builder_of(nb::handle(node), children)(values);
}

nb::list Leaves(nb::handle tree) {
  nb::list leaves;
  AppendLeaves(tree.ptr(), leaves);
  return leaves;
}

void BindTrees(nb::module_& module) {
  module.def(
      "children",
      [](nb::handle node) {
        nb::object children = Children(node.ptr());
        return children ? children : nb::none();
      },
      nb::arg().none());
  module.def("leaves", Leaves, nb::arg().none());
  module.def(
      "map_leaves",
      [](nb::handle function, nb::handle tree) {
        return MapLeaves(tree, [&](PyObject* leaf) { return function(nb::handle(leaf)); });
      },
      nb::arg(), nb::arg().none());
}

}  // namespace tapeline::python
