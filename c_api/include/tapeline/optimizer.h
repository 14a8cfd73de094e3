/* Optimisers. One updates its parameters with operations sent to any context. Its learning rate
 * and step count are variables, so a traced step follows a schedule without being traced again. */
#ifndef TAPELINE_OPTIMIZER_H_
#define TAPELINE_OPTIMIZER_H_

#include "tapeline/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tl_optimizer tl_optimizer;

/* The parameters are distinct float variables. The caller owns the optimiser, even if `ctx` is a
 * pool. The state for a 16-bit parameter is float32.
 *
 * Gradient descent: with g = gradient + weight_decay * p, it sets v = momentum * v + g, and takes
 * from p the learning rate times v, or times g + momentum * v for `nesterov`. */
tl_status* tl_sgd_new(tl_context* ctx, tl_variable* const* parameters, size_t num_parameters,
                      double learning_rate, double momentum, bool nesterov, double weight_decay,
                      tl_optimizer** out);
/* Adam, with bias correction. The usual settings are 0.001, 0.9, 0.999 and 1e-8. */
tl_status* tl_adam_new(tl_context* ctx, tl_variable* const* parameters, size_t num_parameters,
                       double learning_rate, double beta1, double beta2, double epsilon,
                       tl_optimizer** out);
/* Adam, which also takes learning_rate * weight_decay * p from each parameter p. */
tl_status* tl_adamw_new(tl_context* ctx, tl_variable* const* parameters, size_t num_parameters,
                        double learning_rate, double beta1, double beta2, double epsilon,
                        double weight_decay, tl_optimizer** out);

/* Takes one step, given a gradient for each parameter. A NULL gradient leaves its parameter, and
 * that parameter's state, alone. No tape records the step. */
tl_status* tl_optimizer_step(tl_context* ctx, tl_optimizer* optimizer, tl_tensor* const* gradients,
                             size_t num_gradients);

/* These lend variables for as long as the optimiser lives, and give NULL for bad arguments.
 *
 * The learning rate is a scalar: float64 if any parameter is, and otherwise float32. */
tl_variable* tl_optimizer_learning_rate(const tl_optimizer* optimizer);
/* The number of steps taken, an int64 scalar. */
tl_variable* tl_optimizer_step_count(const tl_optimizer* optimizer);
/* All that a checkpoint needs besides the parameters: those two, and then each parameter's state.
 */
size_t tl_optimizer_num_variables(const tl_optimizer* optimizer);
tl_variable* tl_optimizer_variable(const tl_optimizer* optimizer, size_t index);

tl_optimizer* tl_optimizer_retain(tl_optimizer* optimizer);
void tl_optimizer_release(tl_optimizer* optimizer);

/* Scales float tensors alike, so that their joint Euclidean norm is at most `max_norm`. NULL ones
 * stay NULL. `clipped` has `count` entries, and may be the array `tensors`. Unless `norm` is NULL,
 * it takes the norm that they had. */
tl_status* tl_clip_by_global_norm(tl_context* ctx, tl_tensor* const* tensors, size_t count,
                                  double max_norm, tl_tensor** clipped, tl_tensor** norm);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_OPTIMIZER_H_ */
