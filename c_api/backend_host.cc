#include "c_api/backend_host.h"

#include <algorithm>

#include "c_api/sink.h"
#include "eager/plan/builder.h"

namespace tapeline {
namespace {

// Runs a backend's own kernel.
class GeneratedStep final : public Step {
 public:
  GeneratedStep(const tl_plan_kernel& kernel, size_t num_operands)
      : Step(kernel.name ? kernel.name : "kernel"),
        run_(kernel.run),
        num_tasks_(kernel.num_tasks),
        is_brief_(kernel.is_brief),
        num_operands_(num_operands),
        table_bytes_(Aligned((num_operands + 2) * sizeof(void*))),
        worker_bytes_(table_bytes_ + Aligned(kernel.scratch_size)) {}

  size_t ScratchBytes() const {
    return worker_bytes_ * std::clamp<int64_t>(num_tasks_, 1, Threads().count());
  }

  absl::Status Run(void* const* operands, char* scratch, const Frame& frame) const override {
    tl_cancellation cancellation = {sizeof(tl_cancellation),
                                    reinterpret_cast<const uint32_t*>(frame.cancellation.count()),
                                    frame.cancellation.seen()};
    bool failed = false;
    if (num_tasks_ == 1) {
      failed = run_(TableFor(operands, scratch, cancellation), 0) != 0;
    } else {
      const Threads threads = is_brief_ ? frame.threads.ForBriefJob() : frame.threads;
      const int64_t workers = std::min<int64_t>(num_tasks_, threads.count());
      for (int64_t i = 0; i < workers; ++i)
        TableFor(operands, scratch + i * worker_bytes_, cancellation);
      threads.ParallelFor(num_tasks_, [&](int64_t task, int worker) {
        if (run_(reinterpret_cast<void**>(scratch + worker * worker_bytes_), task) != 0) {
          std::atomic_ref(failed).store(true, std::memory_order_relaxed);
        }
      });
    }
    if (!failed) return absl::OkStatus();
    TL_RETURN_IF_ERROR(frame.cancellation.Check());
    return InvalidArgument(name(), " failed");
  }

 private:
  // Each worker has a table of the buffers, and its scratch memory follows that.
  void** TableFor(void* const* operands, char* memory, tl_cancellation& cancellation) const {
    void** table = reinterpret_cast<void**>(memory);
    for (size_t i = 0; i < num_operands_; ++i) table[i] = operands[i];
    table[num_operands_] = memory + table_bytes_;
    table[num_operands_ + 1] = &cancellation;
    return table;
  }

  int32_t (*run_)(void* const*, int64_t);
  int64_t num_tasks_;
  bool is_brief_;
  size_t num_operands_;
  size_t table_bytes_;
  size_t worker_bytes_;
};

absl::StatusOr<PlanBuilder*> BuilderOf(tl_context* plan) {
  TL_REQUIRE(plan);
  if (Unwrap(plan)->kind() != Context::kPlan) return InvalidArgument("the context is not a plan");
  return static_cast<PlanBuilder*>(Unwrap(plan));
}

tl_status* SendFunctionTo(const tl_function* function, const tl_trace_sink* sink, void* trace) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(function);
    TL_RETURN_IF_ERROR(CheckSink(sink));
    SinkAdapter<TraceSink> adapter(*sink, trace);
    return SendFunction(*Unwrap(function), adapter);
  });
}

tl_status* AddKernel(tl_context* plan, const tl_plan_kernel* kernel, tl_tensor* const* inputs,
                     size_t num_inputs, const tl_dtype* output_dtypes, const int32_t* output_ranks,
                     const int64_t* output_dims, size_t num_outputs, tl_tensor** outputs) {
  return Guard(outputs, num_outputs, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(PlanBuilder* builder, BuilderOf(plan));
    TL_ASSIGN_OR_RETURN(const tl_plan_kernel given, ReadOptions(kernel));
    TL_REQUIRE(given.run);
    TL_ASSIGN_OR_RETURN(const Types types, ToTypes(output_dtypes, output_ranks, output_dims, num_outputs, /*allow_unknown=*/false));
    if (given.num_tasks < 0) return InvalidArgument("'num_tasks' is negative");
    TL_ASSIGN_OR_RETURN(const TensorSpan handles, UnwrapAll(inputs, num_inputs, "inputs"));
    TL_RETURN_IF_ERROR(builder->CheckOperands(handles));
    TensorRefs operands;
    for (Tensor* handle : handles) {
      TL_ASSIGN_OR_RETURN(operands.emplace_back(), Contiguous(*builder, *handle));
    }
    auto step = std::make_unique<GeneratedStep>(given, num_inputs + num_outputs);
    StepTraits traits{step->ScratchBytes(), given.can_fail, {}};
    for (size_t i = 0; i < num_outputs; ++i) {
      if (given.may_overwrite && static_cast<size_t>(given.may_overwrite[i]) < num_inputs) {
        traits.may_overwrite.emplace_back(i, given.may_overwrite[i]);
      }
    }
    return RunInto(*builder, num_outputs, outputs, num_outputs, [&](TensorRef* results) {
      return builder->AddStep(std::move(step), Borrow(operands), types, std::move(traits), results);
    });
  });
}

tl_status* Keep(tl_context* plan, void* user_data, tl_destructor destructor) {
  UserData owned(user_data, destructor);
  return Guard([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(PlanBuilder* builder, BuilderOf(plan));
    builder->Keep(MakeRef<SharedUserData>(std::move(owned)));
    return absl::OkStatus();
  });
}

tl_elementwise_loop FindLoop(const char* op_type, tl_dtype dtype) {
  const OpDef* def = op_type && IsDType(dtype) ? FindOp(op_type) : nullptr;
  const Kernel* kernel = def ? FindKernel(*def) : nullptr;
  return kernel ? kernel->loops[dtype] : nullptr;
}

void ParallelFor(int64_t num_tasks, void (*run)(void*, int64_t), void* user_data) {
  if (run == nullptr || num_tasks <= 0) return;
  Threads().ParallelFor(num_tasks, [&](int64_t task, int) { run(user_data, task); });
}

}  // namespace

const tl_backend_host kBackendHost = {
    .struct_size = sizeof(tl_backend_host),
    .interface_version = TL_BACKEND_INTERFACE_VERSION,
    .send_function = SendFunctionTo,
    .plan_add_kernel = AddKernel,
    .plan_keep = Keep,
    .find_loop = FindLoop,
    .parallel_for = ParallelFor,
};

}  // namespace tapeline
