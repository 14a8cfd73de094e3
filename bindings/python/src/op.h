// The callable for an op type. The generated module tapeline.ops makes one for each op in the
// table.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bindings/python/src/support.h"

namespace tapeline::python {

// The value of an attribute, in the fields that its kind uses.
struct AttrValue {
  bool is_none;
  bool flag;
  int64_t integer;  // a dtype too
  double number;
  const char* text;
  const int64_t* integers;
  size_t count;  // of the integers, or of the bytes of the text
  tl_tensor* tensor;
};

// Passes converted arguments on to one of the calls in tapeline/ops.h.
using TypedCall = tl_status* (*)(tl_context * ctx, tl_tensor* const* in, size_t num_in,
                                 const AttrValue* attr, tl_tensor** out);
// Null for an op that has to be built by name.
TypedCall FindTypedCall(const std::string& op_type);

class Op {
 public:
  // As tapeline._op.Op takes them.
  Op(const std::string& type, const nb::tuple& inputs, const nb::tuple& attrs, int num_outputs,
     bool is_elementwise);

  // The op that tapeline.ops made for that type.
  static Op& Find(const char* type);

  // Arguments are as for a vectorcall: inputs and then attributes.
  nb::object Call(PyObject* const* args, size_t count, PyObject* keywords = nullptr);

 private:
  struct Parameter {
    nb::object name;
    nb::object default_value;  // null if it must be given
    tl_attr_kind kind = TL_ATTR_NONE;
    bool is_list = false;
    bool is_optional = false;
    bool is_promoted = false;
    bool is_variable = false;
  };
  class Arguments;

  void Bind(PyObject* const* args, size_t count, PyObject* keywords, PyObject** bound) const;
  nb::object CallBound(PyObject* const* bound);
  nb::object CallByName(tl_context* context, const Arguments& arguments) const;
  bool TakesOnlyFloats();

  std::string type_;
  std::vector<Parameter> parameters_;
  size_t num_inputs_;
  int num_outputs_;  // -1 for a list
  TypedCall typed_call_;
  bool is_elementwise_;
  // Has one or two inputs of one dtype, no attributes, and one output.
  bool is_plain_;
  enum : uint8_t { kUnknown, kYes, kNo } takes_only_floats_ = kUnknown;
};

}  // namespace tapeline::python
