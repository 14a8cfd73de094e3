#include "bindings/python/src/guards.h"

#include <bit>

#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

// The value of an item, an attribute or a cell that is not there.
PyObject* missing = nullptr;

// Changes whenever the dict does, and is never the same for two dicts; or is 0. From Python 3.13
// on, assigning to an attribute no longer changes the version of the instance's dict.
uint64_t VersionOf([[maybe_unused]] PyObject* dict) {
#if PY_VERSION_HEX < 0x030D0000
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  return reinterpret_cast<PyDictObject*>(dict)->ma_version_tag;
#pragma GCC diagnostic pop
#else
  return 0;
#endif
}

// Equal and of one type, with floats compared bit for bit.
bool SameValue(PyObject* a, PyObject* b) {
  if (a == b) return true;
  if (Py_TYPE(a) != Py_TYPE(b)) return false;
  if (PyFloat_CheckExact(a)) {
    return std::bit_cast<uint64_t>(PyFloat_AS_DOUBLE(a)) ==
           std::bit_cast<uint64_t>(PyFloat_AS_DOUBLE(b));
  }
  if (PyTuple_CheckExact(a)) {
    PyObject **items = PySequence_Fast_ITEMS(a), **others = PySequence_Fast_ITEMS(b);
    return std::equal(items, items + Py_SIZE(a), others, others + Py_SIZE(b), SameValue);
  }
  return !IsTensor(a) && nb::handle(a).equal(nb::handle(b));
}

[[gnu::noinline]] bool AreDistinct(PyObject* numbers, const Registers& registers) {
  Buffer<PyObject*, 64> values;
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(numbers); ++i) {
    values.push_back(registers[PyLong_AsSize_t(PyTuple_GET_ITEM(numbers, i))]);
  }
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values) == values.end();
}

size_t RegisterNumber(nb::handle number, size_t limit) {
  const auto index = nb::cast<size_t>(number);
  if (index >= limit) Raise("InternalError", "a register is used before it is set");
  return index;
}

Py_ssize_t NumberIn(nb::handle value) {
  Py_ssize_t number = -1;
  return PyLong_CheckExact(value.ptr()) && nb::try_cast(value, number) ? number : -1;
}

}  // namespace

nb::list Registers::ToList() const {
  nb::list list;
  for (PyObject* value : values_) list.append(nb::handle(value));
  return list;
}

Guards::Guards(const nb::tuple& steps, size_t num_arguments) {
  for (const nb::handle item : steps) {
    const auto step = nb::cast<nb::tuple>(item);
    const size_t limit = num_arguments + guards_.size();
    const auto load = nb::cast<Load>(step[0]);
    const auto test = nb::cast<Test>(step[3]);
    if (test == Test::kIsRegister) RegisterNumber(step[4], limit);
    if (test == Test::kIsDistinct) {
      for (const nb::handle number : nb::cast<nb::tuple>(step[4])) RegisterNumber(number, limit);
    }
    const uint32_t source = load == Load::kConstant ? 0 : RegisterNumber(step[1], limit);
    guards_.push_back(
        {load, test, source, step[2].ptr(), step[4].ptr(), NumberIn(step[2]), NumberIn(step[4])});
  }
}

// Earlier guards have shown that `source` is of the type that the load needs.
inline PyObject* Guards::Fetch(Guard& guard, PyObject* source, nb::object& owner) {
  switch (guard.load) {
    case Load::kSource:
    case Load::kConstant:
      return source;
    case Load::kDictItem:
      if (guard.version == 0 || guard.version != VersionOf(source)) {
        guard.found = PyDict_GetItem(source, guard.operand);
        guard.version = VersionOf(source);
      }
      return guard.found;
    case Load::kSequenceItem:
      return guard.operand_number < Py_SIZE(source)
                 ? PySequence_Fast_GET_ITEM(source, guard.operand_number)
                 : nullptr;
    case Load::kClassItem: {
      auto* type = reinterpret_cast<PyTypeObject*>(source);
      if (guard.version == 0 || guard.version != type->tp_version_tag) {
        guard.found = _PyType_Lookup(type, guard.operand);
        guard.version = type->tp_version_tag;
      }
      return guard.found;
    }
    case Load::kCell:
      return PyCell_GET(PyTuple_GET_ITEM(PyFunction_GET_CLOSURE(source), guard.operand_number));
    case Load::kCode:
      return PyFunction_GET_CODE(source);
    case Load::kType:
      return reinterpret_cast<PyObject*>(Py_TYPE(source));
    case Load::kInstanceDict:
      owner = nb::steal(PyObject_GenericGetDict(source, nullptr));
      break;
    case Load::kAttribute:
      owner = nb::steal(PyObject_GenericGetAttr(source, guard.operand));
      break;
    case Load::kApply:
      owner = nb::steal(PyObject_CallOneArg(guard.operand, source));
      break;
  }
  if (!owner) {
    const bool may_be_missing = guard.load == Load::kAttribute;
    if (!may_be_missing || !PyErr_ExceptionMatches(PyExc_AttributeError)) throw nb::python_error();
    PyErr_Clear();
  }
  return owner.ptr();
}

