#include "eager/kernel_context.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "ops/expansion.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

// Whether an elementwise op reads a transposed input so often that a copy of it is cheaper.
bool IsGatheredRepeatedly(const View& input, int64_t outputs) {
  return input.rank > 1 && std::abs(input.stride(-1)) > 1 && input.size <= outputs / 8;
}

// A bit for each input that is to be made contiguous. Bit 31 stands for the rest.
uint32_t InputsToCopy(const Kernel& kernel, const Op& op, const Types& types) {
  constexpr int64_t kFewestOutputs = 1 << 16;
  uint32_t inputs = kernel.contiguous_inputs;
  if (!op.def->Has(kElementwise) || types.size() != 1) return inputs;
  const int64_t outputs = NumElements(types[0].shape.dims);
  for (size_t i = 0; outputs >= kFewestOutputs && i < std::min<size_t>(op.inputs.size(), 31); ++i) {
    if (IsGatheredRepeatedly(op.input(i).view(), outputs)) inputs |= 1U << i;
  }
  return inputs;
}

// Copy is there to give row-major order, and other ops may name a position in their errors.
bool MayKeepLayout(const OpDef& def) {
  return def.Has(kElementwise) && def.outputs.size() == 1 && &def != kOp<"Copy"> &&
         !def.Has(kExternal) && !def.Has(kCanFail);
}

// Whether the axes, in that order, have ever smaller strides.
bool LiesInOrder(const View& view, DimSpan order) {
  int64_t outer = std::numeric_limits<int64_t>::max();
  for (const int64_t axis : order) {
    if (view.dims[axis] == 1) continue;
    if (view.strides[axis] <= 0 || view.strides[axis] >= outer) return false;
    outer = view.strides[axis];
  }
  return true;
}

// If every input but the scalars is a large transposition of one kind, the order of their axes in
// memory. Otherwise it is empty.
Dims SharedAxisOrder(const Op& op) {
  constexpr int64_t kFewestElements = 4096;
  const View* model = nullptr;
  Dims order;
  for (const Tensor* input : op.inputs) {
    const View& view = input->view();
    if (view.rank == 0) continue;
    if (view.contiguous || view.size < kFewestElements) return {};
    if (model == nullptr) {
      model = &view;
      order.resize(view.rank);
      std::iota(order.begin(), order.end(), 0);
      if (LiesInOrder(view, order)) return {};
      std::ranges::sort(order, std::greater(), [&](int64_t axis) { return view.strides[axis]; });
    }
    if (view.shape() != model->shape() || !LiesInOrder(view, order)) return {};
  }
  return order;
}

}  // namespace

absl::Status KernelContext::Lower(const Op& op, TensorRef* out) {
  if (op.def->Has(kShapeOperand) && HasKnownShapeInput(op)) {
    return ExecuteWithShapeAttr(*this, op, out);
  }
  const Kernel* kernel = FindKernel(*op.def);
  if (!kernel && op.def->decompose) return Expand(*this, op, out);
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  if (!kernel || (kernel->accepts && !kernel->accepts(op))) {
    if (op.def->decompose) return Expand(*this, op, out);
    return Blame(op, Unimplemented("there is no kernel for these operands"));
  }
  if (kernel->view) return LowerView(op, *kernel, types[0].shape.dims, out);
  if (kind() == kEager && MayKeepLayout(*op.def)) {
    if (const Dims order = SharedAxisOrder(op); !order.empty()) return LowerInOrder(op, order, out);
  }
  if (kernel->widens_halves && std::ranges::any_of(op.inputs, IsHalf, &Tensor::dtype)) {
    return LowerWidened(op, types, out);
  }
  const uint32_t to_copy = InputsToCopy(*kernel, op, types);
  if (to_copy == 0) return Launch(op, *kernel, types, nullptr, out);

  TensorRefs copies;
  TensorPointers inputs(op.inputs.begin(), op.inputs.end());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if ((to_copy >> std::min<size_t>(i, 31) & 1) == 0 || inputs[i]->view().contiguous) continue;
    TL_ASSIGN_OR_RETURN(copies.emplace_back(), Contiguous(*this, *inputs[i]));
    inputs[i] = copies.back().get();
  }
  const bool has_spare = (kernel->may_overwrite[0] & 1) != 0 && inputs[0] != op.inputs[0] &&
                         inputs[0]->type() == types[0];
  return Launch({op.def, inputs, op.attrs, op.info}, *kernel, types,
                has_spare ? inputs[0] : nullptr, out);
}

absl::Status KernelContext::LowerView(const Op& op, const Kernel& kernel, DimSpan dims,
                                      TensorRef* out) {
  Tensor* base = op.inputs[0];
  TensorRef copy;
  ViewLayout layout;
  if (NumElements(dims) == 0) {
    RowMajorStrides(dims, layout.strides);
  } else if (!kernel.view(base->view(), op.attrs, dims, layout)) {
    TL_ASSIGN_OR_RETURN(copy, Contiguous(*this, *base));
    base = copy.get();
    kernel.view(base->view(), op.attrs, dims, layout);
  }
  TL_ASSIGN_OR_RETURN(*out, NewView(*base, dims, layout));
  return absl::OkStatus();
}

// The result is a view with its inputs' layout, so no element is transposed.
absl::Status KernelContext::LowerInOrder(const Op& op, DimSpan order, TensorRef* out) {
  Builder builder(*this, &op);
  Exprs ordered = builder.Borrow(op.inputs);
  TensorPointers inputs;
  for (Expr& input : ordered) {
    if (input.rank() > 0) input = Transpose(input, order);
    inputs.push_back(input.get());
  }
  Dims inverse(order.size());
  for (int axis = 0; axis < std::ssize(order); ++axis) inverse[order[axis]] = axis;
  *out = Transpose(builder.Run(*op.def, inputs, op.attrs), inverse).Take();
  return builder.status();
}

absl::Status KernelContext::LowerWidened(const Op& op, const Types& types, TensorRef* out) {
  Builder builder(*this, &op);
  Exprs widened = builder.Borrow(op.inputs);
  TensorPointers inputs;
  for (Expr& input : widened) {
    if (IsHalf(input.dtype())) input = Cast(input, DType::kFloat32);
    inputs.push_back(input.get());
  }
  const Exprs results = builder.RunAll(*op.def, inputs, op.attrs);
  for (size_t i = 0; builder.ok() && i < types.size(); ++i) {
    out[i] = Cast(results[i], types[i].dtype).Take();
  }
  return builder.status();
}

absl::StatusOr<TensorRef> Contiguous(Context& context, Tensor& tensor) {
  if (tensor.view().contiguous) return Share(&tensor);
  TensorRef copy;
  TL_RETURN_IF_ERROR(context.Execute({kOp<"Copy">, {&tensor}, {}}, &copy));
  return copy;
}

bool RunsOnKernel(const Op& op) {
  const Kernel* kernel = FindKernel(*op.def);
  Types types;
  return kernel && (!kernel->accepts || (InferTypes(op, types).ok() && kernel->accepts(op)));
}

absl::Status RunKernel(KernelArgs args, Budget* budget) {
  const Kernel& kernel = *FindKernel(*args.def);
  if (!kernel.scratch_size) return kernel.run(args);
  Scratch scratch;
  TL_RETURN_IF_ERROR(scratch.Reserve(kernel.scratch_size(args), budget));
  args.scratch = scratch.data();
  return kernel.run(args);
}

}  // namespace tapeline
