/* C functions whose types are known only at run time, in both directions.
 *
 * A signature is a result and a list of arguments, such as "f64(i32, f64)". The scalar types are
 * bool, i8, i16, i32, i64, u8, u16, u32, u64, f32 and f64. */
#ifndef TAPELINE_FFI_H_
#define TAPELINE_FFI_H_

#include "tapeline/base.h"
#include "tapeline/function.h"
#include "tapeline/plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The address of a function of any type. */
typedef void (*tl_c_function)(void);

typedef struct tl_c_function_op {
  size_t struct_size;                   /* sizeof(tl_c_function_op) */
  const char* type;                     /* of the new op, such as "BesselJ0" */
  tl_c_function function;               /* its result must depend on its arguments alone */
  const char* signature;                /* a scalar result, and from 1 to 16 scalar arguments */
  bool parallel;                        /* whether the library's own threads may call it too */
  tl_partial_function partial_function; /* may be NULL */
  void* user_data;                      /* for `partial_function` */
  tl_destructor destructor;             /* called only if the op is refused */
} tl_c_function_op;

/* Adds an elementwise op that applies the function. It has an input for each argument, of exactly
 * that argument's dtype. */
tl_status* tl_op_register_c_function(const tl_c_function_op* definition);

/* A prepared call as a plain C function. Its arguments are given in order to the parameters that
 * are not variables, and to the outputs. T is the dtype of that parameter or output:
 *
 *   T          a parameter of one element
 *   const T*   the elements of a parameter (f16 and bf16 are allowed behind a pointer)
 *   T*         room for an output; the caller may pass NULL to go without it
 *   count I    an integer that must be the number of elements behind the next pointer
 *   unused T   ignored, as is void*
 *
 * The result is void; or T, which is the first output, of one element; or `code`, a tl_code.
 * NLopt's objective is "f64(count u32, const f64*, f64*, void*)".
 *
 * A call that fails fills its floating-point outputs with NaN and its others with zero, and so for
 * its result, unless that is a code. The first error is kept until it is taken. Any thread may
 * call the function; calls that overlap take turns. */
typedef struct tl_closure tl_closure;

/* The closure shares the compiled code of `prepared`, and is otherwise independent of it. */
tl_status* tl_closure_new(const tl_prepared* prepared, const char* signature, tl_closure** out);
/* Cast it to the signature's type. It lasts until the closure is released. */
tl_c_function tl_closure_function(const tl_closure* closure);
/* Gives the first error since the last call of this, or NULL. */
tl_status* tl_closure_take_error(tl_closure* closure);
void tl_closure_release(tl_closure* closure);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_FFI_H_ */
