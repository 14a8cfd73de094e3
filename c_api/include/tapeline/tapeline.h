/* Tapeline: tensors, gradients and a compiler behind one C ABI.
 *
 * An operation is sent to a context, which answers with tensors or a status. Code written against
 * a context runs unchanged eagerly, in a trace, and under a gradient tape.
 *
 * These rules hold for every call:
 * - A call that can fail returns NULL on success, or a status that the caller releases. After a
 *   failure its handle outputs are NULL.
 * - Inputs are borrowed, and strings are copied. Outputs are owned by the caller, except tensors
 *   obtained through a pool, which belong to the pool.
 * - Handles keep alive what they need, and may be released in any order, on any thread. Releasing
 *   NULL does nothing.
 * - Tensors, variables, functions and eager contexts may be shared between threads. Any other
 *   handle is used by one thread at a time. Nothing depends on which thread that is. */
#ifndef TAPELINE_TAPELINE_H_
#define TAPELINE_TAPELINE_H_

#include "tapeline/base.h"
#include "tapeline/context.h"
#include "tapeline/control.h"
#include "tapeline/dlpack.h"
#include "tapeline/ffi.h"
#include "tapeline/files.h"
#include "tapeline/function.h"
#include "tapeline/memory.h"
#include "tapeline/operation.h"
#include "tapeline/ops.h"
#include "tapeline/optimizer.h"
#include "tapeline/plugin.h"
#include "tapeline/profile.h"
#include "tapeline/program.h"
#include "tapeline/random.h"
#include "tapeline/scope.h"
#include "tapeline/tape.h"
#include "tapeline/tensor.h"
#include "tapeline/trace_cache.h"
#include "tapeline/transform.h"
#include "tapeline/variable.h"

#endif /* TAPELINE_TAPELINE_H_ */
