// Stands between the whole process and its heap, to count allocations and to make one fail.
#pragma once

#include <cstdint>

namespace tapeline::conformance {

// The number so far, on all threads. Under a sanitizer only those of operator new are seen.
int64_t AllocationCount();
// Lets `count` allocations pass, and fails the next. A negative count fails none.
void FailAllocationAfter(int64_t count);

}  // namespace tapeline::conformance
