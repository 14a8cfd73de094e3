// Finding the tape, or other wrapper, that a call is meant for.
#pragma once

#include "c_api/handles.h"

namespace tapeline {

// `ctx` itself, or the nearest context of that kind under it.
template <typename Wrapper>
absl::StatusOr<Wrapper*> FindContext(tl_context* ctx, Context::Kind kind, const char* what) {
  if (!ctx) return InvalidArgument("'", what, "' is NULL");
  if (Context* found = Unwrap(ctx)->Nearest(kind)) return static_cast<Wrapper*>(found);
  return InvalidArgument("the context is not a ", what);
}

}  // namespace tapeline
