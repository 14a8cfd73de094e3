#include "eager/plan/compiled.h"

#include <algorithm>
#include <numeric>

#include "absl/cleanup/cleanup.h"
#include "core/hash_map.h"
#include "eager/dense.h"
#include "eager/plan/builder.h"
#include "eager/variable.h"
#include "ops/outline.h"
#include "ops/profile.h"
#include "ops/replay.h"

namespace tapeline {
namespace {

// Describes a view that is a row-major array, transposed and broadcast, if it is one.
void DescribePacking(const View& view, InputFacts& facts) {
  Dims order(view.rank);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int64_t axis) { return view.strides[axis]; });
  Dims stored;
  Dims strides;
  Dims perm(view.rank);
  for (const int64_t axis : order) {
    perm[axis] = std::ssize(stored);
    stored.push_back(view.strides[axis] == 0 ? 1 : view.dims[axis]);
    strides.push_back(view.strides[axis]);
  }
  if (!IsRowMajor(stored, strides.data())) return;
  facts.stored = std::move(stored);
  facts.perm = std::move(perm);
}

// Profile ranges cut a function into pieces, so that no kernel spans two of them.
absl::Status CompileInto(PlanBuilder& builder, const Function& function, TensorSpan inputs,
                         TensorRef* out) {
  const Backend& backend = builder.backend();
  if (std::ranges::any_of(function.nodes(), IsRangeMarker)) {
    std::vector<bool> barriers;
    for (const Node& node : function.nodes()) barriers.push_back(IsRangeMarker(node));
    TL_ASSIGN_OR_RETURN(const FunctionRef outline, Outline(function, barriers, &backend, false));
    return Replay(builder, *outline, inputs, out);
  }
  TL_ASSIGN_OR_RETURN(const FunctionRef traced, function.backend() == &backend ? Share(&function) : Prune(function, &backend));
  // A backend's kernels are written for row-major inputs.
  TensorRefs operands;
  for (Tensor* input : inputs) {
    TL_ASSIGN_OR_RETURN(operands.emplace_back(), Contiguous(builder, *input));
  }
  const absl::Span<TensorRef> outputs(out, function.outputs().size());
  TL_RETURN_IF_ERROR(traced->trace()->Compile(builder, Borrow(operands), outputs));
  const auto fits = [](const TensorRef& given, const Tensor* wanted) {
    return given && given->type() == wanted->type();
  };
  if (std::ranges::equal(outputs, function.outputs(), fits)) return absl::OkStatus();
  return Error(absl::StatusCode::kInternal, "backend '", backend.name(),
               "' gave outputs of the wrong types");
}

const DefinePlanHandler kInlinedCall("Call", [](PlanBuilder& builder, const Op& op,
                                                TensorRef* out) {
  return CompileInto(builder, op.attr(0).as_function(), op.inputs, out);
});

}  // namespace

std::vector<InputFacts> FactsOf(const Function& function, TensorSpan operands, bool by_layout) {
  std::vector<InputFacts> all(operands.size());
  HashMap<const Tensor*, int> variables;
  for (size_t i = 0; i < operands.size(); ++i) {
    Tensor& operand = *operands[i];
    InputFacts& facts = all[i];
    facts.type = operand.type();
    const bool is_own_capture =
        i >= function.num_parameters() &&
        function.captures()[i - function.num_parameters()].get() == &operand;
    if (operand.is_variable()) {
      const auto [first, is_new] = variables.try_emplace(&operand, i);
      if (!is_new) facts.same_as = first->second;
    } else if (is_own_capture && operand.is_dense()) {
      facts.constant = Share(&operand);
    } else if (by_layout && !operand.view().contiguous) {
      DescribePacking(operand.view(), facts);
    }
  }
  return all;
}

absl::StatusOr<Specialized> SpecializeFor(const Backend& backend, const Function& function,
                                          absl::Span<const InputFacts> inputs, bool keeps_ranges) {
  const auto keeps = [&](const Op& op) { return RunsOnKernel(op) && !backend.WantsDecomposed(op); };
  return Specialize(
      function, inputs,
      {EagerContext::Default(), keeps, keeps_ranges ? nullptr : &backend, keeps_ranges});
}

absl::StatusOr<Plan> CompilePlan(const Backend& backend, const Function& specialized,
                                 TensorSpan constants, absl::Span<const int> replaces) {
  const auto builder = MakeRef<PlanBuilder>(backend);
  TensorRefs inputs;
  for (const Tensor* input :
       specialized.inputs().first(specialized.inputs().size() - constants.size())) {
    inputs.push_back(builder->AddInput(input->type()));
  }
  for (Tensor* constant : constants) {
    TL_ASSIGN_OR_RETURN(inputs.emplace_back(), Contiguous(EagerContext::Default(), *constant));
  }
  TensorRefs outputs(specialized.outputs().size());
  TL_RETURN_IF_ERROR(CompileInto(*builder, specialized, Borrow(inputs), outputs.data()));
  return builder->Finish(Borrow(outputs), replaces);
}

