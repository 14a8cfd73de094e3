#include "gradients/split.h"

#include <algorithm>

#include "core/hash_map.h"
#include "gradients/tape.h"
#include "ops/replay.h"
#include "ops/rewrite.h"
#include "ops/tracer.h"

namespace tapeline {
namespace {

struct Programs final : Object {
  TrainingSource source;
  BoundedCache<std::pair<Mask, Mask>, Ref<Split>> splits;
};

// Takes the inputs and then the targets' gradients; gives the outputs and then the sources'.
struct JointTrace {
  FunctionRef function;
  std::vector<int> targets;
  std::vector<int> sources;
};

// The forward ops are numbered alike whatever `given` and `wanted` are. Empty masks mean all.
absl::StatusOr<JointTrace> TraceJoint(const Function& function, const Backend* backend,
                                      const Mask& watched, const Mask& given, const Mask& wanted) {
  TL_ASSIGN_OR_RETURN(const Ref<Tracer> tracer, Tracer::Open(nullptr, backend, function.name()));
  TL_ASSIGN_OR_RETURN(const TensorRefs inputs, tracer->AddParametersOf(function));
  const auto tape = MakeRef<Tape>(*tracer);
  TensorPointers sources;
  std::vector<int> candidates;
  for (int i = 0; i < std::ssize(inputs); ++i) {
    if (watched[i]) TL_RETURN_IF_ERROR(tape->Watch(*inputs[i]));
    if (!watched[i] || (!wanted.empty() && !wanted[i])) continue;
    sources.push_back(inputs[i].get());
    candidates.push_back(i);
  }
  TL_ASSIGN_OR_RETURN(TensorRefs results, Replay(*tape, function, Borrow(inputs)));

  JointTrace joint;
  Builder builder(*tracer);
  TensorPointers targets;
  TensorRefs seeds;
  for (int i = 0; i < std::ssize(results); ++i) {
    if (!tape->Tracks(*results[i]) || (!given.empty() && !given[i])) continue;
    TL_ASSIGN_OR_RETURN(TensorRef seed,
                        tracer->AddParameterLike(*results[i], absl::StrCat("grad_", i)));
    // The first op on a gradient marks where the backward ops begin.
    seeds.push_back(seeds.empty() ? Call<"Identity">(Expr(builder, seed)).Take() : seed);
    targets.push_back(results[i].get());
    joint.targets.push_back(i);
  }
  TL_RETURN_IF_ERROR(builder.status());
  TensorRefs grads(sources.size());
  TL_RETURN_IF_ERROR(tape->Gradient(targets, Borrow(seeds), sources, grads.data()));
  for (size_t i = 0; i < grads.size(); ++i) {
    if (!grads[i]) continue;
    results.push_back(grads[i]);
    joint.sources.push_back(candidates[i]);
  }
  TL_ASSIGN_OR_RETURN(joint.function, tracer->Finalize(Borrow(results)));
  return joint;
}

// Which nodes of a joint function run forward, and which backward.
class Halves {
 public:
  Halves(const JointTrace& joint, const Mask& invariant)
      : joint_(*joint.function),
        extractor_(joint_),
        num_inputs_(joint_.num_parameters() - joint.targets.size()),
        num_outputs_(joint_.outputs().size() - joint.sources.size()) {
    const absl::Span<const Node> nodes = joint_.nodes();
    const Mask late = DependsOn(seeds());
    const size_t cut = std::ranges::find(late, true) - late.begin();
    is_forward_ = NeededNodes(joint_, joint_.outputs().first(num_outputs_), /*keep_effects=*/false);
    for (size_t i = 0; i < nodes.size(); ++i) {
      if (is_forward_[i] && late[i]) status_ = InvalidArgument("an output depends on a gradient");
      if (i < cut) is_forward_[i] = true;
    }
    TensorPointers varying;
    for (size_t i = 0; i < num_inputs_; ++i) {
      if (invariant.empty() || !invariant[i] || joint_.inputs()[i]->is_variable())
        varying.push_back(joint_.inputs()[i]);
    }
    const Mask varies = DependsOn(varying);
    for (size_t i = 0; i < nodes.size(); ++i) {
      const bool is_fixed = !invariant.empty() && !varies[i] && !IsStateful(nodes[i].op());
      is_repeated_.push_back(is_fixed || nodes[i].def->Has(kFree));
    }
  }

  const absl::Status& status() const { return status_; }

  // Its inputs are what must be saved.
  Part Backward() const {
    const TensorSpan grads = joint_.outputs().subspan(num_outputs_);
    const Mask needed = NeededNodes(joint_, grads, /*keep_effects=*/true);
    std::vector<int> nodes;
    for (int i = 0; i < std::ssize(needed); ++i) {
      if (needed[i] && !is_forward_[i]) nodes.push_back(i);
    }
    Part part = extractor_.Gather(std::move(nodes), grads,
                                  [&](const Node&, int i) -> bool { return is_repeated_[i]; });
    const TensorSpan later = joint_.inputs().subspan(num_inputs_);
    const HashSet<const Tensor*> unsaved(later.begin(), later.end());
    std::erase_if(part.inputs, [&](const Tensor* symbol) { return unsaved.contains(symbol); });
    return part;
  }

  absl::StatusOr<FunctionRef> TraceBackward(Part part, const Backend* backend) const {
    part.inputs.insert(part.inputs.end(), seeds().begin(), seeds().end());
    return extractor_.Trace(part, backend, joint_.name() + "_backward");
  }

