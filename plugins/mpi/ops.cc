// The collectives as ops. Their gradients are those of the sum of all the ranks' losses.
#include <algorithm>

#include "plugins/mpi/world.h"
#include "tapeline/tapeline.h"

#define RETURN_IF_FAILED(call) \
  if (tl_status* const failure = (call)) return failure

namespace tapeline::mpi {
namespace {

int RootOf(const tl_op* op) {
  int64_t root = 0;
  tl_status_release(tl_attr_int(tl_op_find_attr(op, "root"), 0, &root));
  return static_cast<int>(std::clamp<int64_t>(root, -1, Size()));
}

tl_status* LikeInputs(const tl_op* op, tl_output_types* outputs) {
  for (size_t i = 0; i < tl_op_num_inputs(op); ++i) {
    const tl_tensor* x = tl_op_input(op, i);
    RETURN_IF_FAILED(
        tl_output_types_add(outputs, tl_tensor_dtype(x), tl_tensor_dims(x), tl_tensor_rank(x)));
  }
  return nullptr;
}

tl_status* InferAllReduce(void* /*unused*/, const tl_op* op, tl_output_types* outputs) {
  for (size_t i = 0; i < tl_op_num_inputs(op); ++i) {
    if (tl_dtype_size(tl_tensor_dtype(tl_op_input(op, i))) < 4) {
      return tl_status_new(TL_INVALID_ARGUMENT, "sums need a dtype of 32 or 64 bits; cast first");
    }
  }
  return LikeInputs(op, outputs);
}

tl_status* InferBroadcast(void* /*unused*/, const tl_op* op, tl_output_types* outputs) {
  if (RootOf(op) < 0 || RootOf(op) >= Size())
    return tl_status_new(TL_INVALID_ARGUMENT, "there is no such root rank");
  return LikeInputs(op, outputs);
}

tl_status* InferAllGather(void* /*unused*/, const tl_op* op, tl_output_types* outputs) {
  const tl_tensor* x = tl_op_input(op, 0);
  const int32_t rank = tl_tensor_rank(x);
  int64_t dims[TL_MAX_RANK + 1] = {Size()};
  std::copy_n(tl_tensor_dims(x), rank, dims + 1);
  return tl_output_types_add(outputs, tl_tensor_dtype(x), dims,
                             rank == TL_UNKNOWN_RANK ? rank : rank + 1);
}

tl_status* InferPlace(void* /*unused*/, const tl_op* /*op*/, tl_output_types* outputs) {
  RETURN_IF_FAILED(tl_output_types_add(outputs, TL_INT64, nullptr, 0));
  return tl_output_types_add(outputs, TL_INT64, nullptr, 0);
}

tl_status* RunPlace(void* /*unused*/, const tl_kernel_call* call) {
  *static_cast<int64_t*>(tl_buffer_data(tl_kernel_output(call, 0))) = Rank();
  *static_cast<int64_t*>(tl_buffer_data(tl_kernel_output(call, 1))) = Size();
  return nullptr;
}

// Sums each floating-point gradient over the ranks. A 16-bit one is summed in float32.
tl_status* SumGradients(void* /*unused*/, tl_context* ctx, const tl_op* /*forward*/,
                        tl_tensor* const* /*outputs*/, tl_tensor* const* grads, size_t count,
                        tl_tensor** sums) {
  for (size_t i = 0; i < count; ++i) {
    const tl_dtype dtype = tl_tensor_dtype(grads[i]);
    if (dtype < TL_FLOAT16) continue;
    tl_tensor* wide = grads[i];
    if (dtype < TL_FLOAT32) RETURN_IF_FAILED(tl_cast(ctx, wide, TL_FLOAT32, &wide));
    tl_op* op = nullptr;
    RETURN_IF_FAILED(tl_op_new(ctx, "MpiAllReduce", &op));
    size_t room = 1;
    tl_status* status = tl_op_add_input(op, wide);
    if (!status) status = tl_op_execute(op, &sums[i], &room);
    tl_op_release(op);
    RETURN_IF_FAILED(status);
    if (dtype < TL_FLOAT32) RETURN_IF_FAILED(tl_cast(ctx, sums[i], dtype, &sums[i]));
  }
  return nullptr;
}

// Zeros and not NULL, so that every rank goes on through the same collectives.
tl_status* BroadcastGradient(void* unused, tl_context* ctx, const tl_op* forward,
                             tl_tensor* const* outputs, tl_tensor* const* grads, size_t count,
                             tl_tensor** results) {
  RETURN_IF_FAILED(SumGradients(unused, ctx, forward, outputs, grads, count, results));
  for (size_t i = 0; i < count; ++i) {
    if (!results[i]) continue;
    tl_tensor* is_root = nullptr;
    tl_tensor* zero = nullptr;
    RETURN_IF_FAILED(tl_int_scalar(ctx, Rank() == RootOf(forward) ? 1 : 0, TL_BOOL, &is_root));
    RETURN_IF_FAILED(tl_scalar(ctx, 0, tl_tensor_dtype(results[i]), &zero));
    RETURN_IF_FAILED(tl_select(ctx, is_root, results[i], zero, &results[i]));
  }
  return nullptr;
}

tl_status* AllGatherGradient(void* unused, tl_context* ctx, const tl_op* forward,
                             tl_tensor* const* outputs, tl_tensor* const* grads, size_t count,
                             tl_tensor** results) {
  tl_tensor* rank = nullptr;
  RETURN_IF_FAILED(SumGradients(unused, ctx, forward, outputs, grads, count, results));
  RETURN_IF_FAILED(tl_int_scalar(ctx, Rank(), TL_INT64, &rank));
  return tl_gather(ctx, results[0], rank, 0, &results[0]);
}

constexpr tl_op_traits kCollective = TL_OP_EXTERNAL | TL_OP_LINEAR;

constexpr tl_op_definition kOps[] = {
    {.traits = TL_OP_NOT_DIFFERENTIABLE,
     .signature = "MpiPlace() -> rank, size",
     .doc = "This process's rank, and the number of ranks.",
     .shape_function = InferPlace,
     .kernel_function = RunPlace},
    {.traits = kCollective,
     .signature = "MpiAllReduce(xs[]) -> sums[]",
     .doc = "The sum of each tensor over the ranks.",
     .shape_function = InferAllReduce,
     .kernel_function = [](void*, const tl_kernel_call* call) { return AllReduce(call); },
     .gradient_function = SumGradients},
    {.traits = kCollective,
     .signature = "MpiBroadcast(xs[], root: int = 0) -> copies[]",
     .doc = "The tensors of one rank.",
     .shape_function = InferBroadcast,
     .kernel_function =
         [](void*, const tl_kernel_call* call) {
           return Broadcast(call, RootOf(tl_kernel_op(call)));
         },
     .gradient_function = BroadcastGradient},
    {.traits = kCollective,
     .signature = "MpiAllGather(x)",
     .doc = "Every rank's tensor, stacked along a new first axis.",
     .shape_function = InferAllGather,
     .kernel_function = [](void*, const tl_kernel_call* call) { return AllGather(call); },
     .gradient_function = AllGatherGradient},
};

}  // namespace
}  // namespace tapeline::mpi

[[gnu::visibility("default")]] tl_status* tl_plugin_init(void) {
  RETURN_IF_FAILED(tapeline::mpi::Join());
  for (tl_op_definition definition : tapeline::mpi::kOps) {
    definition.struct_size = sizeof(definition);
    definition.interface_version = TL_OP_INTERFACE_VERSION;
    RETURN_IF_FAILED(tl_op_register(&definition));
  }
  return nullptr;
}
