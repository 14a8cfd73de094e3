// Copying between views of any strides.
#pragma once

#include "core/view.h"
#include "eager/threads.h"

namespace tapeline {

// `from` broadcasts to the shape of `to`, and has elements of the same size. The two are the same
// view, or do not overlap.
void Copy(const View& from, const View& to, Threads threads);

}  // namespace tapeline
