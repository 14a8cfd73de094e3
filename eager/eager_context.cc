#include "eager/eager_context.h"

#include <algorithm>
#include <utility>

#include "eager/dense.h"
#include "eager/elementwise/box.h"
#include "eager/elementwise/driver.h"
#include "eager/variable.h"
#include "ops/expansion.h"

namespace tapeline {
namespace {

constinit PerOp<EagerHandler> handlers = {};

// Above this, threads may pay for the general path.
constexpr int64_t kMaxLoopElements = 4096;
constexpr size_t kMaxLoopInputs = 3;
constexpr size_t kMaxPackedBytes = 2048;

bool SameDims(const View& a, const View& b) {
  bool same = a.rank == b.rank;
  for (int i = 0; same && i < a.rank; ++i) same = a.dims[i] == b.dims[i];
  return same;
}

// The strides of `view` once it is broadcast to the shape of `model`. False if it cannot be.
bool BroadcastStrides(const View& view, const View& model, int64_t* strides) {
  if (view.rank > model.rank) return false;
  for (int i = 1; i <= model.rank; ++i) {
    const bool repeats = i > view.rank || view.dim(-i) == 1;
    if (!repeats && view.dim(-i) != model.dim(-i)) return false;
    strides[model.rank - i] = repeats ? 0 : view.stride(-i);
  }
  return true;
}

}  // namespace

DefineEagerHandler::DefineEagerHandler(absl::string_view op_type, EagerHandler handler) {
  handlers[InternOp(op_type).index] = handler;
}

EagerContext::EagerContext(int threads, int64_t memory_limit)
    : KernelContext(kEager),
      threads_(threads),
      budget_(memory_limit > 0 ? MakeRef<Budget>(memory_limit) : nullptr) {}

EagerContext::EagerContext(EagerContext& outer, const Backend& backend)
    : KernelContext(kEager),
      threads_(outer.threads_),
      budget_(outer.budget_),
      backend_(&backend),
      outer_(Share(&outer)),
      cancellations_(outer.cancellations_) {}

EagerContext& EagerContext::Default() {
  static EagerContext& context = *MakeRef<EagerContext>().Leak();
  return context;
}

// Runs a small elementwise op whose operands have one dtype, and one shape or none. That a loop
// exists for the dtype is all that the shape rule would check. Any failure is left for the general
// path to find again and explain.
[[gnu::always_inline]] inline bool EagerContext::TryLoop(const Op& op, TensorRef* out) {
  const Kernel* kernel = FindKernel(*op.def);
  if (!kernel || op.inputs.size() - 1 >= kMaxLoopInputs) return false;
  const View* shape = &op.input(0).view();
  const DType dtype = shape->dtype;
  const ElementwiseLoop loop = kernel->loops[Index(dtype)];
  if (!loop) return false;
  const void* data[kMaxLoopInputs];
  uint32_t scalars = 0;
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    const View& view = op.input(i).view();
    if (!op.input(i).is_dense() || view.dtype != dtype || !view.contiguous) return false;
    data[i] = view.data;
    if (view.rank == 0) {
      scalars |= 1U << i;
    } else if (shape->rank == 0) {
      shape = &view;
    } else if (shape != &view && !SameDims(*shape, view)) {
      return false;
    }
  }
  if (static_cast<uint64_t>(shape->size - 1) >= kMaxLoopElements) return false;
  if (op.inputs.size() == kMaxLoopInputs && op.def == kOp<"Select">) return false;
  TensorRef result = Dense::TryNew(op.def->Has(kPredicate) ? DType::kBool : dtype, shape->shape(),
                                   shape->size, budget());
  if (!result || !loop(result->view().data, data, shape->rank == 0 ? 0 : scalars, shape->size)) {
    return false;
  }
  *out = std::move(result);
  return true;
}

