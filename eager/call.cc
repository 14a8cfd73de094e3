// Calling a function eagerly. A plan does all or nothing, so what cannot be undone stays outside
// it, and a failure is explained by running the ops one by one.
#include <algorithm>
#include <mutex>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "eager/eager_context.h"
#include "eager/plan/compiled.h"
#include "eager/plan/plan_cache.h"
#include "eager/turns.h"
#include "ops/expansion.h"
#include "ops/outline.h"
#include "ops/profile.h"
#include "ops/replay.h"
#include "ops/rewrite.h"

namespace tapeline {
namespace {

// The ops that cannot be undone, and the marks of the scopes that are open at one.
std::vector<bool> Barriers(const Function& function) {
  std::vector<bool> barriers;
  std::vector<size_t> open;
  for (const Node& node : function.nodes()) {
    barriers.push_back(CannotBeUndone(node.op()));
    if (node.def == kOp<"ScopeEnter">) open.push_back(barriers.size() - 1);
    if (barriers.back()) {
      for (const size_t enter : open) barriers[enter] = true;
    }
    if (node.def == kOp<"ScopeExit"> && !open.empty()) {
      barriers.back() = barriers[open.back()];
      open.pop_back();
    }
  }
  return barriers;
}

// How a function with external ops is run.
struct Arrangement {
  // If some cannot wait: the outlines that keep effects, and that roll back.
  FunctionRef outlines[2];
  // Otherwise: the function without them, which gives their operands after its outputs.
  FunctionRef quiet;
  std::vector<const Node*> postponed;
};

absl::StatusOr<Arrangement> Arrange(const Function& function) {
  Arrangement arrangement;
  const std::vector<bool> barriers = Barriers(function);
  if (std::ranges::count(barriers, true) > 0) {
    for (const bool rolls_back : {false, true}) {
      TL_ASSIGN_OR_RETURN(arrangement.outlines[rolls_back ? 1 : 0],
                          Outline(function, barriers, function.backend(), rolls_back));
    }
    return arrangement;
  }
  Part part{{},
            Joined<std::vector<Tensor*>>(function.inputs()),
            Joined<std::vector<Tensor*>>(function.outputs())};
  for (int i = 0; i < std::ssize(function.nodes()); ++i) {
    const Node& node = function.nodes()[i];
    if (node.def->Has(kExternal)) {
      arrangement.postponed.push_back(&node);
      part.outputs.insert(part.outputs.end(), node.inputs.begin(), node.inputs.end());
    } else {
      part.nodes.push_back(i);
    }
  }
  TL_ASSIGN_OR_RETURN(arrangement.quiet,
                      Extractor(function).Trace(part, function.backend(), function.name()));
  return arrangement;
}

// A failure, such as a lack of memory, is not kept.
class ArrangementCache final : public Object {
 public:
  absl::StatusOr<const Arrangement*> Get(const Function& function) {
    const std::lock_guard lock(mutex_);
    if (!arrangement_) {
      TL_ASSIGN_OR_RETURN(arrangement_, Arrange(function));
    }
    return &*arrangement_;
  }

 private:
  std::mutex mutex_;
  std::optional<Arrangement> arrangement_;
};

// Gives false, with nothing done, as TryCompiledCall does.
absl::StatusOr<bool> TryExternalCall(EagerContext& context, const Op& op, TensorRef* out) {
  const Function& function = op.attr(0).as_function();
  TL_ASSIGN_OR_RETURN(const Arrangement* arrangement,
                      function.cache<ArrangementCache>(Function::kOutline).Get(function));
  const auto& [outlines, quiet, postponed] = *arrangement;
  const Ref<Context> observed = Profiler::For(context, op);
  const size_t count = function.outputs().size();
  if (!quiet) {
    TL_RETURN_IF_ERROR(Replay(*observed, *outlines[op.attr(1).as_int()], op.inputs, out));
    TL_RETURN_IF_ERROR(MakeDistinct(context, op, {out, count}));
    return true;
  }
  TensorRefs results(quiet->outputs().size());
  TL_ASSIGN_OR_RETURN(const bool has_run, TryCompiledCall(context.frame(op.profile), *quiet,
                                                          op.inputs, results.data()));
  if (!has_run) return false;
  const TensorPointers all = Borrow(results);
  TensorSpan operands = TensorSpan(all).subspan(count);
  for (const Node* node : postponed) {
    Op late = node->op();
    late.inputs = operands.first(node->inputs.size());
    operands.remove_prefix(late.inputs.size());
    TL_RETURN_IF_ERROR(observed->Execute(late, nullptr));
  }
  std::copy_n(results.begin(), count, out);
  return true;
}

// Null unless the function is of the kind that is served: it has unknown dimensions, and waits for
// nothing outside itself.
Turns* TurnsOf(const Function& function) {
  const bool is_static =
      std::ranges::all_of(function.inputs().first(function.num_parameters()),
                          [](const Tensor* input) { return input->is_static(); });
  return is_static || function.is_external() ? nullptr : &function.cache<Turns>(Function::kTurns);
}

absl::Status RolledBack() {
  return absl::AbortedError("the compiled call was not made, or was rolled back");
}

absl::Status CallEagerly(EagerContext& context, const Op& op, TensorRef* out) {
  const Function& function = op.attr(0).as_function();
  TL_RETURN_IF_ERROR(function.CheckInputs(op.inputs));
  Turns* const turns = TurnsOf(function);
  if (turns) turns->Begin();
  const absl::Cleanup end_turn = [turns] {
    if (turns) turns->End();
  };
  if (function.backend()) {
    TL_ASSIGN_OR_RETURN(const bool has_run,
                        function.is_external() ? TryExternalCall(context, op, out)
                                               : TryCompiledCall(context.frame(op.profile), function, op.inputs, out));
    if (has_run) return absl::OkStatus();
  }
  if (op.attr(1).as_bool()) return RolledBack();
  return Expand(*Profiler::For(context, op), op, out);
}

const DefineEagerHandler kCall("Call", CallEagerly);

}  // namespace

absl::StatusOr<bool> EagerContext::TryDirectCall(const Function& function, TensorSpan arguments,
                                                 TensorRef* out) {
  const Compiled* const compiled = OrdinaryPlan(function);
  if (!compiled || !function.captures().empty()) return false;
  for (const Tensor* argument : arguments) {
    if (!argument->is_dense() || !argument->view().contiguous) return false;
  }
  absl::Status status = compiled->CallAsLaidOut(frame(nullptr), arguments, out);
  if (status.ok()) return true;
  return IsOpFailure(status) ? RolledBack() : status;
}

}  // namespace tapeline
