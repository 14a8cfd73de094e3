// The half of a tape that computes gradients: one pass back over its entries.
#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "gradients/tape.h"
#include "ops/dispatch.h"

namespace tapeline {

class Backward {
 public:
  Backward(Tape& tape, Context& context)
      : tape_(tape), builder_(context), grads_(tape.num_slots_), roles_(tape.num_slots_) {}

  absl::Status Run(TensorSpan targets, TensorSpan target_grads, TensorSpan sources,
                   TensorRef* out) {
    MarkSources(sources);
    for (size_t i = 0; i < targets.size(); ++i) {
      TL_RETURN_IF_ERROR(Seed(*targets[i], target_grads.empty() ? nullptr : target_grads[i]));
    }
    for (size_t i = tape_.entries_.size(); builder_.ok() && i-- > 0;) Visit(tape_.entries_[i]);
    TL_RETURN_IF_ERROR(builder_.status());
    for (const Tensor* source : sources) {
      const int32_t slot = tape_.slots_.Find(source->id());
      *out++ = slot < 0 ? nullptr : grads_[slot];
    }
    return absl::OkStatus();
  }

 private:
  using Entry = Tape::Entry;
  using SavedSpan = absl::Span<Saved>;
  enum Role : uint8_t { kUnwanted, kOnPath, kSource };

  SavedSpan Inputs(const Entry& entry) const {
    return {tape_.saved_.data() + entry.first_saved, entry.num_inputs};
  }
  SavedSpan Outputs(const Entry& entry) const { return {Inputs(entry).end(), entry.num_outputs}; }

  // Only what depends on a source needs a gradient.
  void MarkSources(TensorSpan sources) {
    for (const Tensor* source : sources) {
      if (const int32_t slot = tape_.slots_.Find(source->id()); slot >= 0) roles_[slot] = kSource;
    }
    for (const Entry& entry : tape_.entries_) {
      bool is_on_path = false;
      for (Saved& input : Inputs(entry)) {
        input.needs_gradient = input.slot >= 0 && roles_[input.slot] != kUnwanted;
        is_on_path |= input.needs_gradient;
      }
      for (const Saved& output : Outputs(entry)) {
        if (is_on_path && output.slot >= 0 && roles_[output.slot] == kUnwanted) {
          roles_[output.slot] = kOnPath;
        }
      }
    }
  }

  absl::Status Seed(Tensor& target, Tensor* given) {
    const int32_t slot = tape_.slots_.Find(target.id());
    if (slot < 0 || roles_[slot] == kUnwanted) return absl::OkStatus();
    if (given) {
      TL_ASSIGN_OR_RETURN(TensorRef value, ValueOf(builder_.context(), *given));
      Accumulate(slot, Expr(builder_, std::move(value)));
    } else {
      Accumulate(
          slot, BroadcastTo(builder_.Scalar(1, target.dtype()), ShapeOf(builder_.Borrow(&target))));
    }
    return builder_.status();
  }

  void Accumulate(int32_t slot, Expr grad) {
    if (!grad) return;
    TensorRef& sum = grads_[slot];
    if (sum) grad = builder_.RunPlain(*kOp<"Add">, {sum.get(), grad.get()});
    sum = std::move(grad).Take();
  }

  // A slot's gradient is complete when its producer is reached, and only a source's is kept.
  Expr TakeGradient(const Saved& output) {
    if (output.slot < 0) return {};
    TensorRef& grad = grads_[output.slot];
    Expr taken(builder_, roles_[output.slot] == kSource ? grad : std::move(grad));
    if (!taken || !output.is_static || taken.get()->is_static()) return taken;
    // Less is known of the gradient's shape than of the output's, and rules rely on knowing it.
    return Reshape(taken, DimSpan(tape_.dims_.data() + output.first_dim, output.rank));
  }

