#include "backends/mlir/plan/build_plan.h"

#include "backends/mlir/dialect/types.h"
#include "backends/mlir/plan/compile.h"
#include "backends/mlir/plan/iteration.h"

namespace tapeline::compiler {
namespace {

class PlanWriter {
 public:
  PlanWriter(const Trace& trace, const Program& program, const LoadedCode* code, tl_context* plan)
      : trace_(trace), program_(program), code_(code), plan_(plan) {}

  absl::Status Write(std::span<tl_tensor* const> inputs, std::span<tl_tensor*> outputs) {
    std::vector<OwnedTensor> tensors(program_.tensors.size());
    for (size_t i = 0; i < inputs.size(); ++i) tensors[i].reset(tl_tensor_retain(inputs[i]));
    for (const Call& call : program_.calls) {
      inputs_.clear();
      for (const int input : call.inputs) inputs_.push_back(tensors[input].get());
      outputs_.assign(call.outputs.size(), nullptr);
      TL_RETURN_IF_ERROR(
          std::visit([&](const auto& callee) { return Add(callee, call); }, call.callee));
      for (size_t i = 0; i < outputs_.size(); ++i) tensors[call.outputs[i]].reset(outputs_[i]);
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      outputs[i] = tl_tensor_retain(tensors[program_.results[i]].get());
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Execute(const OwnedOp& op) {
    TL_RETURN_IF_ERROR(Check(tl_op_add_inputs(op.get(), inputs_.data(), inputs_.size())));
    size_t count = outputs_.size();
    return Check(tl_op_execute(op.get(), outputs_.data(), &count));
  }

  absl::Status Add(MlirOperation traced, const Call&) {
    TL_ASSIGN_OR_RETURN(const OwnedOp op, trace_.Rebuild(traced, plan_));
    return Execute(op);
  }

  absl::Status Add(const LibraryCall& callee, const Call&) {
    const auto& [type, attribute, values] = callee;
    tl_op* created = nullptr;
    TL_RETURN_IF_ERROR(Check(tl_op_new(plan_, type.c_str(), &created)));
    const OwnedOp op(created);
    if (attribute == "shape") {
      const auto rank = static_cast<int32_t>(values.size());
      TL_RETURN_IF_ERROR(Check(tl_op_set_shape(created, "shape", values.data(), rank)));
    } else if (!attribute.empty()) {
      TL_RETURN_IF_ERROR(
          Check(tl_op_set_ints(created, attribute.c_str(), values.data(), values.size())));
    }
    return Execute(op);
  }

  absl::Status Add(const KernelCall& callee, const Call& call) {
    const LoopNest& nest = program_.kernels[callee.kernel];
    return AddRoutine(callee.kernel, call, Describe(nest.kernel),
                      {.num_tasks = nest.tiling.tasks(),
                       .scratch_size = static_cast<size_t>(nest.passes.scratch_size),
                       .may_overwrite = callee.may_overwrite.data(),
                       .is_brief = nest.tiling.is_brief});
  }

  absl::Status Add(IterationCall callee, const Call& call) {
    const Iteration& loop = *program_.iterations[callee.iteration];
    return AddRoutine(
        program_.kernels.size() + callee.iteration, call, loop.length ? "Scan" : "While",
        {.num_tasks = 1, .scratch_size = static_cast<size_t>(loop.scratch_size), .can_fail = true});
  }

  absl::Status AddRoutine(size_t index, const Call& call, const std::string& name,
                          tl_plan_kernel kernel) {
    kernel.struct_size = sizeof kernel;
    kernel.name = name.c_str();
    kernel.run = reinterpret_cast<decltype(kernel.run)>(code_->address(index));
    std::vector<tl_dtype> dtypes;
    std::vector<int32_t> ranks;
    Shape dims;
    for (const int output : call.outputs) {
      const TensorInfo& info = program_.tensors[output];
      dtypes.push_back(DtypeOf(info.type));
      ranks.push_back(static_cast<int32_t>(info.shape.size()));
      dims.insert(dims.end(), info.shape.begin(), info.shape.end());
    }
    return Check(host->plan_add_kernel(plan_, &kernel, inputs_.data(), inputs_.size(),
                                       dtypes.data(), ranks.data(), dims.data(), outputs_.size(),
                                       outputs_.data()));
  }

  const Trace& trace_;
  const Program& program_;
  const LoadedCode* code_;
  tl_context* plan_;
  std::vector<tl_tensor*> inputs_;
  std::vector<tl_tensor*> outputs_;
};

}  // namespace

absl::Status BuildPlan(const Trace& trace, tl_context* plan, std::span<tl_tensor* const> inputs,
                       std::span<tl_tensor*> outputs) {
  const Program program = Fuse(trace, trace.body(), HostProcessor());
  const LoadedCode* code = nullptr;
  if (program.routines() > 0) {
    TL_ASSIGN_OR_RETURN(std::unique_ptr<LoadedCode> loaded, CompileKernels(program));
    code = loaded.get();
    TL_RETURN_IF_ERROR(Check(host->plan_keep(
        plan, loaded.release(), [](void* kept) { delete static_cast<LoadedCode*>(kept); })));
  }
  return PlanWriter(trace, program, code, plan).Write(inputs, outputs);
}

}  // namespace tapeline::compiler
