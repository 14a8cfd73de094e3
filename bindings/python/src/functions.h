// Finished traces, as Python holds them, and running the ops that hold them.
#pragma once

#include "bindings/python/src/interrupt.h"
#include "bindings/python/src/scope.h"
#include "bindings/python/src/tensor.h"

namespace tapeline::python {

struct FunctionHandle {
  OwnedFunction handle;

  tl_function* get() const { return handle.get(); }
  size_t num_outputs() const { return tl_function_num_outputs(get()); }
};

// Whether the process has run anything whose time is not bounded by the sizes of its tensors.
extern bool has_run_functions;

// Gives the `count` results of call(context, out, count), which may take any time.
template <typename Call>
nb::list RunLong(size_t count, Call&& call) {
  has_run_functions = true;
  if (Recording* recording = CurrentRecording()) recording->may_run_long = true;
  Buffer<tl_tensor*> results(count);
  tl_context* const context = CurrentContext();
  CheckInterruptibly([&] { return call(context, results.data(), count); });
  return NewTensors(results.data(), count);
}

// A tl_hook_function's work, for a Python callable from one FunctionHandle to another.
tl_status* Rewrite(void* callable, tl_function* function, tl_function** out);

// A tl_gradient_function whose user data is called as rule(inputs, outputs, output_grads), and
// gives a tensor or None for each input.
tl_status* ApplyRule(void* rule, tl_context* pool, const tl_op* forward, tl_tensor* const* outputs,
                     tl_tensor* const* output_grads, size_t num_outputs, tl_tensor** input_grads);

// Sets a callback's outputs from a list of tensors, with None for one that stays null.
void GiveToPool(nb::handle tensors, tl_context* pool, tl_tensor** outputs, size_t num_outputs);

}  // namespace tapeline::python
