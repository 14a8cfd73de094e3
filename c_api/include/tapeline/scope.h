/* Scopes that survive tracing, and calls from a function back into the host. */
#ifndef TAPELINE_SCOPE_H_
#define TAPELINE_SCOPE_H_

#include "tapeline/base.h"
#include "tapeline/tape.h"
#include "tapeline/tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tl_scope tl_scope;

/* The callbacks send operations to `ctx`, a pool that lasts for the whole scope. `enter` may set
 * `*value`, which the other two then get. `status` is the body's, borrowed; NULL is success. */
typedef tl_status* (*tl_scope_enter)(void* user_data, tl_context* ctx, tl_tensor** value);
typedef tl_status* (*tl_scope_exit)(void* user_data, tl_context* ctx, tl_tensor* value,
                                    const tl_status* status);
typedef tl_status* (*tl_scope_body)(void* user_data, tl_context* ctx, tl_tensor* value,
                                    tl_tensor** outputs, size_t num_outputs);

/* A scope can be run any number of times, and shared between threads. */
tl_status* tl_scope_new(tl_scope_enter enter, tl_scope_exit exit, void* user_data,
                        tl_destructor destructor, tl_scope** out);
void tl_scope_release(tl_scope* scope);

/* Calls `enter`, and if that succeeds, `body` and then `exit`. The body's error wins over exit's.
 *
 * A tracer calls `exit` once more, with an ABORTED status, to learn what the function must do if
 * one of the body's ops fails at run time. Either way the exit's ops run exactly once. */
tl_status* tl_scope_run(tl_context* ctx, tl_scope* scope, tl_scope_body body, void* user_data,
                        tl_tensor** outputs, size_t num_outputs);

/* A context that forwards to `parent`, and puts "NAME/" before the name of each op. */
tl_status* tl_name_scope_new(tl_context* parent, const char* name, tl_context** out);

/* Gets concrete tensors, and sets each of `outputs`. `ctx` is a pool on an eager context, which no
 * tape sees. A status with the code ABORTED, which the library keeps for itself, becomes UNKNOWN.
 */
typedef tl_status* (*tl_host_function)(void* user_data, tl_context* ctx, tl_tensor* const* inputs,
                                       size_t num_inputs, tl_tensor** outputs, size_t num_outputs);

typedef struct tl_host_callback {
  size_t struct_size; /* sizeof(tl_host_callback) */
  tl_host_function function;
  tl_gradient_function gradient_function; /* may be NULL */
  void* user_data;                        /* for both */
  tl_destructor destructor;
} tl_host_callback;

/* An op that calls the host: now, or each time that the traced function runs. Its outputs have the
 * given types; `output_dims` holds the dimensions of all of them, one after another.
 *
 * A callback with outputs runs at its place in the program, and sees the earlier writes to
 * variables. One without may run as late as the end of the compiled call, and restricts nothing. */
tl_status* tl_host_call(tl_context* ctx, const tl_host_callback* callback, tl_tensor* const* inputs,
                        size_t num_inputs, const tl_dtype* output_dtypes,
                        const int32_t* output_ranks, const int64_t* output_dims,
                        tl_tensor** outputs, size_t num_outputs);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_SCOPE_H_ */
