// A tracing backend as the library sees it. c_api/ adapts modules' function tables to this.
#pragma once

#include <memory>
#include <string>

#include "core/context.h"

namespace tapeline {

// Receives a function, piece by piece.
class TraceSink {
 public:
  virtual ~TraceSink() = default;
  virtual absl::Status AddInput(const std::string& name, Tensor& symbol) = 0;
  virtual absl::Status AddOp(const Op& op, TensorSpan outputs) = 0;
  virtual absl::Status Finish(TensorSpan outputs) = 0;
};

// One function in a backend's own form.
class BackendTrace : public TraceSink {
 public:
  virtual absl::StatusOr<std::string> Print(const std::string& stage) const = 0;

  // Sends a specialised function to a plan context. `inputs` are in the order of AddInput.
  virtual absl::Status Compile(Context& plan, TensorSpan inputs,
                               absl::Span<TensorRef> outputs) const = 0;
};

// Lives as long as the process.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual const char* name() const = 0;
  virtual absl::StatusOr<std::unique_ptr<BackendTrace>> NewTrace(const std::string& name) const = 0;

  // Whether to be given the primitives of a composite that has an eager kernel.
  virtual bool WantsDecomposed(const Op& op) const = 0;
};

}  // namespace tapeline
