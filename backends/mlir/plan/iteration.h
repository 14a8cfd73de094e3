// A Scan or a While whose body is small enough to be compiled into the loop itself.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "backends/mlir/plan/program.h"

namespace tapeline::compiler {

struct Iteration {
  // Gives null for any other op, and for a loop that is better run by the library.
  static std::unique_ptr<Iteration> Plan(const Trace& trace, MlirOperation op,
                                         const Processor& processor);

  // The inputs, the op's outputs, the scratch memory and the cancellation.
  int buffers() const { return static_cast<int>(inputs.size() + body.results.size()) + 2; }
  // Gives an i1 that is true if the call was cancelled.
  Value Emit(Builder& builder, const Values& buffers) const;

  // Its calls are only generated code and reshapes.
  Program body;
  // Constants, and views of what no trip changes. They come before the loop.
  std::vector<Call> hoisted;
  // The body's tensors that come from outside: the op's operands, and then hoisted results.
  std::vector<int> inputs;

  int carries = 0;
  int xs = 0;
  // A While has none, and goes on as long as its last carry is true.
  std::optional<int64_t> length;
  bool reverse = false;

  // Scratch memory holds that of the body's calls, and then each of the body's tensors.
  std::vector<int64_t> offsets;
  int64_t scratch_size = 0;
};

}  // namespace tapeline::compiler
