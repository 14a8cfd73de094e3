// How a translation gives up. Its tables then read like formulas, and no rule goes on with a value
// that is missing. Guard turns a Failure into a status before the library sees it.
#pragma once

#include <string>

#include "absl/strings/str_cat.h"
#include "backends/graphdef/handles.h"

namespace tapeline::graphdef {

struct Failure {
  tl_code code;
  std::string message;
};

template <typename... Parts>
[[noreturn, gnu::noinline]] void Fail(tl_code code, const Parts&... parts) {
  throw Failure{code, absl::StrCat(parts...)};
}

// For what is wrong.
template <typename... Parts>
[[noreturn]] void Reject(const Parts&... parts) {
  Fail(TL_INVALID_ARGUMENT, parts...);
}

// For what is right, and cannot be translated.
template <typename... Parts>
[[noreturn]] void Refuse(const Parts&... parts) {
  Fail(TL_UNIMPLEMENTED, parts...);
}

// Takes over a status.
inline void Check(tl_status* status) {
  if (const Owned<tl_status> owned(status); owned) {
    Fail(tl_status_code(status), tl_status_message(status));
  }
}

// Calls `make` with `arguments` and the address of a handle, and owns the result.
template <typename T, typename... Parameters, typename... Arguments>
Owned<T> Make(tl_status* (*make)(Parameters...), Arguments... arguments) {
  T* made = nullptr;
  Check(make(arguments..., &made));
  return Owned<T>(made);
}

}  // namespace tapeline::graphdef
