// Making and passing on errors. Every failure inside the library is an absl::Status.
#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define TL_RETURN_IF_ERROR(...)                                  \
  do {                                                           \
    if (absl::Status tl_error = (__VA_ARGS__); !tl_error.ok()) { \
      return tl_error;                                           \
    }                                                            \
  } while (false)

#define TL_JOIN_EXPANDED(a, b) a##b
#define TL_JOIN(a, b) TL_JOIN_EXPANDED(a, b)

// Declares or assigns `target` from an absl::StatusOr, or returns its error.
#define TL_ASSIGN_OR_RETURN(target, ...)                                                \
  auto TL_JOIN(tl_result, __LINE__) = (__VA_ARGS__);                                    \
  if (!TL_JOIN(tl_result, __LINE__).ok()) return TL_JOIN(tl_result, __LINE__).status(); \
  target = *std::move(TL_JOIN(tl_result, __LINE__))

namespace tapeline {

// An error whose message is the parts, joined. It is cold, to keep formatting off hot paths.
template <typename... Parts>
[[gnu::cold, gnu::noinline]] absl::Status Error(absl::StatusCode code, const Parts&... parts) {
  return absl::Status(code, absl::StrCat(parts...));
}

template <typename... Parts>
absl::Status InvalidArgument(const Parts&... parts) {
  return Error(absl::StatusCode::kInvalidArgument, parts...);
}

template <typename... Parts>
absl::Status OutOfRange(const Parts&... parts) {
  return Error(absl::StatusCode::kOutOfRange, parts...);
}

template <typename... Parts>
absl::Status FailedPrecondition(const Parts&... parts) {
  return Error(absl::StatusCode::kFailedPrecondition, parts...);
}

template <typename... Parts>
absl::Status Unimplemented(const Parts&... parts) {
  return Error(absl::StatusCode::kUnimplemented, parts...);
}

}  // namespace tapeline
