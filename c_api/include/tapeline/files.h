/* Saving and loading functions and tensors.
 *
 * A save replaces a file only once the new one is whole. Loading never runs code from a file. */
#ifndef TAPELINE_FILES_H_
#define TAPELINE_FILES_H_

#include "tapeline/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Writes a function, with the current values of the variables that it captures. The formats are:
 *   "mlir"   MLIR text, which loses nothing, and which every later release reads
 *   "pb"     a TensorFlow GraphDef
 *   "pbtxt"  the same, as text
 *   "dot"    a drawing for Graphviz, which cannot be loaded
 * A NULL format is taken from the path's extension. An op that the format cannot hold is
 * UNIMPLEMENTED. */
tl_status* tl_function_save(tl_function* function, const char* path, const char* format);
tl_status* tl_function_serialize(tl_function* function, const char* format, tl_text** out);

typedef struct tl_load_options {
  size_t struct_size;  /* sizeof(tl_load_options) */
  const char* backend; /* that runs the function; NULL means the default one */
  /* For a GraphDef: the tensors, as "node" or "node:k", that become the function's parameters and
   * outputs. NULL means the placeholders, and the nodes that nothing uses. */
  const char* const* inputs;
  size_t num_inputs;
  const char* const* outputs;
  size_t num_outputs;
  /* The bytes that constants may take beyond the size of the file, in which one value can stand
   * for a whole tensor. 0 means 256 MiB. */
  int64_t max_expansion;
} tl_load_options;

/* Reads MLIR text or a frozen GraphDef, whichever the contents are. `options` may be NULL. */
tl_status* tl_function_load(const char* path, const tl_load_options* options, tl_function** out);
tl_status* tl_function_parse(const void* data, size_t size, const tl_load_options* options,
                             tl_function** out);
/* A report for people on a saved function: its inputs and outputs, and how many ops it has of each
 * type. It is also given for a GraphDef with unsupported ops, and lists them. */
tl_status* tl_function_summarize(const char* path, const tl_load_options* options, tl_text** out);

/* Named tensors, in the safetensors format. */
typedef struct tl_weights tl_weights;

/* Any of `tensors` may be a variable's handle, such as an optimiser's or a generator's state. The
 * names are distinct, and in UTF-8. */
tl_status* tl_weights_save(const char* path, const char* const* names, tl_tensor* const* tensors,
                           size_t count);
tl_status* tl_weights_load(const char* path, tl_weights** out);
tl_status* tl_weights_parse(const void* data, size_t size, tl_weights** out);
void tl_weights_release(tl_weights* weights);

/* These lend names and tensors, in the order of the names, and give NULL where there is none. */
size_t tl_weights_count(const tl_weights* weights);
const char* tl_weights_name(const tl_weights* weights, size_t index);
tl_tensor* tl_weights_find(const tl_weights* weights, const char* name);

/* Assigns to each variable the tensor of its name. If one is missing, or has another dtype or
 * shape, no variable changes. */
tl_status* tl_weights_restore(tl_context* ctx, const tl_weights* weights, const char* const* names,
                              tl_variable* const* variables, size_t count);

/* One tensor, in NumPy's .npy format, which has no bfloat16. */
tl_status* tl_npy_save(const char* path, tl_tensor* tensor);
tl_status* tl_npy_load(const char* path, tl_tensor** out);
tl_status* tl_npy_parse(const void* data, size_t size, tl_tensor** out);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_FILES_H_ */
