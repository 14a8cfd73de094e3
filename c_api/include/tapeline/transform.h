/* Forward mode and batching, as contexts that wrap any other, and what is built on them. */
#ifndef TAPELINE_TRANSFORM_H_
#define TAPELINE_TRANSFORM_H_

#include "tapeline/base.h"
#include "tapeline/tape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A context that forwards to `parent`, and works out a tangent for whatever depends on a watched
 * tensor. In the next two calls `jvp` is such a context, or one on top of it. */
tl_status* tl_jvp_new(tl_context* parent, tl_context** out);
/* `primal` is a floating-point tensor, or the handle of a variable. `tangent` has its type. */
tl_status* tl_jvp_watch(tl_context* jvp, tl_tensor* primal, tl_tensor* tangent);
/* Gives zeros for a tensor that depends on nothing that is watched. */
tl_status* tl_jvp_tangent(tl_context* jvp, tl_tensor* primal, tl_tensor** out);

/* A context that runs each operation for `size` items at once. Its handles have one item's shape,
 * and no elements to read. Any other tensor is the same for every item. Each item takes its own
 * keys from a generator. Shapes must be known. In the next three calls `vmap` is such a context, or
 * one on top of it. */
tl_status* tl_vmap_new(tl_context* parent, int64_t size, tl_context** out);
/* A handle for the slices of `stack` along an axis. */
tl_status* tl_vmap_batch(tl_context* vmap, tl_tensor* stack, int64_t axis, tl_tensor** out);
/* The reverse: the items' values, stacked along an axis of the result. */
tl_status* tl_vmap_unbatch(tl_context* vmap, tl_tensor* item, int64_t axis, tl_tensor** out);

/* Whether a handle may differ between the items. */
bool tl_vmap_is_batched(tl_context* vmap, const tl_tensor* item);

/* As tl_tape_gradient, but for each element of `target`: a result has the target's shape and then
 * its source's. The backward pass runs once, batched. */
tl_status* tl_tape_jacobian(tl_context* tape, tl_tensor* target, tl_tensor* const* sources,
                            size_t num_sources, tl_tensor** jacobians);

/* The Hessian of the sum of the function's output. `blocks[i * num_inputs + j]` has the shape of
 * input i and then that of input j. */
tl_status* tl_hessian(tl_context* ctx, tl_checked_function function, void* user_data,
                      tl_tensor* const* inputs, size_t num_inputs, tl_tensor** blocks);
/* That Hessian times `vectors`, without forming it. There is a vector and a product for each input.
 */
tl_status* tl_hessian_vector_product(tl_context* ctx, tl_checked_function function, void* user_data,
                                     tl_tensor* const* inputs, tl_tensor* const* vectors,
                                     size_t num_inputs, tl_tensor** products);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_TRANSFORM_H_ */
