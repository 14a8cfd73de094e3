// The context that a backend compiles into. Each op that it is sent becomes a step on the eager
// kernels, or a view; at the end it decides where every value lives.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "core/backend.h"
#include "core/hash_map.h"
#include "eager/kernel_context.h"
#include "eager/plan/plan.h"

namespace tapeline {

struct StepTraits {
  size_t scratch_bytes = 0;
  bool can_fail = false;
  // Pairs of an output and an input whose memory it may share, if their layouts are the same.
  absl::InlinedVector<std::pair<int, int>, 2> may_overwrite;
};

class PlanBuilder final : public KernelContext {
 public:
  explicit PlanBuilder(const Backend& backend) : KernelContext(kPlan), backend_(backend) {}

  // Whom the functions inside ops are compiled by.
  const Backend& backend() const { return backend_; }

  // Inputs are row-major. A dense tensor can be used as well, as a constant.
  TensorRef AddInput(const TensorType& type);

  absl::Status Execute(const Op& op, TensorRef* out) override;

  // Appends a step, whose outputs are row-major. Its inputs are passed as they are laid out.
  absl::Status AddStep(std::unique_ptr<Step> step, TensorSpan inputs,
                       absl::Span<const TensorType> types, StepTraits traits, TensorRef* out);
  // Refuses handles that belong elsewhere.
  absl::Status CheckOperands(TensorSpan handles) const;
  void Keep(Ref<const Object> object) { plan_.kept_.push_back(std::move(object)); }

  // `replaces` is empty, or has for each output the input that it is a new value for, or -1. A call
  // may pass one buffer for both: it is then overwritten only after its last read, and after every
  // step that can fail.
  absl::StatusOr<Plan> Finish(TensorSpan outputs, absl::Span<const int> replaces);

 private:
  class Value;

  struct Buffer {
    size_t bytes;
    Plan::Address address = {kUnplaced, 0};
    int producer = -1;
    int last_use = -1;
  };
  struct Operand {
    int buffer;
    int64_t offset;  // in bytes
    bool is_whole;   // the buffer's elements, all of them and in order
    size_t element_size;
  };
  struct PendingStep {
    std::unique_ptr<Step> step;
    absl::InlinedVector<Operand, 3> operands;
    size_t num_inputs;
    std::vector<TensorType> input_types;
    StepTraits traits;
  };
  // Bases are numbered only at the end, when the number of outputs is known.
  static constexpr int kUnplaced = -1;
  static constexpr int kConstant = -2;

  absl::StatusOr<TensorRef> NewView(Tensor& base, DimSpan dims, const ViewLayout& layout) override;
  absl::Status Launch(const Op& op, const Kernel& kernel, const Types& types, Tensor* spare,
                      TensorRef* out) override;

  // Different reshapes of one transposition are each given a copy of it, which can be the same one.
  absl::Status CopyOrReuse(const Op& op, TensorRef* out);
  TensorRef NewValue(const TensorType& type);
  Operand OperandOf(Tensor& handle);
  absl::StatusOr<TensorRef> CopyOf(Tensor& value);
  bool MayOverwrite(int target, int source) const;
  absl::Status BindOutputs(TensorSpan outputs, absl::Span<const int> replaces);
  size_t PlaceValues(int base, size_t start);

  const Backend& backend_;
  uint64_t id_ = NewTensorIds();
  std::vector<Buffer> buffers_;
  std::vector<int> inputs_;
  std::deque<PendingStep> steps_;
  HashMap<uint64_t, int> constants_;
  // The last copy of a view, and the number of steps just after it.
  TensorRef copied_, copy_;
  size_t steps_after_copy_ = 0;
  Plan plan_;
};

// Adds the steps of an op that is more than a kernel, such as a loop.
using PlanHandler = absl::Status (*)(PlanBuilder& builder, const Op& op, TensorRef* out);

// A constant of this type at namespace scope gives an op its handler.
struct DefinePlanHandler {
  DefinePlanHandler(absl::string_view op_type, PlanHandler handler);
};

}  // namespace tapeline
