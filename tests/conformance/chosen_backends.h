// The backends that the parameterised tests are repeated on.
#pragma once

namespace tapeline::conformance {

// To be called before GoogleTest starts. Without a call, every backend is tested.
void ChooseBackend(const char* name);

}  // namespace tapeline::conformance
