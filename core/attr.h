// Attributes: the constant arguments of an operation.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/object.h"
#include "core/shape.h"
#include "core/tensor.h"

namespace tapeline {

class Function;

// Numbered as in the C ABI.
enum class AttrKind : uint8_t {
  kNone,
  kString,
  kInt,
  kFloat,
  kBool,
  kDType,
  kShape,
  kTensor,
  kFunction,
  kOpaque,
};

const char* Name(AttrKind kind);

// One value, a list of values of one kind, or none. Numbers, shapes and short lists of integers
// need no allocation. An accessor must match the kind, which an op's signature guarantees.
class Attr {
 public:
  Attr() = default;
  template <std::integral T>
  Attr(T value)
      : kind_(std::is_same_v<T, bool> ? AttrKind::kBool : AttrKind::kInt),
        int_(static_cast<int64_t>(value)) {}
  Attr(double value) : kind_(AttrKind::kFloat), float_(value) {}
  Attr(DType value) : kind_(AttrKind::kDType), int_(Index(value)) {}
  Attr(DimSpan list);
  Attr(const Dims& list) : Attr(DimSpan(list)) {}
  Attr(const Shape& value);
  Attr(absl::string_view value);
  Attr(const std::string& value) : Attr(absl::string_view(value)) {}
  Attr(const char* value) : Attr(absl::string_view(value)) {}
  Attr(TensorRef value);
  Attr(Ref<const Function> value);
  static Attr Opaque(Ref<const Object> value);
  static Attr List(AttrKind kind, std::vector<Attr> items);

  // Out of line, since every use would otherwise carry a copy of these.
  Attr(const Attr&);
  Attr(Attr&&) noexcept;
  Attr& operator=(const Attr&);
  Attr& operator=(Attr&&) noexcept;
  ~Attr();

  AttrKind kind() const { return kind_; }
  bool is_none() const { return kind_ == AttrKind::kNone; }
  bool is_list() const { return is_list_; }

  int64_t as_int() const { return int_; }
  double as_float() const { return float_; }
  bool as_bool() const { return int_ != 0; }
  DType as_dtype() const { return static_cast<DType>(int_); }
  DimSpan as_ints() const { return ints_; }  // a list of integers, or a shape's dimensions
  Shape as_shape() const { return int_ == kUnknownRank ? Shape::Unknown() : Shape(ints_); }
  const std::string& as_string() const;
  Tensor& as_tensor() const;
  const Function& as_function() const;
  template <typename T>
  const T& as_opaque() const {
    return static_cast<const T&>(*object_);
  }
  absl::Span<const Attr> items() const;  // a list of anything but integers

  // The length of a list, 1 for a single value, and 0 for none.
  size_t count() const;

  // Floats are compared bit for bit; tensors, functions and opaque values by identity.
  bool operator==(const Attr& other) const;
  size_t Hash() const;

 private:
  AttrKind kind_ = AttrKind::kNone;
  bool is_list_ = false;
  union {
    int64_t int_ = 0;
    double float_;
  };
  Dims ints_;
  Ref<const Object> object_;
};

using AttrSpan = absl::Span<const Attr>;

}  // namespace tapeline
