// The operators of tensors and variables, and indexing by integers and slices.
#include "bindings/python/src/op.h"
#include "bindings/python/src/operands.h"
#include "bindings/python/src/scope.h"
#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

// An op that is looked up on first use, since tapeline.ops is imported after the extension.
struct LazyOp {
  const char* type;
  Op* op = nullptr;

  nb::object operator()(PyObject* const* args, size_t count) {
    if (!op) op = &Op::Find(type);
    return op->Call(args, count);
  }
};

template <size_t kSize>
struct OpType {
  constexpr OpType(const char (&literal)[kSize]) { std::copy_n(literal, kSize, text); }
  char text[kSize]{};
};

template <OpType kType>
constinit LazyOp op_of{kType.text};

PyObject* Apply(LazyOp& op, PyObject* a, PyObject* b) {
  if (!(IsTensor(a) || IsOperand(a)) || !(IsTensor(b) || IsOperand(b))) Py_RETURN_NOTIMPLEMENTED;
  PyObject* const args[] = {a, b};
  return Slot([&] { return op(args, 2); });
}

template <OpType kType>
PyObject* Unary(PyObject* x) {
  return Slot([&] { return op_of<kType>(&x, 1); });
}

template <OpType kType>
PyObject* Binary(PyObject* a, PyObject* b) {
  return Apply(op_of<kType>, a, b);
}

PyObject* Power(PyObject* a, PyObject* b, PyObject* modulus) {
  return modulus == Py_None ? Binary<"Pow">(a, b) : Py_NewRef(Py_NotImplemented);
}

PyObject* Compare(PyObject* a, PyObject* b, int comparison) {
  static LazyOp ops[] = {{"Less"},     {"LessEqual"}, {"Equal"},
                         {"NotEqual"}, {"Greater"},   {"GreaterEqual"}};
  static_assert(Py_LT == 0 && Py_EQ == 2 && Py_GE == 5);
  return Apply(ops[comparison], a, b);
}

// An augmented assignment to a variable gives the variable, or NotImplemented, or fails.
PyObject* Updated(PyObject* variable, PyObject* outcome) {
  if (!outcome || outcome == Py_NotImplemented) return outcome;
  Py_DECREF(outcome);
  return Py_NewRef(variable);
}

template <OpType kUpdate>
PyObject* Accumulate(PyObject* variable, PyObject* operand) {
  return Updated(variable, Binary<kUpdate>(variable, operand));
}

template <OpType kType>
PyObject* Assign(PyObject* variable, PyObject* operand) {
  PyObject* const value = Binary<kType>(variable, operand);
  if (!value || value == Py_NotImplemented) return value;
  return Accumulate<"AssignVariable">(variable, nb::steal(value).ptr());
}

PyObject* AssignPower(PyObject* variable, PyObject* operand, PyObject*) {
  return Assign<"Pow">(variable, operand);
}

// Indexes a tensor of known shape by Python integers and slices of them. Gives null for any other
// index, and for one with a mistake in it.
nb::object SliceSimply(tl_tensor* tensor, PyObject* const* items, Py_ssize_t count) {
  const int32_t rank = tl_tensor_rank(tensor);
  if (tl_tensor_size(tensor) < 0 || count > rank) return {};
  const int64_t* dims = tl_tensor_dims(tensor);
  int64_t begin[TL_MAX_RANK], end[TL_MAX_RANK], step[TL_MAX_RANK], kept[TL_MAX_RANK];
  int32_t num_kept = 0;
  for (int32_t axis = 0; axis < rank; ++axis) {
    Py_ssize_t first = 0, last = dims[axis], stride = 1;
    PyObject* const item = axis < count ? items[axis] : nullptr;
    if (item && PyLong_CheckExact(item)) {
      first = PyNumber_AsSsize_t(item, nullptr);
      if (first < -dims[axis] || first >= dims[axis]) return {};
      if (first < 0) first += dims[axis];
      last = first + 1;
    } else {
      if (item && !PySlice_Check(item)) return {};
      if (item && PySlice_Unpack(item, &first, &last, &stride) < 0) throw nb::python_error();
      kept[num_kept++] = PySlice_AdjustIndices(dims[axis], &first, &last, stride);
      if (kept[num_kept - 1] == 0) first = last = 0;
      if (last < 0) last = -dims[axis] - 1;  // past the start, not counted from the end
    }
    begin[axis] = first;
    end[axis] = last;
    step[axis] = stride;
  }
  tl_context* const context = CurrentContext();
  nb::object sliced = MakeTensor(
      [&](auto out) { return tl_slice(context, tensor, begin, rank, end, rank, step, rank, out); });
  if (num_kept == rank) return sliced;
  return MakeTensor(
      [&](auto out) { return tl_reshape(context, HandleOf(sliced.ptr()), kept, num_kept, out); });
}

}  // namespace