inline bool Guards::Holds(const Guard& guard, PyObject* value, const Registers& registers) {
  switch (guard.test) {
    case Test::kAnything:
      return true;
    case Test::kIs:
      return value == guard.expected;
    case Test::kIsReferent:
      return value != Py_None &&
             value == reinterpret_cast<PyWeakReference*>(guard.expected)->wr_object;
    case Test::kIsRegister:
      return value == registers[guard.expected_number];
    case Test::kIsDistinct:
      return AreDistinct(guard.expected, registers);
    case Test::kEquals:
      return value == guard.expected || SameValue(value, guard.expected);
    case Test::kHasType:
      return reinterpret_cast<PyObject*>(Py_TYPE(value)) == guard.expected;
    case Test::kHasLength:
      return Py_SIZE(value) == guard.expected_number;
    case Test::kIsTensor:
      break;
  }
  // A variable's name is the one thing about a tensor that the key does not have.
  if (!IsVariable(value)) return IsTensor(value) && guard.expected == Py_None;
  return SameValue(reinterpret_cast<VariableObject*>(value)->name, guard.expected);
}

size_t Guards::Check(Registers& registers, tl_trace_call* call) {
  for (Guard& guard : guards_) {
    nb::object owner;
    PyObject* const source =
        guard.load == Load::kConstant ? guard.operand : registers[guard.source];
    PyObject* value = Fetch(guard, source, owner);
    if (!value) value = missing;
    registers.Push(value);
    if (!Holds(guard, value, registers)) return &guard - guards_.data();
    if (guard.test == Test::kIsTensor && call) {
      python::Check(tl_trace_call_capture(call, HandleOf(value), nullptr));
    }
  }
  return kAllHold;
}

ResultBuilder::ResultBuilder(const nb::tuple& parts, size_t result, size_t num_registers)
    : result_(RegisterNumber(nb::int_(result), num_registers + parts.size())) {
  for (const nb::handle item : parts) {
    const auto given = nb::cast<nb::tuple>(item);
    Part part{given[0].ptr(), given[1].is_none(), {}};
    if (!part.is_constant) {
      for (const nb::handle child : nb::handle(given[1])) {
        part.children.push_back(RegisterNumber(child, num_registers + parts_.size()));
      }
    }
    parts_.push_back(std::move(part));
  }
}

nb::object ResultBuilder::Build(Registers& registers) const {
  for (const Part& part : parts_) {
    if (part.is_constant) {
      registers.Push(part.build);
      continue;
    }
    const bool is_tuple = part.build == reinterpret_cast<PyObject*>(&PyTuple_Type);
    nb::object value = Steal((is_tuple ? PyTuple_New : PyList_New)(part.children.size()));
    PyObject** item = PySequence_Fast_ITEMS(value.ptr());
    for (const uint32_t child : part.children) *item++ = Py_NewRef(registers[child]);
    if (!is_tuple && part.build != reinterpret_cast<PyObject*>(&PyList_Type)) {
      value = nb::handle(part.build)(value);
    }
    registers.Push(value.ptr());
  }
  return nb::borrow(registers[result_]);
}

void BindGuards(nb::module_& module) {
  module.attr("MISSING") = nb::handle(reinterpret_cast<PyObject*>(&PyBaseObject_Type))();
  missing = nb::object(module.attr("MISSING")).release().ptr();
  nb::enum_<Load>(module, "Load")
      .value("SOURCE", Load::kSource)
      .value("CONSTANT", Load::kConstant)
      .value("DICT_ITEM", Load::kDictItem)
      .value("SEQUENCE_ITEM", Load::kSequenceItem)
      .value("INSTANCE_DICT", Load::kInstanceDict)
      .value("CLASS_ITEM", Load::kClassItem)
      .value("ATTRIBUTE", Load::kAttribute)
      .value("CELL", Load::kCell)
      .value("CODE", Load::kCode)
      .value("TYPE", Load::kType)
      .value("APPLY", Load::kApply);
  nb::enum_<Test>(module, "Test")
      .value("ANYTHING", Test::kAnything)
      .value("IS", Test::kIs)
      .value("IS_REFERENT", Test::kIsReferent)
      .value("IS_REGISTER", Test::kIsRegister)
      .value("IS_DISTINCT", Test::kIsDistinct)
      .value("EQUALS", Test::kEquals)
      .value("HAS_TYPE", Test::kHasType)
      .value("HAS_LENGTH", Test::kHasLength)
      .value("IS_TENSOR", Test::kIsTensor);

  // Whether a class statement made the type, so that its instances hide no state.
  module.def("is_python_class", [](const nb::type_object& type) {
    static const traverseproc of_classes =
        reinterpret_cast<PyTypeObject*>(Imported("_errors", "Error").ptr())->tp_traverse;
    return reinterpret_cast<PyTypeObject*>(type.ptr())->tp_traverse == of_classes;
  });
  // The value that a guard with this load would find.
  module.def(
      "load",
      [](Load load, nb::handle source, nb::handle operand) {
        Registers registers;
        registers.Push(source.ptr());
        const nb::tuple steps =
            nb::make_tuple(nb::make_tuple(load, 0, operand, Test::kAnything, nb::none()));
        Guards(steps, 1).Check(registers, nullptr);
        return nb::borrow(registers[1]);
      },
      nb::arg(), nb::arg().none(), nb::arg().none());
  // The registers that the guards fill, and whether all of them hold.
  module.def("check_guards", [](const nb::tuple& steps, const nb::list& arguments) {
    Registers registers;
    for (const nb::handle node : arguments) registers.Push(node.ptr());
    const bool hold = Guards(steps, arguments.size()).Check(registers, nullptr) == Guards::kAllHold;
    return nb::make_tuple(registers.ToList(), hold);
  });
}

}  // namespace tapeline::python
