// Functions that are made from another, and kept with it so that each is compiled only once.
#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "core/function.h"

namespace tapeline {

enum class Derivation : uint8_t { kStackingBody, kBackwardBody, kJvp };

// What `make` gives must not refer to `owner`.
absl::StatusOr<FunctionRef> Derived(const Function& owner, Derivation kind,
                                    std::vector<int64_t> key,
                                    absl::FunctionRef<absl::StatusOr<FunctionRef>()> make);

}  // namespace tapeline