PyObject* Subscript(PyObject* tensor, PyObject* index) {
  return Slot([&] {
    const bool is_tuple = PyTuple_CheckExact(index);
    nb::object result =
        SliceSimply(HandleOf(tensor), is_tuple ? PySequence_Fast_ITEMS(index) : &index,
                    is_tuple ? PyTuple_GET_SIZE(index) : 1);
    if (result) return result;
    static const nb::handle get_item = Imported("_indexing", "get_item").release();
    return get_item(nb::handle(tensor), nb::handle(index));
  });
}

void AddOperatorSlots(Buffer<PyType_Slot>& slots) {
  for (const PyType_Slot& slot : {
           TypeSlot(Py_nb_add, Binary<"Add">),
           TypeSlot(Py_nb_subtract, Binary<"Sub">),
           TypeSlot(Py_nb_multiply, Binary<"Mul">),
           TypeSlot(Py_nb_true_divide, Binary<"Div">),
           TypeSlot(Py_nb_floor_divide, Binary<"FloorDiv">),
           TypeSlot(Py_nb_remainder, Binary<"FloorMod">),
           TypeSlot(Py_nb_matrix_multiply, Binary<"MatMul">),
           TypeSlot(Py_nb_and, Binary<"BitwiseAnd">),
           TypeSlot(Py_nb_or, Binary<"BitwiseOr">),
           TypeSlot(Py_nb_xor, Binary<"BitwiseXor">),
           TypeSlot(Py_nb_lshift, Binary<"LeftShift">),
           TypeSlot(Py_nb_rshift, Binary<"RightShift">),
           TypeSlot(Py_nb_power, Power),
           TypeSlot(Py_nb_negative, Unary<"Neg">),
           TypeSlot(Py_nb_positive, Unary<"Identity">),
           TypeSlot(Py_nb_absolute, Unary<"Abs">),
           TypeSlot(Py_nb_invert, Unary<"Invert">),
           TypeSlot(Py_tp_richcompare, Compare),
       }) {
    slots.push_back(slot);
  }
}

void AddVariableOperatorSlots(Buffer<PyType_Slot>& slots) {
  for (const PyType_Slot& slot : {
           TypeSlot(Py_nb_inplace_add, Accumulate<"AssignAddVariable">),
           TypeSlot(Py_nb_inplace_subtract, Accumulate<"AssignSubVariable">),
           TypeSlot(Py_nb_inplace_multiply, Assign<"Mul">),
           TypeSlot(Py_nb_inplace_true_divide, Assign<"Div">),
           TypeSlot(Py_nb_inplace_floor_divide, Assign<"FloorDiv">),
           TypeSlot(Py_nb_inplace_remainder, Assign<"FloorMod">),
           TypeSlot(Py_nb_inplace_matrix_multiply, Assign<"MatMul">),
           TypeSlot(Py_nb_inplace_and, Assign<"BitwiseAnd">),
           TypeSlot(Py_nb_inplace_or, Assign<"BitwiseOr">),
           TypeSlot(Py_nb_inplace_xor, Assign<"BitwiseXor">),
           TypeSlot(Py_nb_inplace_lshift, Assign<"LeftShift">),
           TypeSlot(Py_nb_inplace_rshift, Assign<"RightShift">),
           TypeSlot(Py_nb_inplace_power, AssignPower),
       }) {
    slots.push_back(slot);
  }
}

}  // namespace tapeline::python
