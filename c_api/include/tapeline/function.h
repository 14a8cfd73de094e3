/* Tracing, and the functions that it gives. A function is an immutable list of ops. It can be
 * called, which compiles it with its backend, or replayed op by op into any context. */
#ifndef TAPELINE_FUNCTION_H_
#define TAPELINE_FUNCTION_H_

#include "tapeline/base.h"
#include "tapeline/tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The names of the installed tracing backends. The strings are static; past the end is NULL. */
size_t tl_num_backends(void);
const char* tl_backend_name(size_t index);
/* The default starts as "mlir" if that is installed. Traces under way keep their backend. */
tl_status* tl_default_backend(const char** name);
tl_status* tl_set_default_backend(const char* name);

/* A context that records operations, and answers with symbols. Concrete tensors and variables that
 * the operations use are captured.
 *
 * If `outer` is tracing, its symbols can be captured too, and its backend is the default. `outer`,
 * `backend` and `name` may be NULL. The tracer is not part of any pool. */
tl_status* tl_tracer_new(tl_context* outer, const char* backend, const char* name,
                         tl_context** out);

/* In the next four calls `ctx` is a tracer, or any context on top of one.
 *
 * A parameter may have unknown dimensions or rank. A NULL name gives "input_0", "input_1", ... */
tl_status* tl_tracer_add_parameter(tl_context* ctx, const char* name, tl_dtype dtype,
                                   const int64_t* dims, int32_t rank, tl_tensor** out);
/* A parameter for which callers pass a variable's handle. The caller owns `*out`. */
tl_status* tl_tracer_add_variable(tl_context* ctx, const char* name, tl_dtype dtype,
                                  const int64_t* dims, int32_t rank, tl_variable** out);
/* Asked for the user's file and line at each op that has none. It gives NULL if it does not know;
 * the file is copied before the locator is called again. */
typedef const char* (*tl_locator)(void* user_data, int32_t* line);
tl_status* tl_tracer_set_locator(tl_context* ctx, tl_locator locator, void* user_data,
                                 tl_destructor destructor);
/* Ends the trace. */
tl_status* tl_tracer_finalize(tl_context* ctx, tl_tensor* const* outputs, size_t num_outputs,
                              tl_function** out);

tl_function* tl_function_retain(tl_function* function);
void tl_function_release(tl_function* function);

/* What these queries give is borrowed from the function; past the end they give NULL. Parameters
 * and outputs are described by symbols, which have a dtype and a shape. */
const char* tl_function_name(const tl_function* function);
const char* tl_function_backend(const tl_function* function);
size_t tl_function_num_parameters(const tl_function* function);
const char* tl_function_parameter_name(const tl_function* function, size_t index);
tl_tensor* tl_function_parameter(const tl_function* function, size_t index);
size_t tl_function_num_outputs(const tl_function* function);
tl_tensor* tl_function_output(const tl_function* function, size_t index);
size_t tl_function_num_ops(const tl_function* function);
const char* tl_function_op_type(const tl_function* function, size_t index);

/* Calls the function. An eager context runs compiled code, and a tracer takes in the ops.
 * `outputs` has room for `num_outputs` tensors; spare slots are not touched. If an op fails, the
 * writes to variables that came before it remain, as they would have eagerly. */
tl_status* tl_function_call(tl_context* ctx, tl_function* function, tl_tensor* const* inputs,
                            size_t num_inputs, tl_tensor** outputs, size_t num_outputs);
/* The same, but sends the function's ops to `ctx` one by one. */
tl_status* tl_function_replay(tl_context* ctx, tl_function* function, tl_tensor* const* inputs,
                              size_t num_inputs, tl_tensor** outputs, size_t num_outputs);

/* Prints the function in its backend's form. Every backend has the stages "traced" (or NULL) and
 * "specialized"; mlir also has "fused", "lowered" and "llvm". All but the first are for the shapes
 * of `inputs`, which may be NULL if the parameters' shapes are known. */
tl_status* tl_function_print(tl_function* function, const char* stage, tl_tensor* const* inputs,
                             size_t num_inputs, tl_text** out);

/* Makes the function's name an op type, in `ctx` and in the contexts opened from it. */
tl_status* tl_context_add_function(tl_context* ctx, tl_function* function);
tl_status* tl_context_remove_function(tl_context* ctx, const char* name);

/* A prepared call is compiled up front, and then runs on the caller's buffers without allocating.
 * It is used by one thread at a time: prepare one for each thread. */
typedef struct tl_prepared tl_prepared;

/* `ctx` is an eager context or a pool on one. `examples` give each parameter's shape, and bind
 * those that are variables. They may be NULL if no parameter needs that. */
tl_status* tl_prepared_new(tl_context* ctx, tl_function* function, tl_tensor* const* examples,
                           size_t num_examples, tl_prepared** out);
/* Lends a symbol with the dtype and shape of an output. */
tl_tensor* tl_prepared_output(const tl_prepared* prepared, size_t index);
/* There is one row-major buffer for each parameter (ignored for a variable) and for each output,
 * aligned for its dtype. An output may not overlap any other buffer. */
tl_status* tl_prepared_run(tl_prepared* prepared, const void* const* inputs, size_t num_inputs,
                           void* const* outputs, size_t num_outputs);
void tl_prepared_release(tl_prepared* prepared);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_FUNCTION_H_ */
