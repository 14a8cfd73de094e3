// Trees: nested lists, tuples, dicts, named tuples and dataclasses. Anything else is a leaf.
#pragma once

#include "bindings/python/src/support.h"

namespace tapeline::python {

// A node's children as a list, a tuple or a dict, which may be the node itself; or null for a leaf.
nb::object Children(PyObject* node);

// Holds a level of Python's recursion limit, which a tree that contains itself runs into.
class Descent {
 public:
  Descent() {
    if (Py_EnterRecursiveCall(" while walking a tree")) throw nb::python_error();
  }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  ~Descent() { Py_LeaveRecursiveCall(); }
};

// A tree like `node` with `visit(leaf)` in place of each leaf.
using LeafVisitor = nb::object (*)(void* state, PyObject* leaf);
nb::object MapLeaves(PyObject* node, LeafVisitor visit, void* state);

template <typename Visit>
nb::object MapLeaves(nb::handle tree, Visit visit) {
  const LeafVisitor call = [](void* state, PyObject* leaf) -> nb::object {
    return (*static_cast<Visit*>(state))(leaf);
  };
  return MapLeaves(tree.ptr(), call, &visit);
}

nb::list Leaves(nb::handle tree);

}  // namespace tapeline::python
