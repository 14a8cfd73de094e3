#include "backends/mlir/plan/fused_module.h"

#include <array>
#include <numeric>

#include "backends/mlir/dialect/attributes.h"
#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/dialect/types.h"
#include "backends/mlir/plan/compile.h"
#include "backends/mlir/plan/iteration.h"
#include "mlir-c/BuiltinAttributes.h"

namespace tapeline::compiler {
namespace {

using Attributes = std::vector<MlirNamedAttribute>;

class ModuleWriter {
 public:
  explicit ModuleWriter(MlirModule module)
      : module_(module),
        context_(mlirModuleGetContext(module)),
        nowhere_(mlirLocationUnknownGet(context_)) {}

  // The names of a program's routines start with `prefix`.
  void WriteProgram(const Program& program, std::string_view name, const std::vector<int>& inputs,
                    const std::string& prefix) {
    prefix_ = prefix;
    kernels_ = program.kernels.size();
    WriteCalls(program, name, inputs);
    for (size_t i = 0; i < program.routines(); ++i) {
      const std::string routine = prefix + KernelName(i);
      if (i < program.kernels.size()) {
        WriteKernel(program.kernels[i], routine);
      } else {
        const Iteration& loop = *program.iterations[i - program.kernels.size()];
        WriteProgram(loop.body, routine, loop.inputs, routine + '_');
      }
    }
  }

 private:
  using Shown = std::pair<std::string, Attributes>;

  void WriteCalls(const Program& program, std::string_view name, const std::vector<int>& inputs) {
    std::vector<MlirType> types;
    types.reserve(program.tensors.size());
    for (const auto& [type, shape] : program.tensors) {
      types.push_back(
          TensorType(context_, DtypeOf(type), shape.data(), static_cast<int32_t>(shape.size())));
    }
    Begin(types.size());
    for (const int i : inputs) values_[i] = mlirBlockAddArgument(body_, types[i], nowhere_);
    for (const Call& call : program.calls) {
      std::vector<MlirType> results;
      results.reserve(call.outputs.size());
      for (const int output : call.outputs) results.push_back(types[output]);
      const auto [type, attributes] =
          std::visit([&](const auto& x) { return Show(x); }, call.callee);
      const Values outputs = Append(type, results, call.inputs, attributes);
      for (size_t i = 0; i < outputs.size(); ++i) values_[call.outputs[i]] = outputs[i];
    }
    AppendFunction(module_, name, body_, Lookup(program.results));
  }

  void WriteKernel(const LoopNest& nest, const std::string& name) {
    const Kernel& kernel = nest.kernel;
    Begin(kernel.code.size());
    for (size_t id = 0; id < kernel.code.size(); ++id) {
      const Instruction& instruction = kernel.code[id];
      const auto [type, attributes] = Show(instruction);
      values_[id] = Append(type, {ElementType(context_, DtypeOf(instruction.type))},
                           instruction.arguments, attributes)[0];
    }
    for (int64_t i = 0; i < std::ssize(kernel.outputs); ++i) {
      Append("store", {}, kernel.outputs[i].values, {Int("output", i)});
    }
    AppendFunction(module_, name, body_, {},
                   {Int("tl.rows", nest.tiling.rows), Int("tl.row_length", nest.tiling.row_length),
                    Int("tl.tasks", nest.tiling.tasks())});
  }

  MlirNamedAttribute Int(std::string_view name, int64_t value) const {
    return Named(name, IntAttribute(context_, value));
  }
  MlirNamedAttribute Ints(std::string_view name, const Shape& values) const {
    return Named(name, IntsAttribute(context_, values));
  }

  MlirNamedAttribute Callee(size_t routine) const {
    return Named("callee", mlirFlatSymbolRefAttrGet(context_, Ref(prefix_ + KernelName(routine))));
  }

  Shown Show(MlirOperation op) const {
    Attributes attributes(mlirOperationGetNumAttributes(op));
    for (intptr_t i = 0; i < std::ssize(attributes); ++i) {
      attributes[i] = mlirOperationGetAttribute(op, i);
    }
    return {std::string(TypeName(op)), attributes};
  }

  Shown Show(const KernelCall& call) const {
    return {"kernel",
            {Callee(call.kernel),
             Ints("may_overwrite", {call.may_overwrite.begin(), call.may_overwrite.end()})}};
  }

  Shown Show(IterationCall call) const { return {"iterate", {Callee(kernels_ + call.iteration)}}; }
  Shown Show(const LibraryCall& call) const {
    if (call.attribute.empty()) return {call.type, {}};
    return {call.type, {Ints(call.attribute, call.values)}};
  }

  Shown Show(const Instruction& instruction) const {
    if (instruction.kind == Instruction::kMap) return {std::string(NameOf(instruction)), {}};
    if (instruction.kind == Instruction::kProduct) {
      const auto& [size, left, right] = instruction.depth;
      return {std::string(NameOf(instruction)),
              {Int("depth", size), Ints("strides", {left, right})}};
    }
    if (instruction.kind == Instruction::kConstant) {
      return {"constant", {Int("bits", static_cast<int64_t>(instruction.bits))}};
    }
    if (instruction.kind == Instruction::kReduce) {
      constexpr std::array kAlong = {"row", "column", "all"};
      const char* along = kAlong[static_cast<size_t>(instruction.along)];
      return {std::string(NameOf(instruction)),
              {Named("along", mlirStringAttrGet(context_, Ref(along)))}};
    }
    Shape sizes;
    Shape strides;
    for (const Layout::Dim& dim : instruction.layout.dims()) {
      sizes.push_back(dim.size);
      strides.push_back(dim.stride);
    }
    return {instruction.input == Instruction::kPositions ? "Iota" : "load",
            {Int("input", instruction.input), Int("offset", instruction.layout.offset()),
             Ints("sizes", sizes), Ints("strides", strides)}};
  }

  void Begin(size_t values) {
    body_ = mlirBlockCreate(0, nullptr, nullptr);
    values_.assign(values, {});
  }

  Values Lookup(const std::vector<int>& ids) const {
    Values found;
    for (const int id : ids) found.push_back(values_[id]);
    return found;
  }

  Values Append(const std::string& type, const std::vector<MlirType>& results,
                const std::vector<int>& operands, const Attributes& attributes) {
    const MlirOperation op = CreateOperation(std::string(kDialectPrefix) + type, nowhere_, results,
                                             Lookup(operands), attributes);
    mlirBlockAppendOwnedOperation(body_, op);
    return ResultsOf(op);
  }

  MlirModule module_;
  MlirContext context_;
  MlirLocation nowhere_;
  MlirBlock body_{};
  Values values_;
  std::string prefix_;
  size_t kernels_ = 0;
};

}  // namespace

void WriteFusedModule(const Program& program, std::string_view name, size_t inputs,
                      MlirModule module) {
  std::vector<int> first(inputs);
  std::iota(first.begin(), first.end(), 0);
  ModuleWriter(module).WriteProgram(program, name, first, "");
}

}  // namespace tapeline::compiler
