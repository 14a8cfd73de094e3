#include "bindings/python/src/op.h"

#include <nanobind/stl/string.h>
#include <structmember.h>

#include <cstddef>
#include <cstring>
#include <unordered_map>

#include "bindings/python/src/operands.h"
#include "bindings/python/src/scope.h"
#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

// An op on fewer elements than this is over too soon for other threads to gain from the GIL.
constexpr double kLongWork = 1 << 14;

// A bound on the elements that an op touches, if operands of different shapes broadcast.
double Work(tl_tensor* const* inputs, size_t count) {
  double work = count > 0 ? tl_tensor_size(inputs[0]) : 1;
  for (size_t i = 1; i < count; ++i) {
    const int32_t rank = tl_tensor_rank(inputs[i]);
    const int64_t* dims = tl_tensor_dims(inputs[i]);
    const double size = tl_tensor_size(inputs[i]);
    if (work * size < kLongWork || rank != tl_tensor_rank(inputs[0]) || rank < 0 ||
        !std::equal(dims, dims + rank, tl_tensor_dims(inputs[0]))) {
      work *= size;
    }
  }
  return work;
}

int64_t ToInteger(PyObject* value) {
  if (!PyIndex_Check(value)) RaiseExpected("an integer", value);
  const int64_t integer = PyLong_AsLongLong(value);
  if (integer == -1 && PyErr_Occurred()) throw nb::python_error();
  return integer;
}

std::unordered_map<std::string, Op*>& OpsByType() {
  static auto* ops = new std::unordered_map<std::string, Op*>;
  return *ops;
}

struct OpObject {
  PyObject ob_base;
  vectorcallfunc vectorcall;
  Op* op;  // lives as long as the process, like its record
};

PyObject* CallOpObject(PyObject* self, PyObject* const* args, size_t flags, PyObject* keywords) {
  return Slot([&] {
    return reinterpret_cast<OpObject*>(self)->op->Call(args, PyVectorcall_NARGS(flags), keywords);
  });
}

PyObject* NewOpObject(PyTypeObject* type, PyObject* args, PyObject*) {
  const char* op_type = nullptr;
  PyObject *inputs = nullptr, *attrs = nullptr;
  int num_outputs = 0, is_elementwise = 0;
  if (!PyArg_ParseTuple(args, "sO!O!ip", &op_type, &PyTuple_Type, &inputs, &PyTuple_Type, &attrs,
                        &num_outputs, &is_elementwise)) {
    return nullptr;
  }
  return Slot([&] {
    Op*& op = OpsByType()[op_type];
    if (!op) {
      op = new Op(op_type, nb::borrow<nb::tuple>(inputs), nb::borrow<nb::tuple>(attrs), num_outputs,
                  is_elementwise);
    }
    nb::object self = NewCallable(type);
    reinterpret_cast<OpObject*>(self.ptr())->vectorcall = CallOpObject;
    reinterpret_cast<OpObject*>(self.ptr())->op = op;
    return self;
  });
}

}  // namespace

// The arguments of one call, converted.
class Op::Arguments {
 public:
  Arguments(Op& op, tl_context* context, PyObject* const* bound) : operands_(context) {
    AddInputs(op, bound);
    for (size_t i = op.num_inputs_; i < op.parameters_.size(); ++i) {
      attrs.push_back(Convert(op.parameters_[i], bound[i]));
    }
    const int64_t* next = integers_.data();
    for (size_t i = 0; i < attrs.size(); ++i) {
      const Parameter& parameter = op.parameters_[op.num_inputs_ + i];
      if (attrs[i].is_none || !(parameter.is_list || parameter.kind == TL_ATTR_SHAPE)) continue;
      attrs[i].integers = next;
      next += attrs[i].count;
    }

    tl_dtype common = operands_.CommonDType();
    if (common && !IsFloat(common) && op.TakesOnlyFloats()) common = tl_default_float();
    inputs = operands_.Convert(common);
    num_inputs = operands_.size();
  }

  // Attributes such as counts and shapes can make an op with small inputs long.
  bool IsLong() const {
    double work = Work(inputs, num_inputs);
    for (int64_t integer : integers_) work *= std::max<int64_t>(integer, 1);
    return num_inputs == 0 || work * largest_integer_ >= kLongWork;
  }

  tl_tensor* const* inputs;
  size_t num_inputs;
  Buffer<AttrValue> attrs;

 private:
  void AddInputs(const Op& op, PyObject* const* bound) {
    for (size_t i = 0; i < op.num_inputs_; ++i) {
      const Parameter& input = op.parameters_[i];
      if (input.is_variable) RequireVariable(bound[i]);
      if (input.is_list) {
        list_ = Steal(PySequence_Tuple(bound[i]));
        for (nb::handle item : nb::borrow<nb::tuple>(list_)) {
          operands_.Add(item.ptr(), input.is_promoted);
        }
      } else if (bound[i] != Py_None || !input.is_optional) {
        if (operands_.size() < i) {
          Raise("InvalidArgumentError", op.type_ + ": only the last inputs can be left out");
        }
        operands_.Add(bound[i], input.is_promoted);
      }
    }
  }

