// The tape: a context that forwards each operation, and records what its gradient needs.
#pragma once

#include <memory>
#include <vector>

#include "core/context.h"
#include "gradients/registry.h"
#include "gradients/rule.h"
#include "gradients/slot_map.h"

namespace tapeline {

class Tape final : public Context {
 public:
  // With no registry, the standard rules apply.
  explicit Tape(Context& parent, bool persistent = false,
                Ref<const GradientRegistry> registry = nullptr)
      : Context(kTape, &parent), persistent_(persistent), registry_(std::move(registry)) {}

  const Ref<const GradientRegistry>& registry() const { return registry_; }

  absl::Status Watch(const Tensor& tensor);
  // From now on, watches each floating-point variable that an op uses.
  void WatchVariables() { watches_variables_ = true; }
  // Whether the tensor is watched, or was computed from one that is.
  bool Tracks(const Tensor& tensor) const { return slots_.Find(tensor.id()) >= 0; }

  absl::Status Execute(const Op& op, TensorRef* out) override;

  // Notes that `op` gave `outputs`, and that `rule` differentiates it.
  absl::Status Record(const Op& op, TensorSpan outputs, GradientRule rule);

  // Sets an entry of `grads` for each source; null if no target depends on it. `target_grads` is
  // empty, or has a tensor or null for each target. The work goes to `context`, if that is given: a
  // wrapper on the parent.
  absl::Status Gradient(TensorSpan targets, TensorSpan target_grads, TensorSpan sources,
                        TensorRef* grads, Context* context = nullptr);

 private:
  friend class Backward;

  enum State : uint8_t { kRecording, kComputing, kSpent };

  struct Entry {
    const OpDef* def;
    const GradientRule* rule;  // null if there is none
    const OpInfo* info;
    uint32_t first_saved;  // the inputs, and then the outputs
    uint32_t num_inputs;
    uint32_t num_outputs;
    uint32_t first_attr;
  };

  absl::Status CheckRecording() const;
  absl::Status ExecuteWithoutPlainRule(const Op& op, const GradientRule* rule, TensorRef* out);
  void Append(const Op& op, TensorSpan outputs, const GradientRule* rule, const int32_t* slots);
  void Save(Tensor& tensor, int32_t slot, bool is_read);
  void Forget();

  bool persistent_;
  bool watches_variables_ = false;
  State state_ = kRecording;
  Ref<const GradientRegistry> registry_;
  SlotMap slots_;
  int32_t num_slots_ = 0;
  std::vector<Entry> entries_;
  std::vector<Saved> saved_;
  std::vector<int64_t> dims_;
  std::vector<Attr> attrs_;
  std::vector<std::unique_ptr<GradientRule>> own_rules_;
  std::vector<std::unique_ptr<OpInfo>> infos_;
};

// Takes over an op that has a tracked input and no rule, such as a call: it sends the tape's parent
// what it likes, and records the result.
using TapeHandler = absl::Status (*)(Tape& tape, const Op& op, TensorRef* out);

// A constant of this type at namespace scope gives an op its handler.
struct DefineTapeHandler {
  DefineTapeHandler(absl::string_view op_type, TapeHandler handler);
};

// Null if the op has none.
TapeHandler FindTapeHandler(const OpDef& def);

}  // namespace tapeline
