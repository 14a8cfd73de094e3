// Turning Python values into an op's inputs: host scalars and arrays become tensors, and those that
// belong together are cast to one dtype.
#pragma once

#include "bindings/python/src/support.h"

namespace tapeline::python {

// Whether an operator should take this value, rather than leave it to the value's own type.
bool IsOperand(PyObject* value);

class Operands {
 public:
  explicit Operands(tl_context* context) : context_(context) {}
  Operands(const Operands&) = delete;
  Operands& operator=(const Operands&) = delete;
  ~Operands() {
    for (tl_tensor* tensor : owned_) tl_tensor_release(tensor);
  }

  // `value` must outlive this. One that is not `promoted` keeps its own dtype.
  void Add(PyObject* value, bool promoted) { values_.push_back({value, promoted}); }
  size_t size() const { return values_.size(); }

  // The dtype of the promoted operands together, or 0 if there are none.
  tl_dtype CommonDType();
  // Gives a handle for each operand. Call CommonDType first.
  tl_tensor* const* Convert(tl_dtype common);

 private:
  struct Value {
    PyObject* object;
    bool promoted;
  };

  tl_tensor* Own(tl_tensor* tensor);
  tl_tensor* FromScalar(PyObject* scalar, tl_dtype dtype);

  tl_context* context_;
  Buffer<Value> values_;
  Buffer<tl_tensor*> handles_;  // null for a host scalar, until Convert
  Buffer<tl_tensor*> owned_;
};

}  // namespace tapeline::python
