// Running branches and loops eagerly. A body runs op by op until it is hot, and compiled after
// that.
#include "ops/control_flow.h"

#include <mutex>

#include "core/backends.h"
#include "eager/dense.h"
#include "eager/eager_context.h"
#include "ops/expansion.h"
#include "ops/profile.h"
#include "ops/replay.h"
#include "ops/rewrite.h"
#include "ops/specialize.h"

namespace tapeline {
namespace {

// Running this many ops one by one takes about as long as compiling a body.
constexpr int64_t kHotOps = 50'000;

class BodyCache final : public Object {
 public:
  // The body as traced for a backend, or null if it is not hot, or there is no backend.
  const Function* Find(const EagerContext& context, const Function& body) {
    if (ops_run_.load(std::memory_order_relaxed) < kHotOps) {
      ops_run_.fetch_add(std::ssize(body.nodes()), std::memory_order_relaxed);
      return nullptr;
    }
    std::call_once(once_, [&] { traced_ = TraceForBackend(context, body).value_or(nullptr); });
    return traced_.get();
  }

 private:
  static absl::StatusOr<FunctionRef> TraceForBackend(const EagerContext& context,
                                                     const Function& body) {
    if (context.backend()) return Prune(body, context.backend());
    TL_ASSIGN_OR_RETURN(const Backend* backend, DefaultBackend());
    return Prune(body, backend);
  }

  std::atomic<int64_t> ops_run_{0};
  std::once_flag once_;
  FunctionRef traced_;
};

// Runs the functions of one op.
class Runner {
 public:
  Runner(EagerContext& context, const Op& op)
      : context_(context),
        op_(op),
        observed_(Profiler::For(context, op)),
        cancellation_(context.cancellation()) {}

  absl::StatusOr<TensorRefs> Run(int attr, TensorSpan inputs) {
    TL_RETURN_IF_ERROR(cancellation_.Check());
    const Function& body = op_.attr(attr).as_function();
    const Function* traced = body.cache<BodyCache>(Function::kAsBody).Find(context_, body);
    if (!traced) return Replay(*observed_, body, inputs);
    return Send(*observed_, {kOp<"Call">, inputs, {Share(traced), false}});
  }

