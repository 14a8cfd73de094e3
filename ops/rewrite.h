// Making new functions: by tracing code, by replaying one through a wrapper, or from part of one.
#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/context.h"
#include "core/function.h"

namespace tapeline {

// Code that can be traced.
using Body = absl::FunctionRef<absl::StatusOr<TensorRefs>(Context& context, TensorSpan inputs)>;

// Traces `body` with a parameter like each of `examples`. `outer` and `backend` may be null.
absl::StatusOr<FunctionRef> TraceFunction(Context* outer, const Backend* backend, std::string name,
                                          TensorSpan examples, Body body);

// A handle that only stands for a type, to serve as an example.
TensorRef Placeholder(TensorType type, bool is_variable = false);

// Replays `function` through the context that `wrap` puts on a tracer, and the functions that its
// ops hold likewise. Parameters and captures stay as they are.
using Wrapping = absl::FunctionRef<Ref<Context>(Context& tracer)>;
absl::StatusOr<FunctionRef> Rewrite(const Function& function, Wrapping wrap);

// Some of a function's nodes, in order, with the symbols that they need and those that they give.
struct Part {
  std::vector<int> nodes;
  std::vector<Tensor*> inputs;
  std::vector<Tensor*> outputs;
};

class Extractor {
 public:
  explicit Extractor(const Function& function);

  // The node that gives a symbol, or -1 for an input.
  int producer(const Tensor* symbol) const { return producers_[ValueIndex(symbol)]; }

  // The part made of `nodes`, and of the nodes that they or `outputs` depend on and that `repeats`
  // accepts. Its inputs are in the function's order.
  Part Gather(std::vector<int> nodes, TensorSpan outputs,
              absl::FunctionRef<bool(const Node&, int index)> repeats) const;

  // A capture of the function that is not among the part's inputs is captured again.
  absl::StatusOr<FunctionRef> Trace(const Part& part, const Backend* backend,
                                    std::string name) const;

 private:
  const Function& function_;
  std::vector<int> producers_;
};

}  // namespace tapeline
