// Cutting a function's gradient in two: a forward function that also gives what must be saved, and
// backward functions that use it.
#pragma once

#include <map>
#include <vector>

#include "core/bounded_cache.h"
#include "core/function.h"

namespace tapeline {

using Mask = std::vector<bool>;

// Rewrites a joint function, keeping its signature.
class JointHook : public Object {
 public:
  virtual absl::StatusOr<FunctionRef> Apply(const Function& joint) const = 0;
};

struct Pullback final : Object {
  // Takes the saved values, and then the gradients of `targets`. Gives those of `sources`.
  FunctionRef function;
  // Positions among the forward function's inputs followed by its outputs.
  std::vector<int> saved;
  std::vector<int> targets;  // positions among the outputs
  std::vector<int> sources;  // positions among the inputs
};

class Split final : public Object {
 public:
  // The split of `function` when the inputs in `watched` need gradients; kept with the function.
  // What depends only on the inputs in `invariant` is computed again and not saved.
  static absl::StatusOr<Ref<Split>> Of(const Function& function, const Mask& watched,
                                       const Mask& invariant);

  // Takes the function's inputs, its captures included. Gives its outputs, and then more to save.
  const Function& forward() const { return *forward_; }
  // For every output that has a gradient, and every watched input that it reaches.
  const Pullback& whole() const { return *whole_; }
  // For fewer of either. It may still ask for the gradients of outputs that are not in `given`,
  // which are then zeros. It saves no more than whole() does.
  absl::StatusOr<Ref<const Pullback>> Partial(const Mask& given, const Mask& wanted);

 private:
  FunctionRef source_;
  Mask watched_;
  Mask invariant_;
  bool has_hooks_ = false;
  FunctionRef forward_;
  Ref<const Pullback> whole_;
  // From a value's index in the joint trace to its position, as in Pullback::saved.
  std::map<int, int> positions_;
  BoundedCache<std::pair<Mask, Mask>, Ref<const Pullback>> partials_;
};

// What a function is differentiated as, if that is not the function itself.
struct TrainingSource {
  FunctionRef function;  // takes the same inputs, as parameters
  std::vector<Ref<const JointHook>> hooks;
};

// Null if the function has no hooks. It is set before the function is shared.
const TrainingSource* TrainingSourceOf(const Function& function);
void SetTrainingSource(const Function& function, TrainingSource source);

}  // namespace tapeline
