/* Training programs. Under a tape, a function runs as a forward function, which saves what is
 * needed, and a backward function. Without one it runs as an inference function. Hooks rewrite
 * these, usually by replaying them into a tracer. */
#ifndef TAPELINE_PROGRAM_H_
#define TAPELINE_PROGRAM_H_

#include "tapeline/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets `*out` to a function that the library then owns, with the same signature as `function`. */
typedef tl_status* (*tl_hook_function)(void* user_data, tl_function* function, tl_function** out);

/* A NULL point changes nothing. */
typedef struct tl_program_hook {
  size_t struct_size; /* sizeof(tl_program_hook) */
  /* Gets the function that is about to be differentiated. */
  tl_hook_function before_append_backward;
  /* Gets the joint function, before it is cut in two. That takes the parameters, the captures, and
   * then the outputs' gradients; it gives the outputs, and then the inputs' gradients. */
  tl_hook_function after_append_backward;
  /* Gets the inference function. */
  tl_hook_function after_infer;
  void* user_data;
  tl_destructor destructor;
} tl_program_hook;

/* Gives a function with the same signature, whose programs go through `hook`, after any hooks that
 * `function` has. The second point is called when the function is first differentiated, and the
 * others now. */
tl_status* tl_function_with_hook(tl_function* function, const tl_program_hook* hook,
                                 tl_function** out);

/* Fills in a hook that applies tl_function_decompose at each point. Pass it on once to
 * tl_function_with_hook, or else call its destructor. */
tl_status* tl_decompose_hook(const char* const* keep, size_t num_keep, tl_program_hook* out);

/* The same function with its composites expanded, in loop bodies too, but for those in `keep`. */
tl_status* tl_function_decompose(tl_function* function, const char* const* keep, size_t num_keep,
                                 tl_function** out);

/* The functions that run when every floating-point parameter and captured variable is watched.
 * `forward` takes the parameters and the captures, and gives the outputs and then what it saves.
 * `backward` takes what it needs of those, and then the outputs' gradients. */
tl_status* tl_function_program(tl_function* function, tl_function** forward, tl_function** backward,
                               tl_function** inference);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_PROGRAM_H_ */
