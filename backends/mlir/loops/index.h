// Non-negative integers in generated code. The constant part is kept aside, where it folds.
#pragma once

#include <cstdint>

#include "backends/mlir/emit/builder.h"
#include "backends/mlir/fusion/layout.h"

namespace tapeline::compiler {

class Index {
 public:
  Index(Builder& builder, int64_t constant) : builder_(&builder), constant_(constant) {}
  Index(Builder& builder, Value value) : builder_(&builder), variable_(value) {}

  Value value() const;

  Index operator+(const Index& other) const;
  Index operator+(int64_t constant) const { return *this + Index(*builder_, constant); }
  Index operator*(int64_t factor) const;
  Index operator/(int64_t divisor) const;
  Index operator%(int64_t divisor) const;
  Index AtMost(const Index& limit) const;
  Index AtMost(int64_t limit) const { return AtMost(Index(*builder_, limit)); }

  // Where `layout` takes this position.
  Index Through(const Layout& layout) const;
  // The address of this element of an array.
  Value In(Value array, int bytes) const;

 private:
  bool is_constant() const { return mlirValueIsNull(variable_); }
  Index Apply(std::string_view op, Value a, Value b) const;

  Builder* builder_;
  Value variable_{};
  int64_t constant_ = 0;
};

}  // namespace tapeline::compiler
