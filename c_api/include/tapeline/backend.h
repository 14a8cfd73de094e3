/* The interface between the library and a tracing backend.
 *
 * A backend is a module, libtapeline_NAME.so, that is loaded on first use and exports one symbol,
 * tl_backend_init. It is told of each traced op, and keeps the trace in a form of its own. To run
 * a function, the library specialises it, traces the result, and has the backend compile that
 * trace into a plan: a list of kernel calls. */
#ifndef TAPELINE_BACKEND_H_
#define TAPELINE_BACKEND_H_

#include "tapeline/base.h"
#include "tapeline/files.h"
#include "tapeline/tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TL_BACKEND_INTERFACE_VERSION = 1 };

/* Receives a function, piece by piece. Handles are borrowed symbols, known by tl_tensor_id; that
 * of a variable gives a tl_tensor_variable. */
typedef struct tl_trace_sink {
  size_t struct_size;
  /* A parameter or a capture. One may come after ops that do not use it. */
  tl_status* (*add_input)(void* trace, const char* name, tl_tensor* symbol);
  /* The op has a name that is unique among the trace's ops and inputs. */
  tl_status* (*add_op)(void* trace, const tl_op* op, tl_tensor* const* outputs, size_t num_outputs);
  tl_status* (*finish)(void* trace, tl_tensor* const* outputs, size_t num_outputs);
} tl_trace_sink;

/* A call has been cancelled once an atomic load of `*count` is not `seen`. A kernel that may run
 * for long can fail, and does so soon after that. */
typedef struct tl_cancellation {
  size_t struct_size;
  const uint32_t* count;
  uint32_t seen;
} tl_cancellation;

/* A backend's own code as a step of a plan. */
typedef struct tl_plan_kernel {
  size_t struct_size;
  /* For profiles: the types of the ops that the kernel stands for. */
  const char* name;
  /* Called once for each task, on any of the library's threads. `buffers` holds the inputs and
   * then the outputs, row-major and aligned for their dtype, then the calling thread's scratch
   * memory, and then a tl_cancellation. A result other than 0 fails the call. Unless it was
   * cancelled, its ops are then run eagerly to find out why. */
  int32_t (*run)(void* const* buffers, int64_t task);
  int64_t num_tasks;
  size_t scratch_size; /* bytes for each thread, aligned to 64 */
  /* Whether `run` may fail. Such a kernel is run even if its outputs are not used. */
  bool can_fail;
  /* NULL, or for each output the index of an input whose buffer it may share, or -1. */
  const int32_t* may_overwrite;
  /* Set if all the tasks take only a few microseconds. They are then shared between threads only
   * where that is found to make the plan faster. */
  bool is_brief;
} tl_plan_kernel;

/* Applies an elementwise op to `n` contiguous elements. If bit i of `scalar_mask` is set, input i
 * is a single element. Gives false if the op fails. */
typedef bool (*tl_elementwise_loop)(void* out, const void* const* inputs, uint32_t scalar_mask,
                                    int64_t n);

/* What the library offers to backends, besides its public calls. The table is static. */
typedef struct tl_backend_host {
  size_t struct_size;
  int32_t interface_version;
  /* Sends any function, such as an op's attribute, to `sink`. */
  tl_status* (*send_function)(const tl_function* function, const tl_trace_sink* sink, void* trace);
  /* Appends a step, and gives owned handles for its outputs. Inputs that are not row-major are
   * copied first. `output_dims` holds the dimensions of all the outputs, one after another. */
  tl_status* (*plan_add_kernel)(tl_context* plan, const tl_plan_kernel* kernel,
                                tl_tensor* const* inputs, size_t num_inputs,
                                const tl_dtype* output_dtypes, const int32_t* output_ranks,
                                const int64_t* output_dims, size_t num_outputs,
                                tl_tensor** outputs);
  /* Calls `destructor` when the plan is freed, for example to free generated code. */
  tl_status* (*plan_keep)(tl_context* plan, void* user_data, tl_destructor destructor);
  /* The eager loop of an elementwise op whose last input has `dtype`, or NULL. */
  tl_elementwise_loop (*find_loop)(const char* op_type, tl_dtype dtype);
  /* Calls `run` once for each task, on the library's threads, and returns when all are done. */
  void (*parallel_for)(int64_t num_tasks, void (*run)(void* user_data, int64_t task),
                       void* user_data);
} tl_backend_host;

/* What a backend offers. The table must be static. `print` and `compile` may be called on one
 * finished trace from several threads at once. */
typedef struct tl_backend {
  size_t struct_size;
  int32_t interface_version;
  const char* name;
  tl_status* (*trace_new)(const char* function_name, void** trace);
  void (*trace_release)(void* trace);
  const tl_trace_sink* sink;
  /* `stage` is "traced", or, for a specialised trace, "specialized" or one of the backend's own. */
  tl_status* (*print)(void* trace, const char* stage, tl_text** out);
  /* Optional. Whether to be given the primitives of a composite op that has an eager kernel. */
  bool (*wants_decomposed)(const tl_op* op);
  /* Called on a specialised trace: its shapes are known, and it has no variables. `plan` is a
   * context: an op executed there becomes a step on the eager kernels. `inputs` are the plan's
   * handles for the trace's inputs, in their order. Sets `outputs` to owned handles. */
  tl_status* (*compile)(void* trace, tl_context* plan, tl_tensor* const* inputs, size_t num_inputs,
                        tl_tensor** outputs, size_t num_outputs);
  /* Optional: the backend's own file formats, for the calls in files.h. `captures` are the values
   * of the inputs that follow the function's parameters. `options` has every field. */
  tl_status* (*save)(tl_function* function, tl_tensor* const* captures, size_t num_captures,
                     const char* format, tl_text** out);
  tl_status* (*load)(const void* data, size_t size, const char* format,
                     const tl_load_options* options, tl_function** out);
  tl_status* (*summarize)(const void* data, size_t size, const char* format,
                          const tl_load_options* options, tl_text** out);
} tl_backend;

/* The module's entry point. */
tl_status* tl_backend_init(const tl_backend_host* host, const tl_backend** out);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_BACKEND_H_ */
