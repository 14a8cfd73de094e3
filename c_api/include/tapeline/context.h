/* Contexts: what an operation is sent to. Tracers are in function.h and tapes in tape.h. */
#ifndef TAPELINE_CONTEXT_H_
#define TAPELINE_CONTEXT_H_

#include "tapeline/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tl_eager_options {
  size_t struct_size;   /* sizeof(tl_eager_options) */
  int32_t threads;      /* the most to use; 0 means TAPELINE_NUM_THREADS, or else every core */
  int64_t memory_limit; /* bytes that the context's tensors and calls may hold; 0 means no limit */
} tl_eager_options;

/* A context that computes each operation at once. `options` may be NULL. */
tl_status* tl_eager_new(const tl_eager_options* options, tl_context** out);

/* A context that forwards to `parent`, and owns every tensor obtained through it, or through a
 * context made on top of it, until it is cleared or freed. Retain a tensor to keep it longer. */
tl_status* tl_pool_new(tl_context* parent, tl_context** out);
/* Releases the pool's tensors. The pool can be used again. */
tl_status* tl_pool_clear(tl_context* pool);
/* Hands the caller's reference to `tensor` over to the pool, even if the call fails. */
tl_status* tl_pool_adopt(tl_context* pool, tl_tensor* tensor);

/* A context that forwards to `parent`, and whose operations no tape records, now or when a trace
 * of them is differentiated. */
tl_status* tl_no_grad_new(tl_context* parent, tl_context** out);

/* A context that forwards only primitives to `parent`, and the composites named in `keep`. */
tl_status* tl_decompose_new(tl_context* parent, const char* const* keep, size_t num_keep,
                            tl_context** out);

/* Lends the context that `ctx` forwards to, or gives NULL.
 *
 * The context that a callback receives is a pool, and the tensors that it hands back are only
 * borrowed. A binding that counts references itself sends its operations to that pool's parent,
 * and gives its results to tl_pool_adopt. */
tl_context* tl_context_parent(const tl_context* ctx);
/* Whether operations sent to `ctx` end in a tracer, and so give symbols. */
bool tl_context_is_tracing(const tl_context* ctx);

tl_context* tl_context_retain(tl_context* ctx);
void tl_context_release(tl_context* ctx);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_CONTEXT_H_ */
