#include "backends/mlir/plan/program.h"

#include <algorithm>
#include <map>

#include "backends/mlir/dialect/handles.h"
#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/dialect/types.h"
#include "backends/mlir/fusion/short_rows.h"
#include "backends/mlir/fusion/steps.h"
#include "backends/mlir/plan/iteration.h"
#include "backends/table.h"

namespace tapeline::compiler {
namespace {

// From this size, an eager kernel's set-up is lost in its work.
constexpr int64_t kLargeSize = 1 << 16;

// How many ops lie between each input and a value, or -1.
std::vector<int> Distances(const Kernel& kernel, int value) {
  std::vector<int> depths(kernel.code.size(), -1);
  std::vector<int> distances(kernel.inputs, -1);
  const auto lower = [](int& known, int depth) {
    known = known < 0 ? depth : std::min(known, depth);
  };
  depths[value] = 0;
  for (int id = value; id >= 0; --id) {
    if (depths[id] < 0) continue;
    const Instruction& instruction = kernel.code[id];
    if (instruction.kind == Instruction::kLoad && instruction.input != Instruction::kPositions)
      lower(distances[instruction.input], depths[id]);
    for (const int argument : instruction.arguments) lower(depths[argument], depths[id] + 1);
  }
  return distances;
}

class Writer {
 public:
  Writer(const Trace& trace, MlirBlock body, const Processor& processor, Results results)
      : trace_(trace),
        imported_(Import(body, processor, results)),
        graph_(imported_.graph),
        processor_(processor),
        sharing_(results == Results::kAny ? Sharing::kBetweenThreads : Sharing::kNone) {
    ContractProducts(imported_.graph);
    for (const MlirValue input : ArgumentsOf(body)) Define(input);
    const std::vector<Step> steps = FormSteps(graph_);
    for (const Step& step : steps) {
      for (const int input : step.inputs) last_reader_[input] = &step;
    }
    for (const int result : graph_.results) last_reader_[result] = nullptr;
    for (const Step& step : steps) {
      const MlirOperation op = imported_.origins[step.outputs[0]].op;
      if (step.kernel && !GainsNothing(step)) {
        AddKernel(step);
      } else if (!mlirOperationIsNull(op)) {
        Replay(op);
      }
    }
    const Values outputs = OperandsOf(mlirBlockGetTerminator(body));
    for (size_t i = 0; i < outputs.size(); ++i) {
      program_.results.push_back(results == Results::kAny ? TensorOf(outputs[i])
                                                          : TensorOfNode(graph_.results[i]));
    }
  }

  Program& program() { return program_; }

 private:
  int NewTensor(Element type, Shape shape) {
    program_.tensors.push_back({type, std::move(shape)});
    return static_cast<int>(program_.tensors.size()) - 1;
  }

  int Define(MlirValue value) {
    return of_value_[value.ptr] = NewTensor(ElementOf(value), ShapeOf(value));
  }

  int Apply(LibraryCall callee, int tensor, Shape shape) {
    const int result = NewTensor(program_.tensors[tensor].type, std::move(shape));
    program_.calls.push_back({std::move(callee), {tensor}, {result}});
    return result;
  }

  int Reshape(int tensor, const Shape& shape) {
    return program_.tensors[tensor].shape == shape
               ? tensor
               : Apply({"Reshape", "shape", shape}, tensor, shape);
  }

  int Transpose(int tensor, const AxisOrder& order) {
    if (order.empty()) return tensor;
    return Apply({"Transpose", "perm", order}, tensor,
                 Reordered(program_.tensors[tensor].shape, order));
  }

  void Replay(MlirOperation op) {
    Call call{op, {}, {}};
    for (const MlirValue input : OperandsOf(op)) call.inputs.push_back(TensorOf(input));
    for (const MlirValue output : ResultsOf(op)) call.outputs.push_back(Define(output));
    if (std::unique_ptr<Iteration> loop = Iteration::Plan(trace_, op, processor_))
      Adopt(std::move(loop), call);
    program_.calls.push_back(std::move(call));
  }

  // Turns the call of a loop op into one of generated code.
  void Adopt(std::unique_ptr<Iteration> loop, Call& call) {
    std::vector<int> ours = call.inputs;
    ours.resize(loop->body.tensors.size());
    for (Call hoisted : loop->hoisted) {
      for (int& input : hoisted.inputs) input = ours[input];
      int& output = hoisted.outputs[0];
      ours[output] = NewTensor(loop->body.tensors[output].type, loop->body.tensors[output].shape);
      output = ours[output];
      program_.calls.push_back(std::move(hoisted));
    }
    call.inputs.clear();
    for (const int input : loop->inputs) call.inputs.push_back(ours[input]);
    call.callee = IterationCall{static_cast<int>(program_.iterations.size())};
    program_.iterations.push_back(std::move(loop));
  }

  // Views, constants and aliases are replayed only when the library has a use for them.
  int TensorOf(MlirValue value) {
    std::vector<MlirValue> chain;
    for (MlirValue link = value; !of_value_.contains(link.ptr);) {
      chain.push_back(link);
      const auto alias = imported_.aliases.find(link.ptr);
      const MlirOperation op = mlirOpResultGetOwner(link);
      if (mlirOperationGetNumOperands(op) == 0) break;
      link = alias != imported_.aliases.end() ? alias->second : mlirOperationGetOperand(op, 0);
    }
    for (auto link = chain.rbegin(); link != chain.rend(); ++link) {
      if (const auto alias = imported_.aliases.find(link->ptr); alias != imported_.aliases.end()) {
        of_value_[link->ptr] = Reshape(TensorOf(alias->second), ShapeOf(*link));
      } else {
        Replay(mlirOpResultGetOwner(*link));
      }
    }
    return of_value_[value.ptr];
  }

