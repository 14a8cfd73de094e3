#include "gradients/jvp.h"

#include <algorithm>

#include "gradients/live_forward.h"
#include "gradients/tape.h"
#include "ops/control_flow.h"
#include "ops/derived.h"
#include "ops/dispatch.h"
#include "ops/expansion.h"
#include "ops/replay.h"

namespace tapeline {

absl::Status Jvp::Watch(Tensor& primal, Tensor& tangent) {
  if (!IsFloat(primal.dtype()))
    return InvalidArgument("only floating-point tensors have tangents, not ", ToString(primal));
  if (tangent.dtype() != primal.dtype() || !Compatible(tangent.shape(), primal.shape())) {
    return InvalidArgument("the tangent of ", ToString(primal), " is given as ", ToString(tangent));
  }
  TL_ASSIGN_OR_RETURN(TensorRef value, ValueOf(*parent(), tangent));
  Set(Share(&primal), std::move(value));
  return absl::OkStatus();
}

Tensor* Jvp::TangentOf(const Tensor& primal) const {
  const auto found = pairs_.find(primal.id());
  return found == pairs_.end() ? nullptr : found->second.tangent.get();
}

// A tangent is dropped soon after its primal, so a long computation needs no more memory than a
// short one. Looking for such pairs takes time in proportion to the ops since the last look.
void Jvp::Set(const TensorRef& primal, TensorRef tangent) {
  if (pairs_.size() >= next_sweep_) {
    std::erase_if(pairs_, [](const auto& entry) { return entry.second.primal->IsUnique(); });
    next_sweep_ = pairs_.size() + pairs_.size() / 2 + 1;
  }
  if (tangent && IsFloat(primal->dtype())) pairs_[primal->id()] = {primal, std::move(tangent)};
}

absl::Status Jvp::Execute(const Op& op, TensorRef* out) {
  const auto has_tangent = [&](const Tensor* input) { return TangentOf(*input) != nullptr; };
  const GradientRule* rule = StandardRule(*op.def);
  if (op.no_grad || NumOutputs(op) == 0 || std::ranges::none_of(op.inputs, has_tangent) ||
      (rule && rule->stops_gradients())) {
    return parent()->Execute(op, out);
  }
  const bool is_compiled_call = op.def == kOp<"Call"> && root().kind() == kEager;
  if (is_compiled_call || op.def == kOp<"If"> || op.def == kOp<"While"> || op.def == kOp<"Scan">) {
    Types types;
    TL_RETURN_IF_ERROR(InferTypes(op, types));
    TL_ASSIGN_OR_RETURN(const TensorRefs flat, is_compiled_call ? SendCall(op) : SendControlFlow(op));
    std::ranges::move(Unflatten(Borrow(flat)), out);
    return absl::OkStatus();
  }
  const bool has_partials =
      rule && !rule->partials.empty() &&
      (op.def->Has(kElementwise) || rule->partials[0].apply == kPassThrough.apply);
  if (has_partials || op.def->Has(kLinear | kBilinear))
    return ApplyRule(op, has_partials ? rule : nullptr, out);
  return CanExpand(op) || op.def == kOp<"Call"> ? Expand(*this, op, out) : Transpose(op, out);
}

absl::Status Jvp::ApplyRule(const Op& op, const GradientRule* rule, TensorRef* out) {
  TL_RETURN_IF_ERROR(parent()->Execute(op, out));
  const TensorPointers outputs = Borrow({out, NumOutputs(op)});
  if (!IsFloat(outputs[0]->dtype())) return absl::OkStatus();
  Builder builder(*parent());
  Exprs sums(outputs.size());
  const auto add = [&](const Exprs& terms) {
    for (size_t i = 0; builder.ok() && i < sums.size(); ++i) {
      if (terms[i]) sums[i] = sums[i] ? sums[i] + terms[i] : terms[i];
    }
  };
  TensorPointers operands(op.inputs.begin(), op.inputs.end());
  if (rule && op.inputs.back()->dtype() == outputs[0]->dtype()) {
    const LiveForward forward(builder, op, outputs);
    for (size_t i = 0; i < std::min(op.inputs.size(), rule->partials.size()); ++i) {
      Tensor* tangent = TangentOf(op.input(i));
      if (tangent && rule->partials[i].apply)
        add({rule->partials[i].apply(forward.get(), builder.Borrow(tangent))});
    }
    if (sums[0]) sums[0] = BroadcastTo(sums[0], ShapeOf(builder.Borrow(outputs[0])));
  } else if (op.def->Has(kBilinear)) {
    for (size_t i = 0; i < 2; ++i) {
      operands[i] = TangentOf(op.input(i));
      if (operands[i]) add(builder.RunAll(*op.def, operands, op.attrs));
      operands[i] = op.inputs[i];
    }
  } else {
    Exprs zeros;
    for (Tensor*& operand : operands) {
      if (!IsFloat(operand->dtype())) continue;
      Tensor* tangent = TangentOf(*operand);
      operand = tangent ? tangent : zeros.emplace_back(ZerosLike(builder.Borrow(operand))).get();
    }
    add(builder.RunAll(*op.def, operands, op.attrs));
  }
  TL_RETURN_IF_ERROR(builder.status());
  for (size_t i = 0; i < sums.size(); ++i) Set(out[i], std::move(sums[i]).Take());
  return absl::OkStatus();
}

// The inputs' gradients are linear in the outputs' gradients. Differentiating that map, along the
// inputs' tangents, gives the outputs' tangents.
absl::Status Jvp::Transpose(const Op& op, TensorRef* out) {
  const auto outer = MakeRef<Tape>(*parent());
  const auto inner = MakeRef<Tape>(static_cast<Context&>(*outer));
  TensorPointers sources;
  for (Tensor* input : op.inputs) {
    if (!TangentOf(*input) || inner->Tracks(*input)) continue;
    TL_RETURN_IF_ERROR(inner->Watch(*input));
    sources.push_back(input);
  }
  TL_RETURN_IF_ERROR(inner->Execute(op, out));
  Builder builder(*parent());
  TensorRefs targets;
  TensorRefs seeds;
  for (const TensorRef& output : absl::MakeSpan(out, NumOutputs(op))) {
    if (!inner->Tracks(*output)) continue;
    targets.push_back(output);
    seeds.push_back(
        BroadcastTo(builder.Scalar(1, output->dtype()), ShapeOf(builder.Borrow(output.get())))
            .Take());
    TL_RETURN_IF_ERROR(builder.status());
    TL_RETURN_IF_ERROR(outer->Watch(*seeds.back()));
  }
  TensorRefs grads(sources.size());
  TL_RETURN_IF_ERROR(inner->Gradient(Borrow(targets), Borrow(seeds), sources, grads.data()));
  TensorPointers reached;
  TensorPointers directions;
  for (size_t i = 0; i < grads.size(); ++i) {
    if (!grads[i]) continue;
    reached.push_back(grads[i].get());
    directions.push_back(TangentOf(*sources[i]));
  }
  TensorRefs tangents(targets.size());
  TL_RETURN_IF_ERROR(outer->Gradient(reached, directions, Borrow(seeds), tangents.data()));
  for (size_t i = 0; i < targets.size(); ++i) Set(targets[i], std::move(tangents[i]));
  return absl::OkStatus();
}

absl::StatusOr<TensorRefs> Jvp::Flatten(TensorSpan primals) {
  Builder builder(*parent());
  TensorRefs flat;
  for (Tensor* primal : primals) {
    flat.push_back(Share(primal));
    if (!IsFloat(primal->dtype())) continue;
    Tensor* tangent = TangentOf(*primal);
    flat.push_back(tangent ? Share(tangent) : ZerosLike(builder.Borrow(primal)).Take());
  }
  TL_RETURN_IF_ERROR(builder.status());
  return flat;
}

TensorRefs Jvp::Unflatten(TensorSpan flat) {
  TensorRefs primals;
  for (size_t i = 0; i < flat.size(); ++i) {
    primals.push_back(Share(flat[i]));
    if (IsFloat(flat[i]->dtype())) Set(primals.back(), Share(flat[++i]));
  }
  return primals;
}

absl::StatusOr<FunctionRef> Jvp::TraceBody(const Function& body, TensorSpan flat,
                                           TensorSpan captured, bool has_tangents) {
  return TraceFunction(
      parent(), nullptr, body.name(), flat,
      [&](Context& tracer, TensorSpan parameters) -> absl::StatusOr<TensorRefs> {
        const auto inner = MakeRef<Jvp>(tracer);
        for (Tensor* primal : captured) inner->Set(Share(primal), Share(TangentOf(*primal)));
        const auto inputs = Joined<TensorRefs>(inner->Unflatten(parameters), ShareAll(captured));
    TL_ASSIGN_OR_RETURN(TensorRefs outputs, Replay(has_tangents ? *inner : tracer, body, Borrow(inputs)));
        return has_tangents ? inner->Flatten(Borrow(outputs)) : outputs;
      });
}

// It stays one call, so that it is compiled, and still does all or nothing.
absl::StatusOr<TensorRefs> Jvp::SendCall(const Op& op) {
  const Function& function = op.attr(0).as_function();
  TensorPointers operands(op.inputs.begin(), op.inputs.end());
  TensorRefs examples = ShareAll(function.inputs());
  std::vector<int64_t> watched;
  for (int64_t i = 0; i < std::ssize(op.inputs); ++i) {
    Tensor* tangent = TangentOf(op.input(i));
    if (!tangent) continue;
    watched.push_back(i);
    operands.push_back(tangent);
    examples.push_back(Placeholder(examples[i]->type()));
  }
  const auto body = [&](Context& tracer, TensorSpan parameters) -> absl::StatusOr<TensorRefs> {
    const auto inner = MakeRef<Jvp>(tracer);
    size_t next = op.inputs.size();
    for (const int64_t i : watched) inner->Set(Share(parameters[i]), Share(parameters[next++]));
    TL_ASSIGN_OR_RETURN(const TensorRefs outputs,
                        Replay(*inner, function, parameters.first(op.inputs.size())));
    return inner->Flatten(Borrow(outputs));
  };
  TL_ASSIGN_OR_RETURN(const FunctionRef derived,
                      Derived(
                          function, Derivation::kJvp, watched,
                          [&] {
                            return TraceFunction(nullptr, function.backend(),
                                                 function.name() + "_jvp", Borrow(examples), body);
                          }));
  TensorRefs flat(derived->outputs().size());
  TL_RETURN_IF_ERROR(CallFunction(*parent(), *derived, operands, flat.data(),
                                  static_cast<OnFailure>(op.attr(1).as_bool())));
  return flat;
}

absl::StatusOr<TensorRefs> Jvp::SendControlFlow(const Op& op) {
  const auto function = [&](int attr) -> const Function& { return op.attr(attr).as_function(); };
  if (op.def == kOp<"If">) {
    TL_ASSIGN_OR_RETURN(const FunctionRef if_true,
                        TraceBody(function(kIfTrue), {}, op.inputs.subspan(1)));
    TL_ASSIGN_OR_RETURN(const FunctionRef if_false,
                        TraceBody(function(kIfFalse), {}, op.inputs.subspan(1)));
    return SendIf(*parent(), op.input(0), *if_true, *if_false, {});
  }
  const LoopOperands operands(op);
  TL_ASSIGN_OR_RETURN(const TensorRefs carries, Flatten(operands.carries));
  if (op.def == kOp<"While">) {
    TL_ASSIGN_OR_RETURN(
        const FunctionRef condition,
        TraceBody(function(kWhileCondition), Borrow(carries), operands.invariants, false));
    TL_ASSIGN_OR_RETURN(const FunctionRef body,
                        TraceBody(function(kWhileBody), Borrow(carries), operands.invariants));
    return SendWhile(*parent(), *condition, *body, Borrow(carries));
  }
  TL_ASSIGN_OR_RETURN(const TensorRefs xs, Flatten(operands.xs));
  TL_ASSIGN_OR_RETURN(
      const FunctionRef body,
      TraceBody(function(kScanBody), Borrow(ScanExamples(Borrow(carries), Borrow(xs))),
                operands.invariants));
  return SendScanLike(*parent(), op, *body, Borrow(carries), Borrow(xs));
}

}  // namespace tapeline
