// Finished traces, as Python holds them.
#pragma once

#include "bindings/python/src/support.h"

namespace tapeline::python {

struct FunctionHandle {
  OwnedFunction handle;
};

}  // namespace tapeline::python
