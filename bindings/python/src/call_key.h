// The key of a call: its arguments, with tensors by type, plain values by value, and other objects
// by identity.
#pragma once

#include <unordered_map>
#include <vector>

#include "bindings/python/src/guards.h"

namespace tapeline::python {

// Gives each object a number for one cache's keys, without keeping it alive if Python allows that.
class Identities {
 public:
  explicit Identities(tl_trace_cache* cache) : cache_(cache) {}

  uint64_t Of(PyObject* object);
  // For the garbage collector.
  int Traverse(visitproc visit, void* arg) const;

 private:
  struct Entry {
    uint64_t identity;
    nb::object reference;
    bool is_weak;

    bool IsOf(PyObject* object) const;
  };

  void ForgetTheDead();

  tl_trace_cache* cache_;
  std::unordered_map<PyObject*, Entry> entries_;
  size_t next_sweep_ = 0;
};

// Whether the key has only the type of this leaf, and leaves its content to a guard.
bool IsLeftToGuards(PyObject* leaf);

class KeyWriter {
 public:
  KeyWriter(tl_trace_call* call, Identities& identities, Registers& nodes)
      : call_(call), identities_(identities), nodes_(nodes) {}

  // Also pushes each node of each argument, parents first.
  void AddArguments(PyObject* const* args, size_t count, PyObject* keywords);

 private:
  // The nodes that a node is inside, innermost first.
  struct Ancestor {
    PyObject* node;
    const Ancestor* parent;
  };

  void Add(PyObject* node, const Ancestor* parent);
  bool AddPlainValue(PyObject* node);
  bool AddMethod(const Ancestor& self);
  void AddChildren(PyObject* children, const Ancestor& self);
  bool AddName(PyObject* name);

  tl_trace_call* call_;
  Identities& identities_;
  Registers& nodes_;
};

}  // namespace tapeline::python
