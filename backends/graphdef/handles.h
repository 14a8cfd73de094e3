// Ownership of the library's handles, and the passing up of its statuses.
#pragma once

#include <memory>
#include <string>

#include "tapeline/tapeline.h"

#define TL_TRY(call)                                       \
  do {                                                     \
    if (tl_status* const failure = (call)) return failure; \
  } while (false)

namespace tapeline::graphdef {

struct Release {
  void operator()(tl_attr* attr) const { tl_attr_release(attr); }
  void operator()(tl_context* ctx) const { tl_context_release(ctx); }
  void operator()(tl_function* function) const { tl_function_release(function); }
  void operator()(tl_op* op) const { tl_op_release(op); }
  void operator()(tl_status* status) const { tl_status_release(status); }
  void operator()(tl_tensor* tensor) const { tl_tensor_release(tensor); }
  void operator()(tl_variable* variable) const { tl_variable_release(variable); }
};

template <typename T>
using Owned = std::unique_ptr<T, Release>;

inline tl_status* Error(tl_code code, const std::string& message) {
  return tl_status_new(code, ("graphdef: " + message).c_str());
}

}  // namespace tapeline::graphdef