  // Fills in the position of each input, output and saved value.
  absl::StatusOr<FunctionRef> TraceForward(TensorSpan saved, const Backend* backend,
                                           std::map<int, int>& positions) const {
    Part part{{},
              Joined<std::vector<Tensor*>>(joint_.inputs().first(num_inputs_)),
              Joined<std::vector<Tensor*>>(joint_.outputs().first(num_outputs_))};
    int position = 0;
    for (const Tensor* symbol : Joined<TensorPointers>(part.inputs, part.outputs)) {
      positions.try_emplace(ValueIndex(symbol), position++);
    }
    for (Tensor* symbol : saved) {
      if (!positions.try_emplace(ValueIndex(symbol), position).second) continue;
      if (symbol->is_variable()) return Unimplemented("a gradient function uses a local variable");
      part.outputs.push_back(symbol);
      ++position;
    }
    const Mask needed = NeededNodes(joint_, part.outputs, /*keep_effects=*/true);
    for (int i = 0; i < std::ssize(needed); ++i) {
      if (needed[i] && is_forward_[i]) part.nodes.push_back(i);
    }
    return extractor_.Trace(part, backend, joint_.name() + "_forward");
  }

 private:
  TensorSpan seeds() const {
    return joint_.inputs().first(joint_.num_parameters()).subspan(num_inputs_);
  }

  Mask DependsOn(TensorSpan symbols) const {
    Mask values(joint_.num_values());
    for (const Tensor* symbol : symbols) values[ValueIndex(symbol)] = true;
    Mask nodes;
    for (const Node& node : joint_.nodes()) {
      nodes.push_back(
          std::ranges::any_of(node.inputs, [&](Tensor* s) { return values[ValueIndex(s)]; }));
      for (const Tensor* output : node.outputs) values[ValueIndex(output)] = nodes.back();
    }
    return nodes;
  }

  const Function& joint_;
  Extractor extractor_;
  size_t num_inputs_;
  size_t num_outputs_;
  Mask is_forward_;
  Mask is_repeated_;
  absl::Status status_;
};

// Null if it needs a value that has no position.
absl::StatusOr<Ref<const Pullback>> MakePullback(const JointTrace& joint, const Halves& halves,
                                                 const Part& part,
                                                 const std::map<int, int>& positions,
                                                 const Backend* backend) {
  auto pullback = MakeRef<Pullback>();
  for (const Tensor* symbol : part.inputs) {
    const auto found = positions.find(ValueIndex(symbol));
    if (found == positions.end()) return Ref<const Pullback>();
    pullback->saved.push_back(found->second);
  }
  pullback->targets = joint.targets;
  pullback->sources = joint.sources;
  TL_ASSIGN_OR_RETURN(pullback->function, halves.TraceBackward(part, backend));
  return Ref<const Pullback>(std::move(pullback));
}

}  // namespace

absl::StatusOr<Ref<Split>> Split::Of(const Function& function, const Mask& watched,
                                     const Mask& invariant) {
  auto& programs = function.cache<Programs>(Function::kPrograms);
  return programs.splits.Get({watched, invariant}, [&]() -> absl::StatusOr<Ref<Split>> {
    const auto& [source, hooks] = programs.source;
    const Backend* backend = function.backend();
    auto split = MakeRef<Split>();
    // A copy, since the function owns the split.
    TL_ASSIGN_OR_RETURN(split->source_, source ? source : Prune(function, nullptr));
    split->watched_ = watched;
    split->invariant_ = invariant;
    split->has_hooks_ = !hooks.empty();
    TL_ASSIGN_OR_RETURN(JointTrace joint, TraceJoint(*split->source_, hooks.empty() ? nullptr : backend, watched, {}, {}));
    for (const Ref<const JointHook>& hook : hooks) {
      TL_ASSIGN_OR_RETURN(joint.function, hook->Apply(*joint.function));
    }
    const Halves halves(joint, invariant);
    TL_RETURN_IF_ERROR(halves.status());
    const Part backward = halves.Backward();
    TL_ASSIGN_OR_RETURN(split->forward_, halves.TraceForward(backward.inputs, backend, split->positions_));
    TL_ASSIGN_OR_RETURN(split->whole_, MakePullback(joint, halves, backward, split->positions_, backend));
    const HashSet<int> saved(split->whole_->saved.begin(), split->whole_->saved.end());
    std::erase_if(split->positions_, [&](const auto& at) { return !saved.contains(at.second); });
    return split;
  });
}

absl::StatusOr<Ref<const Pullback>> Split::Partial(const Mask& given, const Mask& wanted) {
  const bool is_whole = std::ranges::all_of(whole_->targets, [&](int i) { return given[i]; }) &&
                        std::ranges::all_of(whole_->sources, [&](int i) { return wanted[i]; });
  if (is_whole || has_hooks_) return whole_;
  return partials_.Get({given, wanted}, [&]() -> absl::StatusOr<Ref<const Pullback>> {
    TL_ASSIGN_OR_RETURN(const JointTrace joint, TraceJoint(*source_, nullptr, watched_, given, wanted));
    const Halves halves(joint, invariant_);
    TL_ASSIGN_OR_RETURN(Ref<const Pullback> partial,
                        MakePullback(joint, halves, halves.Backward(), positions_, forward_->backend()));
    return partial ? partial : whole_;
  });
}

const TrainingSource* TrainingSourceOf(const Function& function) {
  const TrainingSource& source = function.cache<Programs>(Function::kPrograms).source;
  return source.function ? &source : nullptr;
}

void SetTrainingSource(const Function& function, TrainingSource source) {
  function.cache<Programs>(Function::kPrograms).source = std::move(source);
}

}  // namespace tapeline
