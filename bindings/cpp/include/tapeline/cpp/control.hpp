// Branches, loops and checkpoints that stay in a trace. Each body takes a Tensors, and is traced.
#pragma once

#include "tapeline/cpp/function.hpp"

namespace tl {
namespace detail {

// The parameters are like `whole`, and then like one row of each of `sliced`.
Function TraceBody(const char* name, auto&& body, List<Tensor> whole, List<Tensor> sliced = {}) {
  std::vector<Parameter> parameters;
  for (const Tensor& x : whole) parameters.push_back(Parameter::Like(x));
  for (const Tensor& x : sliced) {
    std::vector<int64_t>& dims = parameters.emplace_back(Parameter::Like(x)).dims;
    if (!dims.empty()) dims.erase(dims.begin());
  }
  return Function::TraceIn(Context(New<tl_context>(tl_body_tracer_new, Current(), name)),
                           parameters, body);
}

}  // namespace detail

Tensors Cond(const Tensor& predicate, auto&& if_true, auto&& if_false, List<Tensor> inputs) {
  const Function first = detail::TraceBody("if_true", if_true, inputs);
  const Function second = detail::TraceBody("if_false", if_false, inputs);
  Tensors outputs(first.num_outputs());
  Check(tl_cond_functions(Current(), predicate.get(), first.get(), second.get(),
                          detail::Pointers(inputs), inputs.size(), detail::Slots(outputs),
                          outputs.size()));
  return outputs;
}

Tensors WhileLoop(auto&& condition, auto&& body, List<Tensor> carries) {
  const Function test = detail::TraceBody("condition", condition, carries);
  const Function step = detail::TraceBody("body", body, carries);
  Tensors outputs(carries.size());
  Check(tl_while_loop_functions(Current(), test.get(), step.get(), detail::Pointers(carries),
                                carries.size(), detail::Slots(outputs)));
  return outputs;
}

// `body` takes the carries and a row of each of `xs`, and gives the next carries and a row of each
// result. This gives the last carries, and then the results. `length` is needed only without `xs`.
Tensors Scan(auto&& body, List<Tensor> carries, List<Tensor> xs, int64_t length = -1,
             bool reverse = false) {
  const Function step = detail::TraceBody("body", body, carries, xs);
  Tensors outputs(step.num_outputs());
  Check(tl_scan_function(Current(), step.get(), detail::Pointers(carries), carries.size(),
                         detail::Pointers(xs), xs.size(), length, reverse, detail::Slots(outputs),
                         outputs.size()));
  return outputs;
}

// A tape keeps only the inputs, and computes the rest again for the gradient.
Tensors Checkpoint(auto&& body, List<Tensor> inputs) {
  const Function function = detail::TraceBody("body", body, inputs);
  Tensors outputs(function.num_outputs());
  Check(tl_checkpoint_function(Current(), function.get(), detail::Pointers(inputs), inputs.size(),
                               detail::Slots(outputs), outputs.size()));
  return outputs;
}

}  // namespace tl
