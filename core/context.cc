#include "core/context.h"

#include <memory>

#include "core/function_scope.h"

namespace tapeline {

Context::Context(Kind kind, Context* parent)
    : kind_(kind),
      parent_(Share(parent)),
      root_(parent ? parent->root_ : this),
      pool_(parent ? parent->pool_ : nullptr) {
  if (kind == kPool) pool_ = this;
}

Context::~Context() { delete functions_.load(std::memory_order_acquire); }

Context* Context::Nearest(Kind kind) {
  Context* context = this;
  while (context && context->kind_ != kind) context = context->parent();
  return context;
}

FunctionScope& Context::functions() {
  FunctionScope* scope = functions_.load(std::memory_order_acquire);
  if (scope) return *scope;
  auto fresh = std::make_unique<FunctionScope>();
  return functions_.compare_exchange_strong(scope, fresh.get()) ? *fresh.release() : *scope;
}

FunctionRef Context::FindFunction(absl::string_view name) const {
  for (const Context* context = this; context; context = context->outer()) {
    const FunctionScope* scope = context->functions_.load(std::memory_order_acquire);
    if (FunctionRef found = scope ? scope->Find(name) : nullptr) return found;
  }
  return nullptr;
}

}  // namespace tapeline
