// Operators on tensors and numbers. Unlike the named ops, they promote their operands' dtypes.
#pragma once

#include "tapeline/cpp/ops.hpp"

namespace tl {
namespace detail {

template <typename T>
concept TensorLike = std::is_base_of_v<Tensor, T>;
template <typename A, typename B>
concept Operands =
    (TensorLike<A> && (TensorLike<B> || Element<B>)) || (Element<A> && TensorLike<B>);

// A number takes its dtype from the tensor that it meets.
template <Element T>
Tensor Beside(T number, const Tensor& other) {
  constexpr tl_dtype kKind = std::is_same_v<T, bool> ? TL_BOOL
                             : std::integral<T>      ? TL_INT64
                                                     : TL_FLOAT64;
  tl_dtype dtype = 0;
  Check(tl_dtype_for_scalar(kKind, other.dtype(), &dtype));
  if constexpr (std::integral<T>) {
    return IntScalar(static_cast<int64_t>(number), dtype);
  } else {
    return Scalar(number, dtype);
  }
}

using BinaryOp = Tensor (*)(const Tensor&, const Tensor&);

[[gnu::noinline]] inline Tensor ApplyPromoted(BinaryOp op, const Tensor& a, const Tensor& b) {
  if (a.is_null() || b.is_null()) return op(a, b);
  tl_dtype dtype = 0;
  Check(tl_dtype_promote(a.dtype(), b.dtype(), &dtype));
  return op(a.dtype() == dtype ? a : Cast(a, dtype), b.dtype() == dtype ? b : Cast(b, dtype));
}

template <BinaryOp kOp, typename A, typename B>
Tensor Apply(const A& a, const B& b) {
  if constexpr (Element<A>) {
    return Apply<kOp>(Beside(a, b), b);
  } else if constexpr (Element<B>) {
    return Apply<kOp>(a, Beside(b, a));
  } else {
    return a.dtype() == b.dtype() ? kOp(a, b) : ApplyPromoted(kOp, a, b);
  }
}

}  // namespace detail

// C++ has no other way to write an operator's name once.
#define TL_OPERATOR(symbol, op)                    \
  template <typename A, typename B>                \
    requires detail::Operands<A, B>                \
  Tensor operator symbol(const A& a, const B& b) { \
    return detail::Apply<op>(a, b);                \
  }
TL_OPERATOR(+, Add)
TL_OPERATOR(-, Sub)
TL_OPERATOR(*, Mul)
TL_OPERATOR(/, Div)
TL_OPERATOR(&, BitwiseAnd)
TL_OPERATOR(|, BitwiseOr)
TL_OPERATOR(^, BitwiseXor)
TL_OPERATOR(==, Equal)
TL_OPERATOR(!=, NotEqual)
TL_OPERATOR(<, Less)
TL_OPERATOR(<=, LessEqual)
TL_OPERATOR(>, Greater)
TL_OPERATOR(>=, GreaterEqual)
#undef TL_OPERATOR

inline Tensor operator-(const Tensor& x) { return Neg(x); }
inline Tensor operator~(const Tensor& x) { return Invert(x); }

// A tensor is immutable, so these point the handle at a new one. A variable is updated, atomically.
template <typename B>
Tensor& operator+=(std::same_as<Tensor> auto& a, const B& b) {
  return a = a + b;
}
template <typename B>
Tensor& operator-=(std::same_as<Tensor> auto& a, const B& b) {
  return a = a - b;
}
template <typename B>
Tensor& operator*=(std::same_as<Tensor> auto& a, const B& b) {
  return a = a * b;
}
template <typename B>
Tensor& operator/=(std::same_as<Tensor> auto& a, const B& b) {
  return a = a / b;
}

inline void operator+=(const Variable& a, const Tensor& b) { AssignAddVariable(a, b); }
inline void operator-=(const Variable& a, const Tensor& b) { AssignSubVariable(a, b); }
void operator+=(const Variable& a, Element auto b) { a += detail::Beside(b, a); }
void operator-=(const Variable& a, Element auto b) { a -= detail::Beside(b, a); }

}  // namespace tl