  AttrValue Convert(const Parameter& parameter, PyObject* given) {
    AttrValue value{};
    value.is_none = given == Py_None && parameter.is_optional;
    if (value.is_none) return value;
    if (parameter.is_list || parameter.kind == TL_ATTR_SHAPE) {
      const size_t before = integers_.size();
      if (PyLong_Check(given) || !nb::isinstance<nb::iterable>(given)) {
        integers_.push_back(ToInteger(given));
      } else {
        const nb::object items = Steal(PySequence_Tuple(given));
        for (nb::handle item : nb::borrow<nb::tuple>(items)) {
          integers_.push_back(ToInteger(item.ptr()));
        }
      }
      value.count = integers_.size() - before;
      return value;
    }
    switch (parameter.kind) {
      case TL_ATTR_INT:
        value.integer = ToInteger(given);
        largest_integer_ = std::max(largest_integer_, value.integer);
        break;
      case TL_ATTR_FLOAT:
        value.number = PyFloat_AsDouble(given);
        break;
      case TL_ATTR_BOOL:
        value.flag = PyObject_IsTrue(given);
        break;
      case TL_ATTR_DTYPE:
        value.integer = ToDType(given);
        break;
      case TL_ATTR_STRING: {
        if (!PyUnicode_Check(given)) RaiseExpected("a string", given);
        Py_ssize_t size = 0;
        value.text = PyUnicode_AsUTF8AndSize(given, &size);
        value.count = size;
        break;
      }
      default:
        value.tensor = RequireTensor(given);
    }
    if (PyErr_Occurred()) throw nb::python_error();
    return value;
  }

  Operands operands_;
  nb::object list_;
  Buffer<int64_t, 24> integers_;
  int64_t largest_integer_ = 1;
};

Op::Op(const std::string& type, const nb::tuple& inputs, const nb::tuple& attrs, int num_outputs,
       bool is_elementwise)
    : type_(type),
      num_inputs_(inputs.size()),
      num_outputs_(num_outputs),
      typed_call_(FindTypedCall(type)),
      is_elementwise_(is_elementwise),
      is_plain_(typed_call_ && num_outputs == 1 && attrs.empty() && num_inputs_ > 0 &&
                num_inputs_ <= 2) {
  for (const nb::tuple& group : {inputs, attrs}) {
    for (const nb::handle spec : group) {
      const auto flags = nb::cast<std::string>(spec[2]);
      const auto has = [&](const char* flag) { return flags.find(flag) != std::string::npos; };
      const Parameter& added = parameters_.emplace_back(
          Parameter{spec[0], nb::len(spec) > 3 ? spec[3] : nb::object(), nb::cast<int>(spec[1]),
                    has("list"), has("optional"), has("promoted"), has("variable")});
      is_plain_ &= added.is_promoted && !added.is_list && !added.is_optional && !added.is_variable;
    }
  }
}

Op& Op::Find(const char* type) {
  Imported("ops", "__all__");
  return *OpsByType().at(type);
}

nb::object Op::Call(PyObject* const* args, size_t count, PyObject* keywords) {
  if (keywords || count != parameters_.size()) {
    Buffer<PyObject*, 16> bound(parameters_.size());
    Bind(args, count, keywords, bound.data());
    return CallBound(bound.data());
  }
  if (!is_plain_ || !IsTensor(args[0]) || !IsTensor(args[count - 1])) return CallBound(args);

  tl_tensor* const inputs[] = {HandleOf(args[0]), HandleOf(args[count - 1])};
  const tl_dtype dtype = tl_tensor_dtype(inputs[0]);
  if ((count == 2 && dtype != tl_tensor_dtype(inputs[1])) ||
      (!IsFloat(dtype) && TakesOnlyFloats())) {
    return CallBound(args);
  }
  tl_context* const context = CurrentContext();
  tl_tensor* result = nullptr;
  CheckUnlocked([&] { return typed_call_(context, inputs, count, nullptr, &result); },
                Work(inputs, count) >= kLongWork);
  return NewTensor(result);
}

void Op::Bind(PyObject* const* args, size_t count, PyObject* keywords, PyObject** bound) const {
  const auto fail = [&](const char* problem, nb::handle name) {
    Raise("InvalidTypeError", type_ + problem + nb::repr(name).c_str());
  };
  if (count > parameters_.size())
    fail(" takes no more arguments than ", nb::int_(parameters_.size()));
  std::copy_n(args, count, bound);
  for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); ++i) {
    const nb::handle name = PyTuple_GET_ITEM(keywords, i);
    const auto found =
        std::ranges::find_if(parameters_, [&](auto& p) { return p.name.equal(name); });
    if (found == parameters_.end()) fail(" has no parameter ", name);
    if (std::exchange(bound[found - parameters_.begin()], args[count + i])) {
      fail(" got two values for ", name);
    }
  }
  for (size_t i = count; i < parameters_.size(); ++i) {
    if (!bound[i]) bound[i] = parameters_[i].default_value.ptr();
    if (!bound[i]) fail(" needs a value for ", parameters_[i].name);
  }
}

