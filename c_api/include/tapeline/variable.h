/* Variables, the one mutable thing. A variable keeps its dtype and shape; reading it gives a
 * snapshot, and each update is atomic. The ops on variables (tl_read_variable, tl_assign_variable,
 * tl_assign_add_variable and the like) are in ops.h. */
#ifndef TAPELINE_VARIABLE_H_
#define TAPELINE_VARIABLE_H_

#include "tapeline/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The caller owns the variable, even if `ctx` is a pool. One made in a trace is local to the
 * function, and fresh on each call. */
tl_status* tl_variable_new(tl_context* ctx, tl_tensor* initial, tl_variable** out);
tl_variable* tl_variable_retain(tl_variable* variable);
void tl_variable_release(tl_variable* variable);

/* Lends a handle that stands for the variable wherever a tensor is expected. It can be watched,
 * be the source of a gradient, and be passed to a function. An ordinary op reads it. */
tl_tensor* tl_variable_handle(tl_variable* variable);
/* The reverse: lends the variable that `handle` stands for, or gives NULL for a plain tensor. */
tl_variable* tl_tensor_variable(tl_tensor* handle);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_VARIABLE_H_ */
