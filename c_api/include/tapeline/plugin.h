/* Adding ops and tracing backends at run time. What is added lasts as long as the process. These
 * calls may be made on any thread, while others run ops. */
#ifndef TAPELINE_PLUGIN_H_
#define TAPELINE_PLUGIN_H_

#include "tapeline/base.h"
#include "tapeline/tape.h"
#include "tapeline/tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Loads a shared library, and calls whichever it exports of tl_plugin_init and tl_backend_init.
 * `path` may also be a bare NAME, without a slash or a dot, for libtapeline-NAME.so beside the
 * library. Unless `backend` is NULL it gets the static name of the plugin's backend, or NULL.
 * Loading a plugin again does nothing more. */
tl_status* tl_plugin_load(const char* path, const char** backend);

/* The entry point of a plugin, in which it registers its ops. */
tl_status* tl_plugin_init(void);

/* Adds a backend that is linked into the program, given its entry point: see backend.h. */
struct tl_backend;
struct tl_backend_host;
typedef tl_status* (*tl_backend_entry)(const struct tl_backend_host* host,
                                       const struct tl_backend** out);
tl_status* tl_backend_register(tl_backend_entry entry);

/* A shape rule checks an op's inputs and attributes, and adds the type of each output. In a trace,
 * dimensions and ranks may be unknown; once the inputs' are known, so must the outputs' be. */
typedef struct tl_output_types tl_output_types;
typedef tl_status* (*tl_shape_function)(void* user_data, const tl_op* op, tl_output_types* outputs);
tl_status* tl_output_types_add(tl_output_types* outputs, tl_dtype dtype, const int64_t* dims,
                               int32_t rank);

/* A kernel fills the outputs of an op that has passed its shape rule. It is called on the thread
 * that runs the op, by several threads at once if they share it. A compiled function may hold its
 * variables locked meanwhile, so a kernel must not use variables. Unless the op is external, its
 * kernel is not called if it has outputs and they are all empty. */
typedef struct tl_kernel_call tl_kernel_call;
typedef tl_status* (*tl_kernel_function)(void* user_data, const tl_kernel_call* call);

/* Row-major elements, aligned for their dtype. Only an output's may be written. */
typedef struct tl_buffer tl_buffer;

/* What these give is borrowed for the length of the call; past the end they give NULL. The op has
 * the type and the attributes, but no inputs. */
const tl_op* tl_kernel_op(const tl_kernel_call* call);
size_t tl_kernel_num_inputs(const tl_kernel_call* call);
const tl_buffer* tl_kernel_input(const tl_kernel_call* call, size_t index);
size_t tl_kernel_num_outputs(const tl_kernel_call* call);
const tl_buffer* tl_kernel_output(const tl_kernel_call* call, size_t index);
/* Calls `run` once for each task, on the context's threads, and returns when all are done. */
void tl_kernel_parallel_for(const tl_kernel_call* call, int64_t num_tasks,
                            void (*run)(void* user_data, int64_t task), void* user_data);

void* tl_buffer_data(const tl_buffer* buffer);
tl_dtype tl_buffer_dtype(const tl_buffer* buffer);
int32_t tl_buffer_rank(const tl_buffer* buffer);
const int64_t* tl_buffer_dims(const tl_buffer* buffer);
/* The number of elements. */
int64_t tl_buffer_size(const tl_buffer* buffer);

/* Sets `*derivative` to the partial derivative of an elementwise op's `output` with respect to its
 * input `index`, with operations sent to `ctx`, a pool. It has the output's dtype, and broadcasts
 * to its shape. Leaving it NULL means zero. The library applies the chain rule. */
typedef tl_status* (*tl_partial_function)(void* user_data, tl_context* ctx, const tl_op* op,
                                          tl_tensor* output, size_t index, tl_tensor** derivative);

typedef uint32_t tl_op_traits;
enum {
  /* Each element of the one output depends on the matching elements of at most 16 inputs, which
   * broadcast. The library works the shape out, so only the dtype that the shape rule gives counts.
   * The kernel gets inputs of the output's shape, and the output may be one of them. */
  TL_OP_ELEMENTWISE = 1,
  /* Linear in its floating-point inputs together; or in each of the first two. */
  TL_OP_LINEAR = 2,
  TL_OP_BILINEAR = 4,
  /* The kernel may fail, so it runs even if its result is not used, and before a compiled function
   * overwrites any variable. A kernel without this trait or the next must not fail. */
  TL_OP_CAN_FAIL = 8,
  /* Has an effect outside the library, or gives another result each time. Like a host call, it
   * keeps its place in the program, runs exactly once, and may fail. */
  TL_OP_EXTERNAL = 16,
  /* Gradients stop here silently. */
  TL_OP_NOT_DIFFERENTIABLE = 32
};

enum { TL_OP_INTERFACE_VERSION = 1 };

typedef struct tl_op_definition {
  size_t struct_size;        /* sizeof(tl_op_definition) */
  int32_t interface_version; /* TL_OP_INTERFACE_VERSION */
  tl_op_traits traits;
  /* The type, the inputs, the attributes, and the outputs if there is not exactly one:
   *   "Window(x, weights?, size: int, mode: string = \"edge\", axes: int[]?) -> low, high"
   * Trailing inputs may be optional ("?"), or the last one a list ("[]"), as may the only output.
   * "-> ()" means no outputs. Attributes are string, int, float, bool, dtype, shape or tensor. */
  const char* signature;
  const char* doc; /* may be NULL */
  tl_shape_function shape_function;
  tl_kernel_function kernel_function;
  /* At most one of these two, and the second only for an elementwise op. With neither, a gradient
   * that must pass through the op is NOT_FOUND. */
  tl_gradient_function gradient_function;
  tl_partial_function partial_function;
  void* user_data;          /* for all of the callbacks */
  tl_destructor destructor; /* called only if the op is refused */
} tl_op_definition;

/* Adds an op type, which tl_op_new then knows in every context. One that is taken is
 * ALREADY_EXISTS. */
tl_status* tl_op_register(const tl_op_definition* definition);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_PLUGIN_H_ */
