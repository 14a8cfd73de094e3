// The functions that are registered by name with one context.
#pragma once

#include <mutex>
#include <string>

#include "core/function.h"
#include "core/hash_map.h"

namespace tapeline {

class FunctionScope {
 public:
  absl::Status Add(FunctionRef function);
  absl::Status Remove(absl::string_view name);
  FunctionRef Find(absl::string_view name) const;

 private:
  mutable std::mutex mutex_;
  HashMap<std::string, FunctionRef> functions_;
};

}  // namespace tapeline