nb::object Op::CallBound(PyObject* const* bound) {
  tl_context* const context = CurrentContext();
  const Arguments arguments(*this, context, bound);
  if (!typed_call_) return CallByName(context, arguments);
  Buffer<tl_tensor*> results(num_outputs_);
  CheckUnlocked(
      [&] {
        return typed_call_(context, arguments.inputs, arguments.num_inputs, arguments.attrs.data(),
                           results.data());
      },
      arguments.IsLong());
  if (num_outputs_ == 1) return NewTensor(results[0]);
  if (num_outputs_ == 0) return nb::none();
  return nb::tuple(NewTensors(results.data(), results.size()));
}

nb::object Op::CallByName(tl_context* context, const Arguments& arguments) const {
  const auto op =
      Acquire<OwnedOp>([&](auto out) { return tl_op_new(context, type_.c_str(), out); });
  Check(tl_op_add_inputs(op.get(), arguments.inputs, arguments.num_inputs));
  for (size_t i = 0; i < arguments.attrs.size(); ++i) {
    const Parameter& parameter = parameters_[num_inputs_ + i];
    const char* name = PyUnicode_AsUTF8(parameter.name.ptr());
    const AttrValue& value = arguments.attrs[i];
    if (value.is_none) continue;
    Check([&] {
      if (parameter.is_list) return tl_op_set_ints(op.get(), name, value.integers, value.count);
      switch (parameter.kind) {
        case TL_ATTR_INT:
          return tl_op_set_int(op.get(), name, value.integer);
        case TL_ATTR_FLOAT:
          return tl_op_set_float(op.get(), name, value.number);
        case TL_ATTR_BOOL:
          return tl_op_set_bool(op.get(), name, value.flag);
        case TL_ATTR_DTYPE:
          return tl_op_set_dtype(op.get(), name, value.integer);
        case TL_ATTR_SHAPE:
          return tl_op_set_shape(op.get(), name, value.integers, value.count);
        case TL_ATTR_STRING:
          return tl_op_set_string(op.get(), name, value.text, value.count);
        default:
          return tl_op_set_tensor(op.get(), name, value.tensor);
      }
    }());
  }
  size_t count = 0;
  Check(tl_op_num_outputs(op.get(), &count));
  Buffer<tl_tensor*> results(count);
  CheckUnlocked([&] { return tl_op_execute(op.get(), results.data(), &count); });
  nb::list tensors = NewTensors(results.data(), count);
  if (num_outputs_ == 1) return tensors[0];
  return num_outputs_ == 0 ? nb::none() : nb::object(nb::tuple(tensors));
}

// As in NumPy, an elementwise op that takes only floats is given integers as floats. The table does
// not list dtypes, so the op is asked, once, with empty operands.
bool Op::TakesOnlyFloats() {
  if (takes_only_floats_ != kUnknown) return takes_only_floats_ == kYes;
  const auto accepts = [&](tl_dtype dtype) {
    const int64_t dims[] = {0};
    const auto empty = Acquire<OwnedTensor>(
        [&](auto out) { return tl_tensor_new(eager_context, dtype, dims, 1, dims, 0, out); });
    const std::vector<tl_tensor*> inputs(num_inputs_, empty.get());
    const std::vector<AttrValue> attrs(parameters_.size() - num_inputs_);
    tl_tensor* result = nullptr;
    tl_status* status =
        typed_call_(eager_context, inputs.data(), num_inputs_, attrs.data(), &result);
    tl_tensor_release(result);
    tl_status_release(status);
    return status == nullptr;
  };
  const bool can_ask = is_elementwise_ && typed_call_ && num_outputs_ == 1;
  takes_only_floats_ = can_ask && !accepts(TL_INT64) && accepts(TL_FLOAT32) ? kYes : kNo;
  return takes_only_floats_ == kYes;
}

void BindOps(nb::module_& module) {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(OpObject, vectorcall), READONLY, nullptr}, {}};
  PyType_Slot slots[] = {TypeSlot(Py_tp_new, NewOpObject), TypeSlot(Py_tp_call, PyVectorcall_Call),
                         TypeSlot(Py_tp_descr_get, BindAsMethod), TypeSlot(Py_tp_members, members),
                         PyType_Slot{}};
  AddType(module, {"tapeline._native.OpCaller", sizeof(OpObject), 0,
                   Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_VECTORCALL, slots});

  // A constant, whatever the current context.
  module.def("from_scalar", [](nb::handle scalar) {
    Operands operands(eager_context);
    operands.Add(scalar.ptr(), true);
    return ShareTensor(operands.Convert(operands.CommonDType())[0]);
  });
  module.def("promoted", [](const nb::args& values) {
    Operands operands(CurrentContext());
    for (const nb::handle value : values) operands.Add(value.ptr(), true);
    return ShareTensors(operands.Convert(operands.CommonDType()), values.size());
  });
}

}  // namespace tapeline::python
