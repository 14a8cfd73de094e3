// Stands between the whole process and its heap, to count allocations and to make one fail.
#pragma once

#include <cstdint>

namespace tapeline::conformance {

// The number so far, on all threads. Under a sanitizer those of malloc are not seen.
int64_t AllocationCount();
// Lets `count` of libtapeline.so's allocations pass, and fails the next. A negative count fails
// none. Gives what was left of the last count, which is negative if its failure has happened.
int64_t FailAllocationAfter(int64_t count);

}  // namespace tapeline::conformance
