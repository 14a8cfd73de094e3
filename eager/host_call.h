// What a HostCall op carries.
#pragma once

#include "core/context.h"

namespace tapeline {

class HostCallback : public Object {
 public:
  // `context` is eager, and the inputs are dense.
  virtual absl::Status Run(Context& context, TensorSpan inputs,
                           absl::Span<TensorRef> outputs) const = 0;
};

}  // namespace tapeline