  // Takes the first outputs as the next carries.
  absl::Status Advance(TensorRefs& state, size_t num_carries, TensorRefs& outputs) const {
    for (size_t i = 0; i < num_carries; ++i) {
      if (outputs[i]->dims() != state[i]->dims()) {
        return Blame(op_, InvalidArgument("carry ", i, " starts as ", ToString(*state[i]),
                                          ", but the body gives ", ToString(*outputs[i])));
      }
      state[i] = std::move(outputs[i]);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Test(const Tensor& predicate) const {
    if (predicate.rank() == 0) return *predicate.view().as<bool>();
    return Blame(op_,
                 InvalidArgument("the condition must be a bool scalar, not ", ToString(predicate)));
  }

  absl::Status Finish(absl::Span<const TensorRef> results, TensorRef* out) {
    for (const TensorRef& result : results) {
      TL_ASSIGN_OR_RETURN(*out++, Dense::Alias(*result));
    }
    return absl::OkStatus();
  }

 private:
  EagerContext& context_;
  const Op& op_;
  Ref<Context> observed_;
  Cancellation cancellation_;
};

absl::Status RunIf(EagerContext& context, const Op& op, TensorRef* out) {
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  Runner runner(context, op);
  TL_ASSIGN_OR_RETURN(const bool is_true, runner.Test(op.input(0)));
  TL_ASSIGN_OR_RETURN(const TensorRefs results, runner.Run(is_true ? kIfTrue : kIfFalse, op.inputs.subspan(1)));
  return runner.Finish(results, out);
}

absl::Status RunWhile(EagerContext& context, const Op& op, TensorRef* out) {
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  Runner runner(context, op);
  TensorRefs state = ShareAll(op.inputs);
  while (true) {
    TL_ASSIGN_OR_RETURN(const TensorRefs verdict, runner.Run(kWhileCondition, Borrow(state)));
    TL_ASSIGN_OR_RETURN(const bool goes_on, runner.Test(*verdict[0]));
    if (!goes_on) return runner.Finish({state.data(), types.size()}, out);
    TL_ASSIGN_OR_RETURN(TensorRefs outputs, runner.Run(kWhileBody, Borrow(state)));
    TL_RETURN_IF_ERROR(runner.Advance(state, types.size(), outputs));
  }
}

// A stack for each of the ys, whose shapes are worked out from the operands' if the body was traced
// without them.
absl::StatusOr<TensorRefs> NewStacks(EagerContext& context, const Op& op) {
  const LoopOperands operands(op);
  FunctionRef body = Share(&op.attr(kScanBody).as_function());
  if (!std::ranges::all_of(body->outputs().subspan(operands.carries.size()), &Tensor::is_static)) {
    const auto examples = Joined<TensorRefs>(ScanExamples(operands.carries, operands.xs),
                                             ShareAll(operands.invariants));
    TL_ASSIGN_OR_RETURN(body, Retype(*body, Borrow(examples), context));
  }
  TensorRefs stacks;
  for (const Tensor* y : body->outputs().first(NumOutputs(op)).subspan(operands.carries.size())) {
    const TensorType type = StackType(*y, ScanLength(op));
    if (!y->is_static())
      return Blame(op, Unimplemented("the shape of a stacked output depends on the data"));
    if (const absl::Status status = CheckDims(type.shape.dims, false); !status.ok())
      return Blame(op, status);
    TL_ASSIGN_OR_RETURN(stacks.emplace_back(),
                        Dense::New(type.dtype, type.shape.dims, context.budget()));
  }
  return stacks;
}

// The number of a journal is good only while the tensor that first held it lives.
struct StackOwner final : Object {
  TensorRefs tensors;
};

absl::Status RunScan(EagerContext& context, const Op& op, TensorRef* out) {
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  TL_ASSIGN_OR_RETURN(TensorRefs stacks, NewStacks(context, op));
  Runner runner(context, op);
  const LoopOperands operands(op);
  const size_t num_carries = operands.carries.size();
  const int64_t length = ScanLength(op);
  const Ref<StackOwner> owner = CannotBeUndone(op) ? MakeRef<StackOwner>() : nullptr;
  TensorRefs state = ShareAll(op.inputs);
  for (int64_t trip = 0; trip < length; ++trip) {
    const int64_t index = op.attr(kScanReverse).as_bool() ? length - 1 - trip : trip;
    for (size_t i = 0; i < operands.xs.size(); ++i) {
      const Tensor& x = *operands.xs[i];
      TL_ASSIGN_OR_RETURN(
          state[num_carries + i],
          Dense::ViewOf(x, index * x.view().strides[0], x.dims().subspan(1), x.view().strides + 1));
    }
    TL_ASSIGN_OR_RETURN(TensorRefs outputs, runner.Run(kScanBody, Borrow(state)));
    for (size_t i = 0; i < stacks.size(); ++i) {
      const View& y = outputs[num_carries + i]->view();
      TL_RETURN_IF_ERROR(CopyElements(y, stacks[i]->view().as<char>() + index * y.bytes()));
      if (owner && y.dtype == DType::kInt64) owner->tensors.push_back(outputs[num_carries + i]);
    }
    TL_RETURN_IF_ERROR(runner.Advance(state, num_carries, outputs));
  }
  for (TensorRef& stack : stacks) {
    if (!owner || stack->dtype() != DType::kInt64) continue;
    owner->tensors.push_back(stack);
    TL_ASSIGN_OR_RETURN(
        stack, Dense::Over(*owner, stack->view().data, stack->dtype(), stack->dims(), nullptr));
  }
  std::ranges::copy(stacks, out + num_carries);
  return runner.Finish({state.data(), num_carries}, out);
}

// Now that its trip counts can be read, it is an ordinary Vjp.
absl::Status RunLoopVjp(EagerContext& context, const Op& op, TensorRef* out) {
  Op vjp = op;
  vjp.def = kOp<"Vjp">;
  return Expand(*Profiler::For(context, op), vjp, out);
}

const DefineEagerHandler kControlFlowHandlers[] = {
    {"If", RunIf},
    {"While", RunWhile},
    {"Scan", RunScan},
    {"LoopVjp", RunLoopVjp},
};

}  // namespace
}  // namespace tapeline