  void Visit(const Entry& entry) {
    const SavedSpan inputs = Inputs(entry);
    const SavedSpan outputs = Outputs(entry);
    const auto has_gradient = [&](const Saved& saved) {
      return saved.slot >= 0 && grads_[saved.slot];
    };
    if (std::ranges::any_of(outputs, has_gradient) &&
        std::ranges::any_of(inputs, &Saved::needs_gradient)) {
      const Op op{entry.def,
                  {},
                  {tape_.attrs_.data() + entry.first_attr, entry.def->attrs.size()},
                  entry.info};
      const Forward forward(builder_, op, inputs, outputs, tape_.dims_.data());
      if (!entry.rule) {
        builder_.Fail(Locate(
            op.info, Error(absl::StatusCode::kNotFound, "there is no gradient rule for '",
                           op.def->type, "'; register one, or register it as not differentiable")));
      } else if (entry.rule->partials.empty()) {
        ApplyJoint(*entry.rule, forward, inputs, outputs);
      } else {
        ApplyPartials(*entry.rule, forward, inputs, outputs[0]);
      }
    }
    if (tape_.persistent_) return;
    // The tape's own rules hold what they saved, and are in the order of their entries.
    if (!tape_.own_rules_.empty() && tape_.own_rules_.back().get() == entry.rule)
      tape_.own_rules_.pop_back();
    for (Saved& saved : SavedSpan(inputs.data(), inputs.size() + outputs.size())) {
      if (saved.value) saved.value = nullptr;
    }
  }

  void ApplyPartials(const GradientRule& rule, const Forward& forward, SavedSpan inputs,
                     const Saved& output) {
    const Expr owned = TakeGradient(output);
    const Expr grad = builder_.Borrow(owned.get());
    for (size_t i = 0; i < std::min(inputs.size(), rule.partials.size()); ++i) {
      if (!inputs[i].needs_gradient || !rule.partials[i].apply) continue;
      Expr part = rule.partials[i].apply(forward, grad);
      if (part && forward.op().def->Has(kElementwise)) Unbroadcast(forward, i, inputs[i], part);
      Accumulate(inputs[i].slot, std::move(part));
    }
  }

  static void Unbroadcast(const Forward& forward, size_t index, const Saved& input, Expr& grad) {
    const bool fits = input.is_static
                          ? grad.rank() == input.rank &&
                                std::ranges::equal(grad.dims(), forward.input_dims(index))
                          : forward.num_inputs() == 1;
    if (!fits) grad = SumTo(grad, forward.input_shape(index));
  }

  void ApplyJoint(const GradientRule& rule, const Forward& forward, SavedSpan inputs,
                  SavedSpan outputs) {
    Exprs output_grads;
    for (const Saved& output : outputs) output_grads.push_back(TakeGradient(output));
    Exprs input_grads(inputs.size());
    if (rule.custom) {
      if (const absl::Status status = rule.custom->Apply(forward, output_grads, input_grads);
          !status.ok()) {
        builder_.Fail(status);
      }
    } else {
      rule.joint.apply(forward, output_grads, input_grads);
    }
    for (size_t i = 0; builder_.ok() && i < inputs.size(); ++i) {
      if (!inputs[i].needs_gradient || !input_grads[i]) continue;
      if (!rule.custom && forward.op().def->Has(kElementwise)) {
        Unbroadcast(forward, i, inputs[i], input_grads[i]);
      }
      Accumulate(inputs[i].slot, std::move(input_grads[i]));
    }
  }

  Tape& tape_;
  Builder builder_;
  std::vector<TensorRef> grads_;
  std::vector<Role> roles_;
};

absl::Status Tape::Gradient(TensorSpan targets, TensorSpan target_grads, TensorSpan sources,
                            TensorRef* grads, Context* context) {
  TL_RETURN_IF_ERROR(CheckRecording());
  for (size_t i = 0; i < target_grads.size(); ++i) {
    const Tensor* given = target_grads[i];
    if (given && (given->dtype() != targets[i]->dtype() ||
                  !Compatible(given->shape(), targets[i]->shape()))) {
      return InvalidArgument("target ", i, " is ", ToString(*targets[i]),
                             ", but its gradient is given as ", ToString(*given));
    }
  }
  state_ = kComputing;
  const absl::Cleanup finish = [&] {
    state_ = kRecording;
    if (!persistent_) Forget();
  };
  return Backward(*this, context ? *context : *parent()).Run(targets, target_grads, sources, grads);
}

}  // namespace tapeline