  int TensorOfNode(int id) {
    if (const auto known = of_node_.find(id); known != of_node_.end()) return known->second;
    const Origin& origin = imported_.origins[id];
    if (!origin.is_copy) return TensorOf(origin.value);
    const int view = Transpose(TensorOf(origin.value), origin.order);
    return of_node_[id] = Apply({"Copy"}, view, program_.tensors[view].shape);
  }

  // Whether the step is one large op, which its eager kernel does as well with no compiling.
  bool GainsNothing(const Step& step) const {
    const Kernel& kernel = *step.kernel;
    const Node& node = graph_.nodes[step.outputs[0]];
    const MlirOperation op = imported_.origins[step.outputs[0]].op;
    const auto computes = [](const Instruction& x) { return x.op != nullptr; };
    return kernel.domain.size >= kLargeSize && !mlirOperationIsNull(op) &&
           std::ranges::count_if(kernel.code, computes) == 1 && kernel.SegmentLength() >= 16 &&
           (node.kind != Node::kMap || node.op->name == TypeName(op));
  }

  void AddKernel(const Step& step) {
    const auto [known, added] =
        kernels_.try_emplace(*step.kernel, static_cast<int>(program_.kernels.size()));
    if (added) program_.kernels.emplace_back(UnrollShortRows(*step.kernel), processor_, sharing_);
    const LoopNest& nest = program_.kernels[known->second];

    Call call{KernelCall{known->second, ChooseOverwrites(step, nest)}, {}, {}};
    for (const int input : step.inputs) call.inputs.push_back(TensorOfNode(input));
    std::vector<int64_t> partials;
    for (size_t i = 0; i < step.outputs.size(); ++i) {
      const Node& node = graph_.nodes[step.outputs[i]];
      const Output& output = nest.kernel.outputs[i];
      partials.push_back(output.kind == Output::kPartials
                             ? nest.tiling.Partials(nest.kernel.Source(output).along)
                             : 1);
      call.outputs.push_back(NewTensor(
          node.type, partials[i] == 1 ? ShapeOfNode(step.outputs[i])
                                      : Shape{node.size / node.inner, partials[i], node.inner}));
    }
    program_.calls.push_back(call);
    for (size_t i = 0; i < step.outputs.size(); ++i) {
      const int id = step.outputs[i];
      const int tensor = partials[i] == 1 ? call.outputs[i] : Finish(id, call.outputs[i]);
      of_node_[id] = tensor;
      const Origin& origin = imported_.origins[id];
      of_value_[origin.value.ptr] = Transpose(tensor, Inverse(origin.order));
    }
  }

  Shape ShapeOfNode(int id) const {
    const Origin& origin = imported_.origins[id];
    return mlirValueIsNull(origin.value) ? Shape{graph_.nodes[id].size}
                                         : Reordered(ShapeOf(origin.value), origin.order);
  }

  int Finish(int id, int partials) {
    const Node& node = graph_.nodes[id];
    const LibraryCall reduce{std::string(ReductionName(*node.op)), "axes", {1}};
    return Reshape(Apply(reduce, partials, {node.size / node.inner, node.inner}), ShapeOfNode(id));
  }

  // A result takes the nearest of the trace's inputs, which may be the variable that it updates.
  // Any other output takes a buffer that is not read again.
  std::vector<int32_t> ChooseOverwrites(const Step& step, const LoopNest& nest) const {
    std::vector<int32_t> chosen;
    for (int output = 0; output < std::ssize(step.outputs); ++output) {
      const Node& node = graph_.nodes[step.outputs[output]];
      const auto reader = last_reader_.find(step.outputs[output]);
      const bool is_result = reader != last_reader_.end() && reader->second == nullptr;
      const std::vector<int> distances =
          Distances(nest.kernel, nest.kernel.outputs[output].values[0]);
      std::tuple<bool, unsigned, int> best = {true, -1, INT32_MAX};
      for (int input = 0; input < std::ssize(step.inputs); ++input) {
        const Node& old = graph_.nodes[step.inputs[input]];
        const bool is_given = old.kind == Node::kGiven;
        if (old.type != node.type || old.size != node.size || (is_given && !is_result) ||
            last_reader_.at(step.inputs[input]) != &step ||
            std::ranges::count(chosen, input) != 0 ||
            !nest.passes.MayOverwrite(nest.kernel, output, input)) {
          continue;
        }
        best = std::min(best, {!is_given, distances[input], input});
      }
      chosen.push_back(std::get<2>(best) == INT32_MAX ? -1 : std::get<2>(best));
    }
    return chosen;
  }

  const Trace& trace_;
  Imported imported_;
  const Graph& graph_;
  const Processor& processor_;
  Sharing sharing_;
  Program program_;
  Table<const void*, int> of_value_;
  Table<int, int> of_node_;
  // The last kernel to read each node, or null for a result.
  Table<int, const Step*> last_reader_;
  std::map<Kernel, int> kernels_;
};

}  // namespace

Program Fuse(const Trace& trace, MlirBlock body, const Processor& processor, Results results) {
  return std::move(Writer(trace, body, processor, results).program());
}

std::string_view NameOf(const Instruction& instruction) {
  if (instruction.kind == Instruction::kProduct) return "MatMul";
  return instruction.kind == Instruction::kReduce ? ReductionName(*instruction.op)
                                                  : instruction.op->name;
}

std::string Describe(const Kernel& kernel) {
  std::vector<std::string_view> names;
  for (const Instruction& instruction : kernel.code) {
    if (instruction.op == nullptr) continue;
    const std::string_view name = NameOf(instruction);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : "+").append(name);
  return text;
}

}  // namespace tapeline::compiler
