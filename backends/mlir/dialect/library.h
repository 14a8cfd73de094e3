// The library as this module sees it: owned handles, statuses, and the host's table.
#pragma once

#include <exception>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "core/status.h"
#include "tapeline/backend.h"
#include "tapeline/operation.h"

namespace tapeline::compiler {

// Set once, before anything else in the module runs.
inline const tl_backend_host* host = nullptr;

template <auto kRelease>
struct Releaser {
  void operator()(auto* handle) const { kRelease(handle); }
};

using OwnedTensor = std::unique_ptr<tl_tensor, Releaser<tl_tensor_release>>;
using OwnedOp = std::unique_ptr<tl_op, Releaser<tl_op_release>>;
using OwnedAttr = std::unique_ptr<tl_attr, Releaser<tl_attr_release>>;

// Takes ownership of `status`.
inline absl::Status Check(tl_status* status) {
  if (status == nullptr) return absl::OkStatus();
  const std::unique_ptr<tl_status, Releaser<tl_status_release>> owned(status);
  return {static_cast<absl::StatusCode>(tl_status_code(status)), tl_status_message(status)};
}

// Runs the body of a callback, from which no exception may escape.
template <typename Body>
tl_status* Guard(Body body) {
  try {
    const absl::Status status = body();
    if (status.ok()) return nullptr;
    return tl_status_new(static_cast<tl_code>(status.code()),
                         std::string(status.message()).c_str());
  } catch (const std::bad_alloc&) {
    return tl_status_new(TL_RESOURCE_EXHAUSTED, "the mlir backend ran out of memory");
  } catch (const std::exception& error) {
    return tl_status_new(TL_INTERNAL, error.what());
  }
}

}  // namespace tapeline::compiler
