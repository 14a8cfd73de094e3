// The operators of tensors and variables, and the common kinds of index.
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

// An index of Python integers, slices, None and an ellipsis, for a tensor of known shape.
class BasicIndex {
 public:
  explicit BasicIndex(tl_tensor* tensor)
      : tensor_(tensor), dims_(tl_tensor_dims(tensor)), rank_(tl_tensor_rank(tensor)) {}

  // Gives null for any other index, and for one with a mistake in it.
  nb::object Apply(PyObject* const* items, Py_ssize_t count) {
    const Py_ssize_t ellipses = std::count(items, items + count, Py_Ellipsis);
    const Py_ssize_t spare = rank_ - (count - ellipses - std::count(items, items + count, Py_None));
    if (tl_tensor_size(tensor_) < 0 || ellipses > 1 || spare < 0) return {};
    for (Py_ssize_t i = 0; i < count; ++i) {
      if (items[i] == Py_Ellipsis) {
        KeepWhole(spare);
      } else if (!Add(items[i])) {
        return {};
      }
    }
    KeepWhole(rank_ - axis_);

    tl_context* const context = CurrentContext();
    nb::object sliced = MakeTensor([&](auto out) {
      return tl_slice(context, tensor_, begin_, rank_, end_, rank_, step_, rank_, out);
    });
    if (!changes_rank_) return sliced;
    return MakeTensor([&](auto out) {
      return tl_reshape(context, HandleOf(sliced.ptr()), shape_.data(), shape_.size(), out);
    });
  }

 private:
  bool Add(PyObject* item) {
    changes_rank_ |= !PySlice_Check(item);
    if (item == Py_None) {
      shape_.push_back(1);
      return true;
    }
    const int64_t dim = dims_[axis_];
    if (PyLong_CheckExact(item)) {
      const Py_ssize_t index = PyNumber_AsSsize_t(item, nullptr);
      if (index < -dim || index >= dim) return false;
      Cut(index, index == -1 ? dim : index + 1, 1);
      return true;
    }
    if (!PySlice_Check(item)) return false;
    Py_ssize_t first = 0, last = 0, step = 0;
    if (PySlice_Unpack(item, &first, &last, &step) < 0) throw nb::python_error();
    const Py_ssize_t length = PySlice_AdjustIndices(dim, &first, &last, step);
    shape_.push_back(length);
    if (length == 0) first = last = 0;
    Cut(first, last < 0 ? -dim - 1 : last, step);  // past the start, not counted from the end
    return true;
  }

  void KeepWhole(Py_ssize_t axes) {
    for (; axes > 0; --axes) {
      shape_.push_back(dims_[axis_]);
      Cut(0, dims_[axis_], 1);
    }
  }

  void Cut(int64_t begin, int64_t end, int64_t step) {
    begin_[axis_] = begin;
    end_[axis_] = end;
    step_[axis_++] = step;
  }

  tl_tensor* tensor_;
  const int64_t* dims_;
  int32_t rank_;
  int32_t axis_ = 0;
  int64_t begin_[TL_MAX_RANK], end_[TL_MAX_RANK], step_[TL_MAX_RANK];
  Buffer<int64_t, TL_MAX_RANK> shape_;
  bool changes_rank_ = false;
};

bool IsIntegerTensor(PyObject* value) {
  const tl_dtype dtype = IsTensor(value) ? tl_tensor_dtype(HandleOf(value)) : TL_BOOL;
  return dtype != TL_BOOL && !IsFloat(dtype);
}

}  // namespace

PyObject* Subscript(PyObject* tensor, PyObject* index) {
  return Slot([&] {
    if (IsIntegerTensor(index) && tl_tensor_rank(HandleOf(tensor)) > 0) {
      PyObject* const args[] = {tensor, index};
      return op_of<"Gather">(args, 2);
    }
    const bool is_tuple = PyTuple_CheckExact(index);
    nb::object result = BasicIndex(HandleOf(tensor))
                            .Apply(is_tuple ? PySequence_Fast_ITEMS(index) : &index,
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
