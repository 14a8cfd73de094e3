// Sum, Prod, Max, Min and Mean.

#include "eager/axes/nest.h"
#include "eager/axes/reduce.h"
#include "eager/kernel.h"
#include "ops/axes.h"

namespace tapeline {
namespace {

uint32_t Axes(const KernelArgs& args) { return AxisMask(args.attr(0), args.input(0).rank); }

size_t ReductionScratchSize(const KernelArgs& args) {
  return ReduceScratchSize(args.input(0), Axes(args));
}

template <Combiner kCombiner>
absl::Status RunReduction(const KernelArgs& args) {
  Reduce(kCombiner, args.input(0), Axes(args), args.output(), args.threads, args.scratch);
  return absl::OkStatus();
}

absl::Status RunMean(const KernelArgs& args) {
  const View& out = args.output();
  Reduce(Combiner::kSum, args.input(0), Axes(args), out, args.threads, args.scratch);
  const int64_t count = args.input(0).size / out.size;
  VisitFloat(out.dtype, [&]<typename T>() {
    ShareItems(args.threads, out.size, 1, [&](int64_t begin, int64_t end, int) {
      T* const sums = out.as<T>();
      for (int64_t i = begin; i < end; ++i) sums[i] /= static_cast<T>(count);
    });
  });
  return absl::OkStatus();
}

Kernel ReductionKernel(absl::Status (*run)(const KernelArgs&)) {
  return {.run = run, .scratch_size = ReductionScratchSize, .widens_halves = true};
}

const DefineKernel kSum("Sum", ReductionKernel(RunReduction<Combiner::kSum>));
const DefineKernel kProd("Prod", ReductionKernel(RunReduction<Combiner::kProd>));
const DefineKernel kMax("Max", ReductionKernel(RunReduction<Combiner::kMax>));
const DefineKernel kMin("Min", ReductionKernel(RunReduction<Combiner::kMin>));
const DefineKernel kMean("Mean", ReductionKernel(RunMean));

}  // namespace
}  // namespace tapeline
