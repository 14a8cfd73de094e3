// Kernels that are made of elementwise loops.
#include <algorithm>

#include "eager/elementwise/driver.h"
#include "eager/elementwise/tiling.h"

namespace tapeline {
namespace {

struct LoopSet {
  Loops loops;
  Grain grain;
  const char* failure;

  LoopCall For(DType dtype) const {
    const bool widens = IsHalf(dtype) && !loops[Index(dtype)];
    return {loops[Index(widens ? DType::kFloat32 : dtype)], grain, widens};
  }
};

constinit PerOp<const LoopSet*> loop_sets = {};

bool HasLoop(const Op& op) {
  return loop_sets[op.def->index]->For(op.inputs.back()->dtype()).loop != nullptr;
}

absl::Status RunLoops(const KernelArgs& args) {
  const LoopSet& set = *loop_sets[args.def->index];
  const DType dtype = args.inputs.back().dtype;
  absl::Span<const View> operands = args.inputs;
  View extended[kMaxOperands];
  double scalars[kMaxOperands];
  if (!args.attrs.empty()) {
    View* end = std::ranges::copy(args.inputs, extended).out;
    const DType scalar_dtype = IsHalf(dtype) ? DType::kFloat32 : dtype;
    for (size_t i = 0; i < args.attrs.size(); ++i) {
      StoreDouble(args.attr(i).as_float(), scalar_dtype, &scalars[i]);
      *end++ = MakeView(&scalars[i], scalar_dtype, {}, nullptr);
    }
    operands = absl::MakeSpan(extended, end);
  }
  if (ApplyLoop(set.For(dtype), operands, args.output(), args.threads)) return absl::OkStatus();
  return InvalidArgument(set.failure);
}

}  // namespace

void DefineLoops(const char* op_type, const Loops& loops, Grain grain, const char* failure) {
  loop_sets[InternOp(op_type).index] = new LoopSet{loops, grain, failure};
  const DefineKernel kernel(op_type, {.run = RunLoops, .accepts = HasLoop, .loops = loops});
}

// Only RunLoops knows to pass the attributes, so the loops are not offered to other callers.
void DefineLoopsWithAttrs(const char* op_type, const Loops& loops, Grain grain) {
  loop_sets[InternOp(op_type).index] = new LoopSet{loops, grain, ""};
  const DefineKernel kernel(op_type, {.run = RunLoops});
}

}  // namespace tapeline
