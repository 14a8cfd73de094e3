/* Reverse-mode gradients. A tape is a context that wraps any other, another tape included. */
#ifndef TAPELINE_TAPE_H_
#define TAPELINE_TAPE_H_

#include "tapeline/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Computes the gradients of `forward`'s inputs, with operations sent to `ctx`, a pool. There is
 * one entry in `output_grads` for each output: zeros for one that was not used. `input_grads` has a
 * NULL for each input; leaving one NULL means that no gradient flows there. */
typedef tl_status* (*tl_gradient_function)(void* user_data, tl_context* ctx, const tl_op* forward,
                                           tl_tensor* const* outputs,
                                           tl_tensor* const* output_grads, size_t num_outputs,
                                           tl_tensor** input_grads);

/* A registry says how to differentiate each op type. */
typedef struct tl_gradient_registry tl_gradient_registry;

/* With `overlay`, op types that the new registry does not name keep their standard rule. Tapes
 * take a copy of it, so later changes do not affect them. */
tl_status* tl_gradient_registry_new(bool overlay, tl_gradient_registry** out);
tl_status* tl_gradient_registry_add(tl_gradient_registry* registry, const char* op_type,
                                    tl_gradient_function gradient_function, void* user_data,
                                    tl_destructor destructor);
/* Gradients stop silently at this op type. */
tl_status* tl_gradient_registry_add_not_differentiable(tl_gradient_registry* registry,
                                                       const char* op_type);
void tl_gradient_registry_release(tl_gradient_registry* registry);

typedef struct tl_tape_options {
  size_t struct_size;             /* sizeof(tl_tape_options) */
  bool persistent;                /* allows more than one tl_tape_gradient */
  bool watch_variables;           /* watches every floating-point variable that is used */
  tl_gradient_registry* registry; /* NULL means the standard rules */
} tl_tape_options;

/* A context that forwards to `parent`, and records what depends on watched tensors. `options` may
 * be NULL. */
tl_status* tl_tape_new(tl_context* parent, const tl_tape_options* options, tl_context** out);

/* In the next three calls `tape` is a tape, or a context on top of one.
 *
 * Watches a floating-point tensor, or the handle of a variable, from now on. */
tl_status* tl_tape_watch(tl_context* tape, tl_tensor* tensor);
/* Records, on this tape only, that `op` gave `outputs`, which were computed some other way. */
tl_status* tl_tape_record(tl_context* tape, tl_op* op, tl_tensor* const* outputs,
                          size_t num_outputs, tl_gradient_function gradient_function,
                          void* user_data, tl_destructor destructor);
/* Gives the gradient of the targets' sum for each source, or NULL for one that they do not depend
 * on. Each target is weighted by its entry in `target_grads`; a NULL array or entry means ones. The
 * work is sent to the tape's parent, so an outer tape can differentiate it again. */
tl_status* tl_tape_gradient(tl_context* tape, tl_tensor* const* targets,
                            tl_tensor* const* target_grads, size_t num_targets,
                            tl_tensor* const* sources, size_t num_sources, tl_tensor** grads);

/* Gives copies of `values` whose gradient with respect to `inputs` is `gradient_function`, for
 * every tape, now or when a trace of this is differentiated. Compute the values under no-grad. The
 * callback sees `inputs` as those of its op, and `outputs` as its outputs: pass along as a value
 * whatever else it needs. */
tl_status* tl_custom_gradient(tl_context* ctx, tl_tensor* const* inputs, size_t num_inputs,
                              tl_tensor* const* values, size_t num_values,
                              tl_gradient_function gradient_function, void* user_data,
                              tl_destructor destructor, tl_tensor** outputs);

/* Computes `*output` from `inputs`, with operations sent to `ctx`, a pool. */
typedef tl_status* (*tl_checked_function)(void* user_data, tl_context* ctx,
                                          tl_tensor* const* inputs, size_t num_inputs,
                                          tl_tensor** output);
/* Compares the tape's derivatives of `function` at the float64 tensors among `inputs` with central
 * differences, along fixed pseudo-random directions, at each order up to `order`. A relative error
 * above `tolerance` (1e-6 suits most functions) is FAILED_PRECONDITION. `ctx` is not tracing. */
tl_status* tl_check_gradient(tl_context* ctx, tl_checked_function function, void* user_data,
                             tl_tensor* const* inputs, size_t num_inputs, int32_t order,
                             double tolerance);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_TAPE_H_ */
