// What Python adds to a trace: the guards on the state that the function read, and how to rebuild
// its result. Both are straight-line programs, which tapeline._state and tapeline._results write.
#pragma once

#include <cstdint>
#include <vector>

#include "bindings/python/src/support.h"

namespace tapeline::python {

// The values that those programs work on, by number: first the nodes of the arguments, then one for
// each guard, then the trace's outputs, then one for each part of the result.
class Registers {
 public:
  Registers() = default;
  Registers(const Registers&) = delete;
  Registers& operator=(const Registers&) = delete;
  ~Registers() { Truncate(0); }

  void Push(PyObject* value) {
    values_.push_back(value);
    Py_INCREF(value);
  }
  void Truncate(size_t size) {
    for (; values_.size() > size; values_.pop_back()) Py_DECREF(values_.back());
  }

  size_t size() const { return values_.size(); }
  PyObject* operator[](size_t index) const { return values_[index]; }
  nb::list ToList() const;

 private:
  std::vector<PyObject*> values_;
};

// How a guard gets its value from that of its source.
enum class Load : uint8_t {
  kSource,
  kConstant,
  kDictItem,
  kSequenceItem,
  kInstanceDict,
  kClassItem,
  kAttribute,
  kCell,
  kCode,
  kType,
  kApply,
};

// What must be true of it.
enum class Test : uint8_t {
  kAnything,
  kIs,
  kIsReferent,
  kIsRegister,
  kIsDistinct,  // as are all those of a tuple of registers
  kEquals,
  kHasType,
  kHasLength,
  kIsTensor,
};

class Guards {
 public:
  static constexpr size_t kAllHold = SIZE_MAX;

  // Each step is (load, source, operand, test, expected). This borrows from the tuple.
  Guards(const nb::tuple& steps, size_t num_arguments);

  // Pushes each guard's value, up to and including one that fails, whose number it gives. Tensors
  // are captured by `call`, unless that is null.
  size_t Check(Registers& registers, tl_trace_call* call);

 private:
  struct Guard {
    Load load;
    Test test;
    uint32_t source;
    PyObject* operand;
    PyObject* expected;
    Py_ssize_t operand_number;
    Py_ssize_t expected_number;
    // The last look-up, which is good while its dict or class has this version.
    uint64_t version = 0;
    PyObject* found = nullptr;
  };

  static PyObject* Fetch(Guard& guard, PyObject* source, nb::object& owner);
  static bool Holds(const Guard& guard, PyObject* value, const Registers& registers);

  std::vector<Guard> guards_;
};

class ResultBuilder {
 public:
  // Each part is (build, registers): `build` is given a list of those registers' values, or is the
  // value itself if `registers` is None. This borrows from the tuple.
  ResultBuilder(const nb::tuple& parts, size_t result, size_t num_registers);

  nb::object Build(Registers& registers) const;

 private:
  struct Part {
    PyObject* build;
    bool is_constant;
    std::vector<uint32_t> children;
  };

  std::vector<Part> parts_;
  size_t result_;
};

}  // namespace tapeline::python
