#include "core/function_scope.h"

#include "core/registry.h"

namespace tapeline {

absl::Status FunctionScope::Add(FunctionRef function) {
  const std::string& name = function->name();
  const std::lock_guard lock(mutex_);
  if (FindOp(name) || functions_.contains(name)) {
    return Error(absl::StatusCode::kAlreadyExists, "there is already an op or a function named '",
                 name, "'");
  }
  functions_.emplace(name, std::move(function));
  return absl::OkStatus();
}

absl::Status FunctionScope::Remove(absl::string_view name) {
  FunctionRef removed;  // freed after the lock, since that may run the host's destructors
  const std::lock_guard lock(mutex_);
  const auto found = functions_.find(std::string(name));
  if (found == functions_.end()) {
    return Error(absl::StatusCode::kNotFound, "no function '", name, "' was added to this context");
  }
  removed = std::move(found->second);
  functions_.erase(found);
  return absl::OkStatus();
}

FunctionRef FunctionScope::Find(absl::string_view name) const {
  const std::lock_guard lock(mutex_);
  const auto found = functions_.find(std::string(name));
  return found == functions_.end() ? nullptr : found->second;
}

}  // namespace tapeline
