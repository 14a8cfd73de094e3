// Cutting a function at the ops that cannot be part of compiled code.
#pragma once

#include <vector>

#include "core/function.h"

namespace tapeline {

// A function that does the same, whose nodes are the `barriers`, and Calls of what lies between
// them. Its captures become parameters. With `rolls_back`, a Call that comes before every barrier
// does so. The pieces are traced for `backend`.
absl::StatusOr<FunctionRef> Outline(const Function& function, const std::vector<bool>& barriers,
                                    const Backend* backend, bool rolls_back);

// Whether the node begins or ends a profile range.
bool IsRangeMarker(const Node& node);

}  // namespace tapeline
