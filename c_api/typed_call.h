// What the generated typed calls, such as tl_add, are made of.
#pragma once

#include <initializer_list>

#include "c_api/handles.h"
#include "core/registry.h"

namespace tapeline {

// For an op with a fixed number of tensor inputs, no attributes and one output.
tl_status* CallPlain(const OpDef* def, tl_context* ctx, std::initializer_list<tl_tensor*> inputs,
                     tl_tensor** out) noexcept;

// For any other. Arguments are added in the order of the signature, and the first error sticks.
class TypedCall {
 public:
  TypedCall(const OpDef* def, tl_context* ctx) noexcept;
  ~TypedCall();

  TypedCall& Input(tl_tensor* input) noexcept;
  TypedCall& Input(tl_variable* input) noexcept { return Input(Wrap(Unwrap(input))); }
  TypedCall& Inputs(tl_tensor* const* inputs, size_t count) noexcept;
  // An input or an attribute that this call does not take.
  TypedCall& NoInput() noexcept;
  TypedCall& Default() noexcept;

  // One value. It is none if `value` is NULL.
  TypedCall& Value(const int64_t* value) noexcept;
  TypedCall& Value(const double* value) noexcept;
  TypedCall& Value(const bool* value) noexcept;
  TypedCall& Value(const tl_dtype* value) noexcept;
  TypedCall& Value(const char* value) noexcept;
  TypedCall& Value(tl_tensor* value) noexcept;
  TypedCall& Value(tl_function* value) noexcept;
  TypedCall& ShapeValue(const int64_t* dims, int32_t rank) noexcept;
  // A list. If it is optional, a NULL `values` means none.
  TypedCall& List(const int64_t* values, size_t count) noexcept;
  TypedCall& List(const double* values, size_t count) noexcept;

  tl_status* Run(std::initializer_list<tl_tensor**> outputs) noexcept;
  tl_status* Run(tl_tensor** outputs, size_t room) noexcept;

 private:
  template <typename Body>
  TypedCall& Try(Body body) noexcept;
  template <typename T, typename Make>
  TypedCall& AddValue(T* value, Make make) noexcept;
  template <typename Make>
  TypedCall& AddList(const void* values, size_t count, Make make) noexcept;

  const OpDef* def_;
  Context* context_;
  size_t next_input_ = 0;
  tl_status* error_ = nullptr;
  TensorPointers inputs_;
  absl::InlinedVector<Attr, 6> attrs_;
};

}  // namespace tapeline
