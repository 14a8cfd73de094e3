#include "core/attr.h"

#include <algorithm>
#include <bit>

#include "absl/hash/hash.h"
#include "core/function.h"

namespace tapeline {
namespace {

template <typename T>
struct Box final : Object {
  explicit Box(T boxed) : value(std::move(boxed)) {}
  T value;
};

}  // namespace

const char* Name(AttrKind kind) {
  static constexpr const char* kNames[] = {"none",  "string", "int",    "float",    "bool",
                                           "dtype", "shape",  "tensor", "function", "opaque"};
  return kNames[static_cast<int>(kind)];
}

Attr::Attr(DimSpan list) : kind_(AttrKind::kInt), is_list_(true), ints_(list.begin(), list.end()) {}
Attr::Attr(const Shape& value) : kind_(AttrKind::kShape), int_(value.rank()), ints_(value.dims) {}
Attr::Attr(absl::string_view value)
    : kind_(AttrKind::kString), object_(MakeRef<Box<std::string>>(std::string(value))) {}
Attr::Attr(TensorRef value) : kind_(AttrKind::kTensor), object_(std::move(value)) {}
Attr::Attr(Ref<const Function> value) : kind_(AttrKind::kFunction), object_(std::move(value)) {}

Attr Attr::Opaque(Ref<const Object> value) {
  Attr attr;
  attr.kind_ = AttrKind::kOpaque;
  attr.object_ = std::move(value);
  return attr;
}

Attr Attr::List(AttrKind kind, std::vector<Attr> items) {
  Attr attr;
  attr.kind_ = kind;
  attr.is_list_ = true;
  if (kind == AttrKind::kInt) {
    for (const Attr& item : items) attr.ints_.push_back(item.as_int());
  } else {
    attr.object_ = MakeRef<Box<std::vector<Attr>>>(std::move(items));
  }
  return attr;
}

Attr::Attr(const Attr&) = default;
Attr::Attr(Attr&&) noexcept = default;
Attr& Attr::operator=(const Attr&) = default;
Attr& Attr::operator=(Attr&&) noexcept = default;
Attr::~Attr() = default;

const std::string& Attr::as_string() const { return as_opaque<Box<std::string>>().value; }
Tensor& Attr::as_tensor() const { return const_cast<Tensor&>(as_opaque<Tensor>()); }
const Function& Attr::as_function() const { return as_opaque<Function>(); }
AttrSpan Attr::items() const { return as_opaque<Box<std::vector<Attr>>>().value; }

size_t Attr::count() const {
  if (!is_list_) return is_none() ? 0 : 1;
  return kind_ == AttrKind::kInt ? ints_.size() : items().size();
}

bool Attr::operator==(const Attr& other) const {
  if (kind_ != other.kind_ || is_list_ != other.is_list_ || ints_ != other.ints_) return false;
  if (is_list_) return kind_ == AttrKind::kInt || std::ranges::equal(items(), other.items());
  if (kind_ == AttrKind::kString) return as_string() == other.as_string();
  if (kind_ == AttrKind::kFloat) {
    return std::bit_cast<int64_t>(float_) == std::bit_cast<int64_t>(other.float_);
  }
  return int_ == other.int_ && object_.get() == other.object_.get();
}

size_t Attr::Hash() const {
  const bool by_identity = !is_list_ && kind_ != AttrKind::kString;
  return absl::HashOf(kind_ == AttrKind::kFloat ? std::bit_cast<int64_t>(float_) : int_, as_ints(),
                      by_identity ? object_.get() : nullptr);
}

}  // namespace tapeline
