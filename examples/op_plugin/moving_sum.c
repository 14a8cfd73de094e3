/* A plugin that adds one op: the sums of each `width` neighbours in a float64 vector. */
#include <tapeline/tapeline.h>

static int64_t width_of(const tl_op* op) {
  int64_t width = 0;
  tl_status_release(tl_attr_int(tl_op_find_attr(op, "width"), 0, &width));
  return width;
}

static tl_status* infer(void* user_data, const tl_op* op, tl_output_types* outputs) {
  (void)user_data;
  const tl_tensor* x = tl_op_input(op, 0);
  const int32_t rank = tl_tensor_rank(x);
  if (tl_tensor_dtype(x) != TL_FLOAT64 || (rank != 1 && rank != TL_UNKNOWN_RANK)) {
    return tl_status_new(TL_INVALID_ARGUMENT, "x must be a float64 vector");
  }
  const int64_t size = tl_tensor_size(x), width = width_of(op);
  if (width < 1 || (size >= 0 && width > size)) {
    return tl_status_new(TL_INVALID_ARGUMENT, "the width must be from 1 to the size of x");
  }
  const int64_t count = size < 0 ? TL_UNKNOWN_DIM : size - width + 1;
  return tl_output_types_add(outputs, TL_FLOAT64, &count, 1);
}

static tl_status* run(void* user_data, const tl_kernel_call* call) {
  (void)user_data;
  const int64_t width = width_of(tl_kernel_op(call));
  const int64_t count = tl_buffer_size(tl_kernel_output(call, 0));
  const double* x = tl_buffer_data(tl_kernel_input(call, 0));
  double* sums = tl_buffer_data(tl_kernel_output(call, 0));
  for (int64_t i = 0; i < count; ++i) {
    sums[i] = 0;
    for (int64_t k = 0; k < width; ++k) sums[i] += x[i + k];
  }
  return NULL;
}

/* The gradient is the moving sum of the padded output gradient, so it has a gradient too. */
static tl_status* gradient(void* user_data, tl_context* ctx, const tl_op* forward,
                           tl_tensor* const* outputs, tl_tensor* const* output_grads,
                           size_t num_outputs, tl_tensor** input_grads) {
  (void)user_data, (void)outputs;
  const int64_t margin = width_of(forward) - 1;
  tl_tensor* padded = NULL;
  tl_op* op = NULL;
  tl_status* status = tl_pad(ctx, output_grads[0], &margin, 1, &margin, 1, "constant", 0, &padded);
  if (!status) status = tl_op_new(ctx, "MovingSum", &op);
  if (!status) status = tl_op_add_input(op, padded);
  if (!status) status = tl_op_set_int(op, "width", margin + 1);
  if (!status) status = tl_op_execute(op, input_grads, &num_outputs);
  tl_op_release(op);
  return status;
}

tl_status* tl_plugin_init(void) {
  const tl_op_definition definition = {.struct_size = sizeof(definition),
                                       .interface_version = TL_OP_INTERFACE_VERSION,
                                       .traits = TL_OP_LINEAR,
                                       .signature = "MovingSum(x, width: int = 2)",
                                       .doc = "The sums of each `width` neighbours.",
                                       .shape_function = infer,
                                       .kernel_function = run,
                                       .gradient_function = gradient};
  return tl_op_register(&definition);
}
