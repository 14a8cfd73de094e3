// Running a plugin's kernel, and what that kernel may ask about its call.
#include <algorithm>

#include "c_api/op_handle.h"
#include "c_api/plugins/plugin_op.h"
#include "eager/allocator.h"
#include "eager/kernels/copy.h"

struct tl_kernel_call {
  const tapeline::KernelArgs& args;
  tl_op op;
};

namespace tapeline {

template <>
struct ObjectOf<tl_buffer> : std::type_identity<const View> {};

namespace {

absl::Status Run(const KernelArgs& args) {
  const tl_op_definition& callbacks = PluginOp::Of(*args.def).callbacks;
  const tl_kernel_call call{args, {{args.def, {}, args.attrs}}};
  absl::Status status = Import(callbacks.kernel_function(callbacks.user_data, &call));
  if (status.ok()) return status;
  if (!args.def->Has(kCanFail | kExternal)) {
    return Error(absl::StatusCode::kInternal, status.message(),
                 " (an op whose kernel fails must have the trait TL_OP_CAN_FAIL)");
  }
  // ABORTED would tell a trace cache that nothing has happened.
  return absl::IsAborted(status) ? absl::UnknownError(status.message()) : status;
}

// The room for an input that must be laid out as the output is; 0 for one that already is.
size_t SpreadBytes(const View& input, const View& output) {
  if (input.contiguous && input.size == output.size) return 0;
  return Aligned(output.size * SizeOf(input.dtype));
}

size_t ElementwiseScratch(const KernelArgs& args) {
  size_t bytes = 0;
  for (const View& input : args.inputs) bytes += SpreadBytes(input, args.output());
  return bytes;
}

absl::Status RunElementwise(const KernelArgs& args) {
  View inputs[kMaxElementwiseInputs];
  char* scratch = static_cast<char*>(args.scratch);
  for (size_t i = 0; i < args.inputs.size(); ++i) {
    const size_t bytes = SpreadBytes(args.input(i), args.output());
    inputs[i] = args.output();
    inputs[i].dtype = args.input(i).dtype;
    inputs[i].data = bytes > 0 ? scratch : args.input(i).data;
    if (bytes > 0) Copy(args.input(i), inputs[i], args.threads);
    scratch += bytes;
  }
  KernelArgs spread = args;
  spread.inputs = {inputs, args.inputs.size()};
  return Run(spread);
}

const tl_buffer* BufferAt(absl::Span<const View> views, size_t index) {
  return index < views.size() ? WrapAs<tl_buffer>(&views[index]) : nullptr;
}

}  // namespace

constinit const Kernel kPluginKernel{.run = Run, .contiguous_inputs = kAllInputs};
constinit const Kernel kElementwisePluginKernel{.run = RunElementwise,
                                                .scratch_size = ElementwiseScratch};

}  // namespace tapeline

using namespace tapeline;

const tl_op* tl_kernel_op(const tl_kernel_call* call) { return call ? &call->op : nullptr; }

size_t tl_kernel_num_inputs(const tl_kernel_call* call) {
  return call ? call->args.inputs.size() : 0;
}

const tl_buffer* tl_kernel_input(const tl_kernel_call* call, size_t index) {
  return call ? BufferAt(call->args.inputs, index) : nullptr;
}

size_t tl_kernel_num_outputs(const tl_kernel_call* call) {
  return call ? call->args.outputs.size() : 0;
}

const tl_buffer* tl_kernel_output(const tl_kernel_call* call, size_t index) {
  return call ? BufferAt(call->args.outputs, index) : nullptr;
}

void tl_kernel_parallel_for(const tl_kernel_call* call, int64_t num_tasks,
                            void (*run)(void* user_data, int64_t task), void* user_data) {
  if (!call || !run || num_tasks <= 0) return;
  call->args.threads.ParallelFor(num_tasks, [&](int64_t task, int) { run(user_data, task); });
}

void* tl_buffer_data(const tl_buffer* buffer) { return buffer ? Unwrap(buffer)->data : nullptr; }

tl_dtype tl_buffer_dtype(const tl_buffer* buffer) {
  return buffer ? Index(Unwrap(buffer)->dtype) : 0;
}

int32_t tl_buffer_rank(const tl_buffer* buffer) { return buffer ? Unwrap(buffer)->rank : 0; }

const int64_t* tl_buffer_dims(const tl_buffer* buffer) {
  return buffer ? Unwrap(buffer)->dims : nullptr;
}

int64_t tl_buffer_size(const tl_buffer* buffer) { return buffer ? Unwrap(buffer)->size : 0; }
