#include "eager/plan/kernel_step.h"

#include <algorithm>
#include <optional>

namespace tapeline {
namespace {

// Above this, threads may pay for the kernel's own driver.
constexpr int64_t kMaxLoopStepElements = 4096;

class KernelStep final : public Step {
 public:
  KernelStep(const Op& op, const Kernel& kernel, const Types& types)
      : Step(op.def->type),
        def_(op.def),
        run_(kernel.run),
        attrs_(op.attrs.begin(), op.attrs.end()),
        num_inputs_(op.inputs.size()) {
    layouts_.reserve(num_inputs_ + types.size());
    for (const Tensor* input : op.inputs) {
      AddView(input->dtype(), input->dims(), input->view().strides);
    }
    for (const TensorType& type : types) {
      int64_t strides[kMaxRank];
      RowMajorStrides(type.shape.dims, strides);
      AddView(type.dtype, type.shape.dims, strides);
    }
    views_bytes_ = Aligned(views_.size() * sizeof(View));
  }

  // A call's views go at the start of its scratch memory.
  size_t ScratchBytes(const Kernel& kernel) const {
    size_t most = 0;
    for (int threads = 1; kernel.scratch_size && threads <= Threads().count(); ++threads) {
      const KernelArgs args = Args(views_.data(), Threads(threads).SharingBriefJobs(true), nullptr);
      most = std::max(most, kernel.scratch_size(args));
    }
    return views_bytes_ + most;
  }

  absl::Status Run(void* const* operands, char* scratch, const Frame& frame) const override {
    auto* views = reinterpret_cast<View*>(scratch);
    for (size_t i = 0; i < views_.size(); ++i)
      (new (views + i) View(views_[i]))->data = operands[i];
    return run_(Args(views, frame.threads, scratch + views_bytes_));
  }

 private:
  void AddView(DType dtype, DimSpan dims, const int64_t* strides) {
    std::vector<int64_t>& layout = layouts_.emplace_back(dims.begin(), dims.end());
    layout.insert(layout.end(), strides, strides + dims.size());
    views_.push_back(
        MakeView(nullptr, dtype, {layout.data(), dims.size()}, layout.data() + dims.size()));
  }

  KernelArgs Args(const View* views, Threads threads, void* scratch) const {
    const absl::Span<const View> all(views, views_.size());
    return {def_, all.first(num_inputs_), all.subspan(num_inputs_), attrs_, threads, scratch};
  }

  const OpDef* def_;
  absl::Status (*run_)(const KernelArgs&);
  std::vector<Attr> attrs_;
  size_t num_inputs_;
  std::vector<std::vector<int64_t>> layouts_;
  std::vector<View> views_;
  size_t views_bytes_;
};

// A small elementwise op whose layouts need no driver.
class LoopStep final : public Step {
 public:
  LoopStep(const Op& op, ElementwiseLoop loop, uint32_t scalars, int64_t size)
      : Step(op.def->type),
        loop_(loop),
        num_inputs_(op.inputs.size()),
        scalars_(scalars),
        size_(size) {}

  absl::Status Run(void* const* operands, char*, const Frame&) const override {
    if (loop_(operands[num_inputs_], operands, scalars_, size_)) return absl::OkStatus();
    return InvalidArgument(name(), " failed");
  }

 private:
  ElementwiseLoop loop_;
  size_t num_inputs_;
  uint32_t scalars_;
  int64_t size_;
};

// A bit for each input that is one element; none if some other input is not `size` in a row.
std::optional<uint32_t> ScalarInputs(const Op& op, int64_t size) {
  uint32_t scalars = 0;
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    const View& view = op.input(i).view();
    if (view.contiguous && view.size == size) continue;
    for (int axis = 0; axis < view.rank; ++axis) {
      if (view.dims[axis] != 1 && view.strides[axis] != 0) return std::nullopt;
    }
    scalars |= 1U << i;
  }
  return scalars == (1U << op.inputs.size()) - 1 ? std::nullopt : std::optional(scalars);
}

}  // namespace

std::unique_ptr<Step> MakeKernelStep(const Op& op, const Kernel& kernel, const Types& types,
                                     StepTraits& traits) {
  traits.can_fail = CanFail(op);
  const bool is_elementwise = op.def->Has(kElementwise) && types.size() == 1;
  for (size_t output = 0; output < std::min(types.size(), kernel.may_overwrite.size()); ++output) {
    for (size_t input = 0; input < std::min<size_t>(op.inputs.size(), 8); ++input) {
      if (is_elementwise || (kernel.may_overwrite[output] >> input & 1) != 0) {
        traits.may_overwrite.emplace_back(output, input);
      }
    }
  }
  if (const ElementwiseLoop loop =
          is_elementwise ? kernel.loops[Index(op.inputs.back()->dtype())] : nullptr) {
    const int64_t size = NumElements(types[0].shape.dims);
    const std::optional<uint32_t> scalars = ScalarInputs(op, size);
    if (scalars && size <= kMaxLoopStepElements) {
      return std::make_unique<LoopStep>(op, loop, *scalars, size);
    }
  }
  auto step = std::make_unique<KernelStep>(op, kernel, types);
  traits.scratch_bytes = step->ScratchBytes(kernel);
  return step;
}

}  // namespace tapeline
