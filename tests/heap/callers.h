// Tells whose an allocation is, so that the tests' own, LLVM's and protobuf's can be spared.
#pragma once

namespace tapeline::conformance {

// Whether libtapeline.so is making the call that returns to `caller`, by itself or through the
// standard library or Abseil. This does not allocate.
bool IsLibrarysAllocation(void* caller);

}  // namespace tapeline::conformance
