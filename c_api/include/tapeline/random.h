/* Random generators. A generator is a handle over a variable, a uint64 scalar, and each draw takes
 * one key from it. So one seed gives one sequence, eagerly or compiled, and a compiled function
 * draws afresh on each call. The draws are pure ops in ops.h, which can also be given keys
 * directly. Generators may be shared between threads. They are not fit for cryptography. */
#ifndef TAPELINE_RANDOM_H_
#define TAPELINE_RANDOM_H_

#include "tapeline/base.h"
#include "tapeline/tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tl_generator tl_generator;

/* The caller owns each generator that these make, even if `ctx` is a pool. */
tl_status* tl_generator_new(tl_context* ctx, uint64_t seed, tl_generator** out);
/* A generator that is independent of `generator`, which this advances. */
tl_status* tl_generator_split(tl_context* ctx, tl_generator* generator, tl_generator** out);
/* A generator whose state is `state`, which is a uint64 scalar. */
tl_status* tl_generator_over(tl_variable* state, tl_generator** out);
tl_generator* tl_generator_retain(tl_generator* generator);
void tl_generator_release(tl_generator* generator);

/* Starts the sequence of `seed` again. */
tl_status* tl_generator_seed(tl_context* ctx, tl_generator* generator, uint64_t seed);
/* Lends the state. Read it to save the generator, and assign to it to restore it. */
tl_variable* tl_generator_state(tl_generator* generator);

/* Each of these takes a key, and gives it to RandomUniform, RandomNormal, RandomInteger,
 * RandomPermutation or Dropout. */
tl_status* tl_generator_uniform(tl_context* ctx, tl_generator* generator, const int64_t* dims,
                                int32_t rank, tl_dtype dtype, tl_tensor** out);
tl_status* tl_generator_normal(tl_context* ctx, tl_generator* generator, const int64_t* dims,
                               int32_t rank, tl_dtype dtype, tl_tensor** out);
tl_status* tl_generator_integer(tl_context* ctx, tl_generator* generator, const int64_t* dims,
                                int32_t rank, int64_t low, int64_t high, tl_dtype dtype,
                                tl_tensor** out);
tl_status* tl_generator_permutation(tl_context* ctx, tl_generator* generator, int64_t count,
                                    tl_tensor** out);
tl_status* tl_generator_dropout(tl_context* ctx, tl_generator* generator, tl_tensor* x, double rate,
                                tl_tensor** out);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_RANDOM_H_ */
