#include "bindings/python/src/operands.h"

#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

// TL_BOOL, TL_INT64 or TL_FLOAT64, which are in order of width; or 0 for anything else.
tl_dtype ScalarKind(PyObject* value) {
  if (PyLong_Check(value)) return PyBool_Check(value) ? TL_BOOL : TL_INT64;
  return PyFloat_Check(value) ? TL_FLOAT64 : 0;
}

tl_dtype Promote(tl_dtype a, tl_dtype b) {
  if (a != 0 && a != b) Check(tl_dtype_promote(a, b, &b));
  return b;
}

tl_dtype ForScalar(tl_dtype kind, tl_dtype other) {
  Check(tl_dtype_for_scalar(kind, other, &other));
  return other;
}

// The bits of an integer that fits `dtype`.
int64_t ToInteger(PyObject* value, tl_dtype dtype) {
  int overflow = 0;
  const int64_t number = PyLong_AsLongLongAndOverflow(value, &overflow);
  if (overflow > 0 && dtype == TL_UINT64) {
    const uint64_t large = PyLong_AsUnsignedLongLong(value);
    if (!PyErr_Occurred()) return static_cast<int64_t>(large);
    PyErr_Clear();
  }
  const bool is_signed = dtype >= TL_INT8 && dtype <= TL_INT64;
  const int value_bits = std::min<int>(8 * tl_dtype_size(dtype) - is_signed, 63);
  const int64_t rest = number >> value_bits;
  if (!overflow && (rest == 0 || (rest == -1 && is_signed))) return number;
  Raise("IntegerOverflowError",
        std::string("a Python integer does not fit ") + tl_dtype_name(dtype));
}

}  // namespace

bool IsOperand(PyObject* value) {
  return IsTensor(value) || ScalarKind(value) || PyList_Check(value) || PyTuple_Check(value) ||
         PyObject_HasAttrString(value, "__array_interface__");
}

tl_tensor* Operands::Own(tl_tensor* tensor) {
  OwnedTensor owner(tensor);
  owned_.push_back(tensor);
  return owner.release();
}

tl_dtype Operands::CommonDType() {
  tl_dtype common = 0, widest_scalar = 0;
  bool has_arrays = false;
  for (const auto [object, promoted] : values_) {
    const bool is_tensor = IsTensor(object);
    const tl_dtype kind = is_tensor ? 0 : ScalarKind(object);
    handles_.push_back(is_tensor ? HandleOf(object) : nullptr);
    has_arrays |= !is_tensor && !kind;
    if (!promoted) continue;
    if (is_tensor) common = Promote(common, tl_tensor_dtype(HandleOf(object)));
    widest_scalar = std::max(widest_scalar, kind);
  }
  for (size_t i = 0; has_arrays && i < values_.size(); ++i) {
    const auto [object, promoted] = values_[i];
    if (handles_[i] || ScalarKind(object)) continue;
    // The floats in a list adopt the tensors' dtype, as a single float would.
    const nb::handle hint = promoted && IsFloat(common) ? DTypeObject(common) : Py_None;
    static const nb::handle as_operand = Imported("_conversion", "as_operand").release();
    const nb::object tensor = as_operand(nb::handle(object), hint);
    handles_[i] = Own(tl_tensor_retain(RequireTensor(tensor)));
    if (promoted) common = Promote(common, tl_tensor_dtype(handles_[i]));
  }
  return widest_scalar && !IsFloat(common) ? ForScalar(widest_scalar, common) : common;
}

tl_tensor* Operands::FromScalar(PyObject* scalar, tl_dtype dtype) {
  tl_tensor* tensor = nullptr;
  if (IsFloat(dtype)) {
    const double number = PyFloat_AsDouble(scalar);
    if (number == -1 && PyErr_Occurred()) throw nb::python_error();
    Check(tl_scalar(context_, number, dtype, &tensor));
  } else {
    Check(tl_int_scalar(context_, ToInteger(scalar, dtype), dtype, &tensor));
  }
  return Own(tensor);
}

tl_tensor* const* Operands::Convert(tl_dtype common) {
  for (size_t i = 0; i < values_.size(); ++i) {
    const auto [object, promoted] = values_[i];
    if (!handles_[i]) {
      handles_[i] = FromScalar(object, promoted ? common : ForScalar(ScalarKind(object), 0));
    } else if (promoted && tl_tensor_dtype(handles_[i]) != common) {
      tl_tensor* cast = nullptr;
      Check(tl_cast(context_, handles_[i], common, &cast));
      handles_[i] = Own(cast);
    }
  }
  return handles_.data();
}

}  // namespace tapeline::python
