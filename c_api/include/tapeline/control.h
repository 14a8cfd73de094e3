/* Branches, loops and checkpoints, as ops that hold functions.
 *
 * Each body is traced during the call, with symbols, even if the context is eager. It may use
 * tensors and variables from outside, and hold more control flow. All of it is differentiable. */
#ifndef TAPELINE_CONTROL_H_
#define TAPELINE_CONTROL_H_

#include "tapeline/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets each of `outputs` from `inputs`, with operations sent to `ctx`, a pool. */
typedef tl_status* (*tl_body_function)(void* user_data, tl_context* ctx, tl_tensor* const* inputs,
                                       size_t num_inputs, tl_tensor** outputs, size_t num_outputs);

/* Runs one of two bodies on `inputs`, as a bool scalar says. Their outputs have the same types. */
tl_status* tl_cond(tl_context* ctx, tl_tensor* predicate, tl_body_function if_true,
                   tl_body_function if_false, void* user_data, tl_tensor* const* inputs,
                   size_t num_inputs, tl_tensor** outputs, size_t num_outputs);

/* Replaces the carries by `body` of them while `condition` of them, a bool scalar, is true. A carry
 * keeps its dtype and shape. `outputs` gets the last carries. */
tl_status* tl_while_loop(tl_context* ctx, tl_body_function condition, tl_body_function body,
                         void* user_data, tl_tensor* const* carries, size_t num_carries,
                         tl_tensor** outputs);

/* A loop over an int64 counter from `lower` up to `upper`. `body` gets the counter and then the
 * carries, and gives the next carries. */
tl_status* tl_fori_loop(tl_context* ctx, int64_t lower, int64_t upper, tl_body_function body,
                        void* user_data, tl_tensor* const* carries, size_t num_carries,
                        tl_tensor** outputs);

/* A loop along the first axis of `xs`. `body` gets the carries and then a slice of each of `xs`. It
 * gives the next carries and then a slice of each of `num_ys` results. `outputs` gets the last
 * carries and then those results. `length` may be -1 if there are any `xs`. */
tl_status* tl_scan(tl_context* ctx, tl_body_function body, void* user_data,
                   tl_tensor* const* carries, size_t num_carries, tl_tensor* const* xs,
                   size_t num_xs, int64_t length, bool reverse, tl_tensor** outputs, size_t num_ys);

/* Runs `body`, but a tape keeps only its inputs, and its gradient computes the rest again. */
tl_status* tl_checkpoint(tl_context* ctx, tl_body_function body, void* user_data,
                         tl_tensor* const* inputs, size_t num_inputs, tl_tensor** outputs,
                         size_t num_outputs);

/* For bindings, which learn the number of a body's outputs only by running it: the same ops, with
 * bodies that the caller has traced. Open each tracer with tl_body_tracer_new, add the parameters
 * that the callback above would get, and finalize it. `outputs` has room for `num_outputs`. */
tl_status* tl_body_tracer_new(tl_context* outer, const char* name, tl_context** out);
tl_status* tl_cond_functions(tl_context* ctx, tl_tensor* predicate, tl_function* if_true,
                             tl_function* if_false, tl_tensor* const* inputs, size_t num_inputs,
                             tl_tensor** outputs, size_t num_outputs);
tl_status* tl_while_loop_functions(tl_context* ctx, tl_function* condition, tl_function* body,
                                   tl_tensor* const* carries, size_t num_carries,
                                   tl_tensor** outputs);
tl_status* tl_scan_function(tl_context* ctx, tl_function* body, tl_tensor* const* carries,
                            size_t num_carries, tl_tensor* const* xs, size_t num_xs, int64_t length,
                            bool reverse, tl_tensor** outputs, size_t num_outputs);
tl_status* tl_checkpoint_function(tl_context* ctx, tl_function* body, tl_tensor* const* inputs,
                                  size_t num_inputs, tl_tensor** outputs, size_t num_outputs);

/* Makes the calls and loops that are now running on the eager context under `ctx` end soon, with
 * CANCELLED. Later calls are not affected. Any thread, or a signal handler, may call this. */
void tl_context_cancel(tl_context* ctx);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_CONTROL_H_ */
