/* A tracing backend in plain C. It prints a trace as a listing, and compiles it into a plan on the
 * library's kernels, except for float32 negation, for which it has a kernel of its own. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for open_memstream */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tapeline/function.h>

#include "listing.h"

enum { kElementsPerTask = 65536 };

static const tl_backend_host* library;

static tl_status* new_listing(const char* function_name, void** trace) {
  (void)function_name;
  *trace = calloc(1, sizeof(Listing));
  return *trace ? NULL : out_of_memory();
}

/* It shows only integers, and the ops of functions. */
static void print_item(FILE* stream, const tl_attr* value, size_t index) {
  int64_t integer = 0;
  tl_function* function = NULL;
  if (tl_attr_get_kind(value) == TL_ATTR_INT) {
    tl_status_release(tl_attr_int(value, index, &integer));
    fprintf(stream, " %" PRId64, integer);
  } else if (tl_attr_get_kind(value) == TL_ATTR_FUNCTION) {
    tl_status_release(tl_attr_function(value, index, &function));
    for (size_t i = 0; i < tl_function_num_ops(function); ++i) {
      fprintf(stream, " %s", tl_function_op_type(function, i));
    }
  }
}

static void print_step(FILE* stream, const Step* step) {
  for (size_t i = 0; i < step->num_outputs; ++i) fprintf(stream, "v%zu ", step->first_output + i);
  fprintf(stream, "= %s", step->type ? step->type : "input");
  for (size_t i = 0; i < step->num_inputs; ++i) fprintf(stream, " v%zu", step->inputs[i]);
  for (size_t i = 0; i < step->num_attributes; ++i) {
    const tl_attr* value = step->attributes[i].value;
    fprintf(stream, ", %s", step->attributes[i].name);
    for (size_t k = 0; k < tl_attr_count(value); ++k) print_item(stream, value, k);
  }
  fprintf(stream, "  # %s\n", step->name);
}

static tl_status* print(void* trace, const char* stage, tl_text** out) {
  char* text = NULL;
  size_t size = 0;
  FILE* stream = open_memstream(&text, &size);
  if (!stream) return out_of_memory();
  const bool is_known = strcmp(stage, "traced") == 0 || strcmp(stage, "specialized") == 0;
  if (!is_known) fprintf(stream, "there is no stage '%s'; there are traced and specialized", stage);
  for (const Step* step = ((const Listing*)trace)->first; is_known && step; step = step->next) {
    print_step(stream, step);
  }
  tl_status* status = fclose(stream) != 0 ? out_of_memory()
                      : is_known          ? tl_text_new(text, size, out)
                                          : tl_status_new(TL_INVALID_ARGUMENT, text);
  free(text);
  return status;
}

/* The buffers are the input, its size, and the output. */
static int32_t negate(void* const* buffers, int64_t task) {
  const float* x = buffers[0];
  const int64_t size = *(const int64_t*)buffers[1];
  float* y = buffers[2];
  for (int64_t i = task * kElementsPerTask; i < size && i < (task + 1) * kElementsPerTask; ++i) {
    y[i] = -x[i];
  }
  return 0;
}

static tl_status* add_negation(tl_context* plan, tl_tensor* x, tl_tensor** y) {
  const int64_t size = tl_tensor_size(x);
  const tl_dtype dtype = TL_FLOAT32;
  const int32_t rank = tl_tensor_rank(x), first_input = 0;
  const tl_plan_kernel kernel = {.struct_size = sizeof(kernel),
                                 .name = "Neg",
                                 .run = negate,
                                 .num_tasks = size / kElementsPerTask + 1,
                                 .may_overwrite = &first_input};
  tl_tensor* inputs[2] = {x, NULL};
  TRY(tl_tensor_new(NULL, TL_INT64, NULL, 0, &size, sizeof(size), &inputs[1]));
  tl_status* status =
      library->plan_add_kernel(plan, &kernel, inputs, 2, &dtype, &rank, tl_tensor_dims(x), 1, y);
  tl_tensor_release(inputs[1]);
  return status;
}

static tl_status* execute(tl_op* op, const Step* step, tl_tensor** values) {
  for (size_t i = 0; i < step->num_inputs; ++i) TRY(tl_op_add_input(op, values[step->inputs[i]]));
  for (size_t i = 0; i < step->num_attributes; ++i) {
    TRY(tl_op_set_attr(op, step->attributes[i].name, step->attributes[i].value));
  }
  size_t count = step->num_outputs;
  return tl_op_execute(op, &values[step->first_output], &count);
}

static tl_status* add_to_plan(tl_context* plan, const Step* step, tl_tensor** values) {
  if (strcmp(step->type, "Neg") == 0 && tl_tensor_dtype(values[step->inputs[0]]) == TL_FLOAT32) {
    return add_negation(plan, values[step->inputs[0]], &values[step->first_output]);
  }
  tl_op* op = NULL;
  TRY(tl_op_new(plan, step->type, &op));
  tl_status* status = execute(op, step, values);
  tl_op_release(op);
  return status;
}

static tl_status* compile(void* trace, tl_context* plan, tl_tensor* const* inputs,
                          size_t num_inputs, tl_tensor** outputs, size_t num_outputs) {
  (void)num_inputs;
  const Listing* listing = trace;
  tl_tensor** values = calloc(listing->num_values + 1, sizeof(tl_tensor*));
  if (!values) return out_of_memory();
  tl_status* status = NULL;
  for (const Step* step = listing->first; step && !status; step = step->next) {
    if (step->type) {
      status = add_to_plan(plan, step, values);
    } else {
      values[step->first_output] = tl_tensor_retain(*inputs++);
    }
  }
  for (size_t i = 0; i < num_outputs && !status; ++i) {
    outputs[i] = tl_tensor_retain(values[listing->results[i]]);
  }
  for (size_t i = 0; i < listing->num_values; ++i) tl_tensor_release(values[i]);
  free(values);
  return status;
}

__attribute__((visibility("default"))) tl_status* tl_backend_init(const tl_backend_host* host,
                                                                  const tl_backend** out) {
  static const tl_backend backend = {.struct_size = sizeof(tl_backend),
                                     .interface_version = TL_BACKEND_INTERFACE_VERSION,
                                     .name = "listing",
                                     .trace_new = new_listing,
                                     .trace_release = release_listing,
                                     .sink = &kListingSink,
                                     .print = print,
                                     .compile = compile};
  library = host;
  *out = &backend;
  return NULL;
}
