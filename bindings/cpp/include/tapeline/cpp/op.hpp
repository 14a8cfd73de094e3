// Running an op by its type, which is the way to reach a plugin's.
#pragma once

#include <concepts>
#include <optional>
#include <string_view>

#include "tapeline/cpp/tensor.hpp"

namespace tl {

//   Tensor y = Op("MovingSum").Input(x).Set("width", 3).Run()[0];
class Op {
 public:
  explicit Op(const char* type) : op_(detail::New<tl_op>(tl_op_new, Current(), type)) {}

  tl_op* get() const { return op_.get(); }

  Op& Input(const Tensor& input) { return Do(tl_op_add_input, input.get()); }
  Op& Input(List<Tensor> inputs) {
    return Do(tl_op_add_inputs, detail::Pointers(inputs), inputs.size());
  }

  template <Element T>
  Op& Set(const char* name, T value) {
    if constexpr (std::is_same_v<T, bool>) {
      return Do(tl_op_set_bool, name, value);
    } else if constexpr (std::integral<T>) {
      return Do(tl_op_set_int, name, static_cast<int64_t>(value));
    } else {
      return Do(tl_op_set_float, name, static_cast<double>(value));
    }
  }
  Op& Set(const char* name, std::string_view value) {
    return Do(tl_op_set_string, name, value.data(), value.size());
  }
  Op& SetInts(const char* name, Ints values) {
    return Do(tl_op_set_ints, name, values.data(), values.size());
  }
  Op& Set(const char* name, const Tensor& value) { return Do(tl_op_set_tensor, name, value.get()); }
  Op& SetFloats(const char* name, Floats values) {
    return Do(tl_op_set_floats, name, values.data(), values.size());
  }
  Op& SetDType(const char* name, tl_dtype value) { return Do(tl_op_set_dtype, name, value); }
  Op& SetShape(const char* name, Ints dims) {
    return Do(tl_op_set_shape, name, dims.data(), dims.rank());
  }

  Tensors Run() {
    size_t count = 0;
    Do(tl_op_num_outputs, &count);
    Tensors outputs(count);
    Do(tl_op_execute, detail::Slots(outputs), &count);
    return outputs;
  }

 private:
  Op& Do(auto call, auto... arguments) {
    Check(call(get(), arguments...));
    return *this;
  }

  detail::Unique<tl_op, tl_op_release> op_;
};

namespace detail {

template <typename T>
const T* PointerTo(const std::optional<T>& value) {
  return value ? &*value : nullptr;
}

}  // namespace detail
}  // namespace tl
