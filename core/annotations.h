// The annotations that the library itself puts on ops.
#pragma once

namespace tapeline {

// The type of the composite that an op was expanded from. Errors name it, since the user wrote it.
inline constexpr char kPartOf[] = "_part_of";

}  // namespace tapeline
