// Tensors and variables. A copy of either is another reference to the same thing.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "tapeline/cpp/context.hpp"

namespace tl {

template <typename T>
concept Element = std::is_arithmetic_v<T> && sizeof(T) <= sizeof(double);

template <Element T>
inline constexpr tl_dtype kDTypeOf =
    std::is_same_v<T, bool> ? TL_BOOL
    : std::is_floating_point_v<T>
        ? (sizeof(T) == sizeof(float) ? TL_FLOAT32 : TL_FLOAT64)
        : (std::is_signed_v<T> ? TL_INT8 : TL_UINT8) + std::countr_zero(sizeof(T));

class Tensor : public Handle<tl_tensor, tl_tensor_retain, tl_tensor_release> {
 public:
  using Handle::Handle;

  // Copies row-major elements.
  template <Element T>
  static Tensor From(List<T> elements, Ints dims) {
    return Tensor(detail::New<tl_tensor>(tl_tensor_new, Current(), kDTypeOf<T>, dims.data(),
                                         dims.rank(), elements.data(),
                                         elements.size() * sizeof(T)));
  }
  template <Element T>
  static Tensor Vector(List<T> elements) {
    return From(elements, {static_cast<int64_t>(elements.size())});
  }
  template <Element T>
  static Tensor Of(T value) {
    return From<T>({value}, {});
  }

  tl_dtype dtype() const { return tl_tensor_dtype(get()); }
  int32_t rank() const { return tl_tensor_rank(get()); }
  int64_t size() const { return tl_tensor_size(get()); }
  std::vector<int64_t> dims() const {
    return {tl_tensor_dims(get()), tl_tensor_dims(get()) + std::max(rank(), 0)};
  }

  // A trace could not repeat these two, so a Jit that meets one runs its function each time.
  template <Element T>
  std::vector<T> ToVector() const {
    const Tensor value = ForHost();
    if (dtype() != kDTypeOf<T>) {
      throw Error(TL_INVALID_ARGUMENT,
                  std::string("the tensor's dtype is not ") + tl_dtype_name(kDTypeOf<T>));
    }
    std::vector<std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>> elements(
        static_cast<size_t>(std::max<int64_t>(size(), 0)));
    Check(tl_tensor_read(value.get(), elements.data(), elements.size() * sizeof(T)));
    if constexpr (std::is_same_v<T, bool>) {
      return {elements.begin(), elements.end()};
    } else {
      return elements;
    }
  }
  double Item() const {
    double item = 0;
    Check(tl_tensor_item(ForHost().get(), &item));
    return item;
  }

  // The truth of the only element. A Jit keeps one trace for each path that is taken.
  explicit operator bool() const {
    bool truth = false;
    Check(tl_trace_branch(Current(), Value().get(), &truth));
    return truth;
  }

  bool is_variable() const { return tl_tensor_variable(get()) != nullptr; }
  // A snapshot of a variable, or else this tensor.
  Tensor Value() const {
    if (!is_variable()) return *this;
    return Tensor(detail::New<tl_tensor>(tl_read_variable, Current(), tl_tensor_variable(get())));
  }

 private:
  Tensor ForHost() const {
    Check(tl_trace_break(Current(), "it reads the elements of a tensor"));
    return Value();
  }
};

using Tensors = std::vector<Tensor>;

// It stands wherever a tensor is expected, and is then read.
class Variable : public Tensor {
 public:
  Variable() = default;
  // A new variable, unless this is a copy of another Variable.
  explicit Variable(const Tensor& initial)
      : Variable(Share(detail::Unique<tl_variable, tl_variable_release>(
                           detail::New<tl_variable>(tl_variable_new, Current(), initial.get()))
                           .get())) {}

  static Variable Share(tl_variable* borrowed) {
    Variable variable;
    *variable.out() = tl_tensor_retain(tl_variable_handle(borrowed));
    return variable;
  }
  tl_variable* variable() const { return tl_tensor_variable(get()); }

  void Assign(const Tensor& value) const {
    Check(tl_assign_variable(Current(), variable(), value.get()));
  }
};

namespace detail {

// A tensor is nothing but its pointer, so an array of them is one that C can read and fill.
static_assert(sizeof(Tensor) == sizeof(tl_tensor*) && std::is_standard_layout_v<Tensor>);
inline tl_tensor* const* Pointers(List<Tensor> tensors) {
  return reinterpret_cast<tl_tensor* const*>(tensors.data());
}
inline tl_tensor** Slots(Tensors& nulls) { return reinterpret_cast<tl_tensor**>(nulls.data()); }

inline Tensors Retain(tl_tensor* const* borrowed, size_t count) {
  Tensors tensors(count);
  std::transform(borrowed, borrowed + count, Slots(tensors), tl_tensor_retain);
  return tensors;
}

// The same value under a new handle, which a tape or a trace can tell from the old one.
inline Tensor Fresh(const Tensor& x) {
  return x.is_variable() ? x : Tensor(New<tl_tensor>(tl_identity, Current(), x.get()));
}

// Runs a user's function for a callback that was given `pool`, and hands over its `count` results.
tl_status* Answer(tl_context* pool, tl_tensor** outputs, size_t count, auto&& function) noexcept {
  return Catch([&] {
    const Tensors results = RunIn(tl_context_parent(pool), function);
    if (results.size() != count) {
      throw Error(TL_INVALID_ARGUMENT, "the function gave " + std::to_string(results.size()) +
                                           " tensors, not " + std::to_string(count));
    }
    for (const Tensor& result : results) {
      if (!result.is_null()) Check(tl_pool_adopt(pool, tl_tensor_retain(result.get())));
      *outputs++ = result.get();
    }
  });
}

// A function that is traced gives void, a Tensor, an array of them or a vector of them.
Tensors Flatten(auto&& function) {
  using Result = decltype(function());
  if constexpr (std::is_void_v<Result>) {
    function();
    return {};
  } else if constexpr (std::is_convertible_v<Result, Tensor>) {
    return {function()};
  } else {
    const Result results = function();
    return {results.begin(), results.end()};
  }
}

template <typename Result>
auto Unflatten(Tensors tensors) {  // NOLINT(performance-unnecessary-value-param)
  if constexpr (std::is_void_v<Result>) {
    return;
  } else if constexpr (std::is_convertible_v<Result, Tensor>) {
    return std::move(tensors[0]);
  } else if constexpr (requires { std::tuple_size<Result>::value; }) {
    std::array<Tensor, std::tuple_size_v<Result>> results;
    std::ranges::move(tensors, results.begin());
    return results;
  } else {
    return tensors;
  }
}

}  // namespace detail
}  // namespace tl
