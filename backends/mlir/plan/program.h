// A specialised trace after fusion: a list of calls, to generated kernels and to the library's ops.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/loops/loop_nest.h"
#include "backends/mlir/plan/import.h"
#include "mlir-c/IR.h"

namespace tapeline::compiler {

struct KernelCall {
  int kernel;
  // For each output, the input whose buffer it may share, or -1.
  std::vector<int32_t> may_overwrite;
};

struct IterationCall {
  int iteration;
};

// An op that the trace does not have, with at most one attribute.
struct LibraryCall {
  std::string type;
  std::string attribute{};
  Shape values{};
};

// Inputs and outputs are numbers of tensors.
struct Call {
  std::variant<MlirOperation, KernelCall, IterationCall, LibraryCall> callee;
  std::vector<int> inputs;
  std::vector<int> outputs;
};

struct TensorInfo {
  Element type;
  Shape shape;
};

struct Iteration;

struct Program {
  // Generated functions are numbered: the kernels, and then the iterations.
  size_t routines() const { return kernels.size() + iterations.size(); }

  // No two are equal.
  std::deque<LoopNest> kernels;
  std::vector<std::shared_ptr<const Iteration>> iterations;
  // The trace's inputs come first.
  std::vector<TensorInfo> tensors;
  std::vector<Call> calls;
  std::vector<int> results;
};

// The program refers to the ops in `body`, which is one of the trace's functions.
Program Fuse(const Trace& trace, MlirBlock body, const Processor& processor,
             Results results = Results::kAny);

// The type of the op that an instruction computes.
std::string_view NameOf(const Instruction& instruction);
// The types of the ops in a kernel, such as "Sub+Exp+Sum".
std::string Describe(const Kernel& kernel);

}  // namespace tapeline::compiler
