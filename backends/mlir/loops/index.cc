#include "backends/mlir/loops/index.h"

#include <algorithm>

namespace tapeline::compiler {

Value Index::value() const {
  if (is_constant()) return builder_->Int64(constant_);
  if (constant_ == 0) return variable_;
  return builder_->Pure("arith.addi", {variable_, builder_->Int64(constant_)});
}

Index Index::Apply(std::string_view op, Value a, Value b) const {
  return {*builder_, builder_->Pure(op, {a, b})};
}

Index Index::operator+(const Index& other) const {
  Index sum = is_constant()         ? other
              : other.is_constant() ? *this
                                    : Apply("arith.addi", variable_, other.variable_);
  sum.constant_ = constant_ + other.constant_;
  return sum;
}

Index Index::operator*(int64_t factor) const {
  if (is_constant() || factor == 0) return {*builder_, constant_ * factor};
  if (factor == 1) return *this;
  return Apply("arith.muli", variable_, builder_->Int64(factor)) + constant_ * factor;
}

Index Index::operator/(int64_t divisor) const {
  if (is_constant()) return {*builder_, constant_ / divisor};
  return divisor == 1 ? *this : Apply("arith.divui", value(), builder_->Int64(divisor));
}

Index Index::operator%(int64_t divisor) const {
  if (is_constant() || divisor == 1) return {*builder_, constant_ % divisor};
  return Apply("arith.remui", value(), builder_->Int64(divisor));
}

Index Index::AtMost(const Index& limit) const {
  if (is_constant() && limit.is_constant())
    return {*builder_, std::min(constant_, limit.constant_)};
  return Apply("arith.minui", value(), limit.value());
}

Index Index::Through(const Layout& layout) const {
  Index offset(*builder_, layout.offset());
  int64_t weight = layout.size();
  for (const Layout::Dim& dim : layout.dims()) {
    const bool outermost = &dim == layout.dims().data();
    weight /= dim.size;
    if (dim.stride == 0) continue;
    offset = offset + (outermost ? *this / weight : *this / weight % dim.size) * dim.stride;
  }
  return offset;
}

Value Index::In(Value array, int bytes) const {
  if (!is_constant()) array = builder_->Offset(array, variable_, bytes);
  return constant_ == 0 ? array : builder_->Offset(array, builder_->Int64(constant_), bytes);
}

}  // namespace tapeline::compiler