absl::StatusOr<Ref<const Compiled>> Compiled::Make(const Function& function,
                                                   absl::Span<const InputFacts> inputs,
                                                   Specialized specialized) {
  const Backend& backend = *function.backend();
  auto compiled = MakeRef<Compiled>();
  const auto replaces = Joined<std::vector<int>>(std::vector<int>(function.outputs().size(), -1),
                                                 specialized.written);
  TL_ASSIGN_OR_RETURN(compiled->plan_, CompilePlan(backend, *specialized.function,
                                                   Borrow(specialized.constants), replaces));
  for (Tensor* output : specialized.function->outputs().first(function.outputs().size())) {
    compiled->outputs_.push_back(Share(output));
  }
  for (int i = 0; i < std::ssize(inputs); ++i) {
    compiled->is_packed_.push_back(!inputs[i].perm.empty());
    if (function.inputs()[i]->is_variable() && compiled->plan_.reads_input(i) &&
        !std::ranges::binary_search(specialized.written, i)) {
      compiled->read_.push_back(i);
    }
  }
  compiled->written_ = std::move(specialized.written);
  compiled->has_variables_ = !compiled->read_.empty() || !compiled->written_.empty();
  return Ref<const Compiled>(std::move(compiled));
}

absl::Status Compiled::Call(const Frame& frame, TensorSpan operands, TensorRef* out) const {
  const auto needs_copy = [&](size_t i) {
    return !operands[i]->view().contiguous && operands[i]->is_dense() && !is_packed_[i] &&
           plan_.reads_input(i);
  };
  size_t i = 0;
  while (i < operands.size() && !needs_copy(i)) ++i;
  if (i == operands.size()) return CallAsLaidOut(frame, operands, out);
  TensorRefs copies = ShareAll(operands);
  for (; i < operands.size(); ++i) {
    if (!needs_copy(i)) continue;
    TL_ASSIGN_OR_RETURN(copies[i], Contiguous(frame.context, *operands[i]));
  }
  return CallAsLaidOut(frame, Borrow(copies), out);
}

absl::Status Compiled::CallAsLaidOut(const Frame& frame, TensorSpan operands,
                                     TensorRef* out) const {
  EagerContext& context = frame.context;
  Scratch workspace;
  TL_RETURN_IF_ERROR(workspace.Reserve(plan_.workspace_bytes(), context.budget()));
  void** buffer = Plan::Buffers(workspace.data());
  for (const Tensor* operand : operands) *buffer++ = operand->view().data;
  for (const TensorRef& output : outputs_) {
    *out = Dense::TryNew(output->dtype(), output->dims(), output->size(), context.budget());
    if (!*out) return OutOfMemory(output->view().bytes(), context.budget());
    *buffer++ = (*out++)->view().data;
  }
  if (frame.profile) {
    size_t bytes = plan_.workspace_bytes();
    for (const TensorRef& output : outputs_) bytes += output->view().bytes();
    frame.profile->AddBytes(static_cast<int64_t>(bytes));
  }
  return has_variables_ ? RunOnVariables(frame, operands, workspace.data())
                        : plan_.Run(workspace.data(), frame);
}

[[gnu::noinline]] absl::Status Compiled::RunOnVariables(const Frame& frame, TensorSpan operands,
                                                        char* workspace) const {
  absl::InlinedVector<TensorRef, 32> held(operands.size());
  return Run(frame, operands, workspace, held.data());
}

absl::Status Compiled::Run(const Frame& frame, TensorSpan operands, char* workspace,
                           TensorRef* held) const {
  if (!has_variables_) return plan_.Run(workspace, frame);
  void** inputs = Plan::Buffers(workspace);
  void** updates = inputs + operands.size() + outputs_.size();
  // Old values are freed after the locks, since that may run the host's destructors.
  const absl::Cleanup drop = [&] { std::fill_n(held, operands.size(), nullptr); };
  for (const int i : read_) {
    held[i] = Variable::From(*operands[i]).Snapshot();
    inputs[i] = held[i]->view().data;
  }
  const VariableLocks locks(operands, written_);
  for (const int i : written_) {
    const Tensor& value = *Variable::From(*operands[i]).value();
    inputs[i] = value.view().data;
    if (!Dense::IsWritable(value)) {
      TL_ASSIGN_OR_RETURN(held[i], Dense::New(value.dtype(), value.dims(), frame.context.budget()));
    }
    *updates++ = held[i] ? held[i]->view().data : inputs[i];
  }
  TL_RETURN_IF_ERROR(plan_.Run(workspace, frame));
  for (const int i : written_) {
    if (held[i]) std::swap(Variable::From(*operands[i]).value(), held[i]);
  }
  return absl::OkStatus();
}

}  // namespace tapeline