// The same for tiny operands that are strided, or that broadcast to the shape of one of them, and
// for a tiny cast.
[[gnu::noinline]] bool EagerContext::TryPackedLoop(const Op& op, TensorRef* out) {
  const Kernel* kernel = FindKernel(*op.def);
  if (!kernel || op.inputs.size() - 1 >= kMaxLoopInputs || op.def == kOp<"Select">) return false;
  const View* model = &op.input(0).view();
  const DType dtype = model->dtype;
  const bool is_cast = op.def == kOp<"Cast">;
  const DType to = is_cast ? op.attr(0).as_dtype() : op.def->Has(kPredicate) ? DType::kBool : dtype;
  const ElementwiseLoop loop =
      is_cast && to != dtype ? CastLoop(dtype, to) : kernel->loops[Index(dtype)];
  if (!loop) return false;
  for (const Tensor* input : op.inputs) {
    if (!input->is_dense() || input->dtype() != dtype) return false;
    if (input->view().size > model->size) model = &input->view();
  }
  if (model->size < 2 || model->bytes() > kMaxPackedBytes) return false;
  TensorRef result = Dense::TryNew(to, model->shape(), model->size, budget());
  if (!result) return false;
  alignas(64) char buffers[kMaxLoopInputs][kMaxPackedBytes];
  const void* data[kMaxLoopInputs];
  uint32_t scalars = 0;
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    const View& view = op.input(i).view();
    int64_t strides[kMaxRank];
    if (!BroadcastStrides(view, *model, strides)) return false;
    data[i] = view.data;
    if (std::all_of(strides, strides + model->rank, std::logical_not())) {
      scalars |= 1U << i;
    } else if (!view.contiguous || view.size < model->size) {
      data[i] = buffers[i];
      CopyBox({view.as<char>(), strides}, {buffers[i], result->view().strides}, model->shape(),
              static_cast<int>(SizeOf(dtype)));
    }
  }
  if (!loop(result->view().data, data, scalars, model->size)) return false;
  *out = std::move(result);
  return true;
}

absl::Status EagerContext::Execute(const Op& op, TensorRef* out) {
  return TryLoop(op, out) ? absl::OkStatus() : ExecuteInGeneral(op, out);
}

[[gnu::noinline]] absl::Status EagerContext::ExecuteInGeneral(const Op& op, TensorRef* out) {
  if (op.def->Has(kElementwise) && TryPackedLoop(op, out)) return absl::OkStatus();
  for (const Tensor* input : op.inputs) {
    if (!input->is_dense() && input->kind() != Tensor::kVariable) {
      return Blame(op, InvalidArgument("the symbol of type ", ToString(*input),
                                       " belongs to a trace, and has no value outside it"));
    }
  }
  if (const EagerHandler handler = handlers[op.def->index]) return handler(*this, op, out);
  if (op.def->Has(kStateful) && op.def->decompose) {
    const VariableLocks locks(op.inputs);
    return Expand(*this, op, out);
  }
  return Lower(op, out);
}

absl::StatusOr<TensorRef> EagerContext::NewView(Tensor& base, DimSpan dims,
                                                const ViewLayout& layout) {
  return Dense::ViewOf(base, layout.offset, dims, layout.strides);
}

absl::Status EagerContext::Launch(const Op& op, const Kernel&, const Types& types, Tensor* spare,
                                  TensorRef* out) {
  absl::InlinedVector<View, 8> views;
  for (const Tensor* input : op.inputs) views.push_back(input->view());
  bool has_work = types.empty() || op.def->Has(kExternal);
  for (const TensorType& type : types) {
    const int64_t size = NumElements(type.shape.dims);
    *out = spare ? Share(std::exchange(spare, nullptr))
                 : Dense::TryNew(type.dtype, type.shape.dims, size, budget());
    if (!*out) return Blame(op, OutOfMemory(size * SizeOf(type.dtype), budget()));
    views.push_back((*out++)->view());
    has_work |= size > 0;
  }
  if (!has_work) return absl::OkStatus();
  const absl::Span<const View> all = views;
  const absl::Status status = RunKernel(
      {op.def, all.first(op.inputs.size()), all.last(types.size()), op.attrs, threads_, nullptr},
      budget());
  return status.ok() ? status : Blame(op, status);
}

}  // namespace tapeline
