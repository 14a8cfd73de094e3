#include "backends/mlir/plan/compile.h"

#include <algorithm>
#include <functional>

#include "backends/mlir/dialect/handles.h"
#include "backends/mlir/dialect/library.h"
#include "backends/mlir/jit/toolchain.h"
#include "backends/mlir/loops/index.h"
#include "backends/mlir/plan/iteration.h"

namespace tapeline::compiler {
namespace {

// Each module costs LLVM a fixed time, about that of a kernel of this weight. Modules hold a few
// times as much, or more if there would be very many, but never so much that memory suffers.
constexpr int64_t kKernelWeight = 30;
constexpr int64_t kLightestBatch = 4 * kKernelWeight;
constexpr int64_t kHeaviestBatch = 5000;
constexpr int64_t kWantedBatches = 8;

int64_t Weight(const Program& program, size_t index) {
  if (index >= program.kernels.size()) {
    const Program& body = program.iterations[index - program.kernels.size()]->body;
    int64_t weight = kKernelWeight;
    for (size_t i = 0; i < body.routines(); ++i) weight += Weight(body, i);
    return weight;
  }
  const LoopNest& nest = program.kernels[index];
  int64_t ops = 0;
  for (const Instruction& instruction : nest.kernel.code) {
    ops += instruction.op == nullptr ? 1 : instruction.op->cost;
  }
  return kKernelWeight + ops * nest.tiling.tile_rows * nest.tiling.tile_vectors;
}

struct Batch {
  absl::Status Compile() {
    const Toolchain::Loan toolchain = Toolchain::Borrow();
    const OwnedModule module(toolchain->context());
    Builder builder(module.get());
    for (size_t i = begin; i < end; ++i) EmitRoutine(*program, i, builder);
    TL_RETURN_IF_ERROR(toolchain->Lower(module.get()));
    TL_ASSIGN_OR_RETURN(object, toolchain->Translate(module.get(), Product::kObject));
    return absl::OkStatus();
  }

  const Program* program;
  size_t begin;
  size_t end;
  int64_t weight = 0;
  std::string object{};
  absl::Status status{};
};

std::vector<Batch> FormBatches(const Program& program) {
  int64_t total = 0;
  for (size_t i = 0; i < program.routines(); ++i) total += Weight(program, i);
  const int64_t full = std::clamp(total / kWantedBatches, kLightestBatch, kHeaviestBatch);
  std::vector<Batch> batches;
  for (size_t i = 0; i < program.routines(); ++i) {
    if (i == 0 || batches.back().weight >= full) batches.push_back({&program, i, i});
    ++batches.back().end;
    batches.back().weight += Weight(program, i);
  }
  // The heaviest start first, so that the threads finish together.
  std::ranges::stable_sort(batches, std::greater(), &Batch::weight);
  return batches;
}

}  // namespace

std::string KernelName(size_t index) { return "kernel_" + std::to_string(index); }

void EmitRoutine(const Program& program, size_t index, Builder& builder) {
  builder.Function(KernelName(index), [&](Value table, Value task) {
    const auto load = [&](int count) {
      Values buffers(count);
      for (int i = 0; i < count; ++i) {
        buffers[i] = builder.Load(builder.Pointer(), Index(builder, i).In(table, sizeof(void*)));
      }
      return buffers;
    };
    if (index >= program.kernels.size()) {
      const Iteration& loop = *program.iterations[index - program.kernels.size()];
      return loop.Emit(builder, load(loop.buffers()));
    }
    program.kernels[index].EmitTask(builder, load(program.kernels[index].buffers()), task);
    return builder.Constant(builder.Integer(1), 0);
  });
}

absl::StatusOr<std::unique_ptr<LoadedCode>> CompileKernels(const Program& program) {
  std::vector<Batch> batches = FormBatches(program);
  host->parallel_for(
      std::ssize(batches),
      [](void* all, int64_t task) {
        Batch& batch = static_cast<Batch*>(all)[task];
        batch.status = Check(Guard([&] { return batch.Compile(); }));
      },
      batches.data());
  std::vector<std::string> objects;
  for (Batch& batch : batches) {
    TL_RETURN_IF_ERROR(batch.status);
    objects.push_back(std::move(batch.object));
  }
  std::vector<std::string> names(program.routines());
  for (size_t i = 0; i < names.size(); ++i) names[i] = KernelName(i);
  return LoadedCode::Load(objects, names);
}

}  // namespace tapeline::compiler
