#include "tracing/jacobian.h"

#include <algorithm>

#include "gradients/jvp.h"
#include "ops/dispatch.h"
#include "tracing/vmap/vmap.h"

namespace tapeline {
namespace {

absl::Status CheckKnown(TensorSpan tensors) {
  for (const Tensor* tensor : tensors) {
    if (!IsFloat(tensor->dtype()))
      return InvalidArgument("only floating-point tensors have derivatives, not ",
                             ToString(*tensor));
    if (!tensor->is_static())
      return Unimplemented("a Jacobian needs shapes that are known, not ", ToString(*tensor));
  }
  return absl::OkStatus();
}

// For each item of the batch, a tensor like `like`. Item `first + k` has a 1 at its k-th element.
absl::StatusOr<TensorRef> UnitVectors(Vmap& vmap, const Tensor& like, int64_t first) {
  Builder builder(*vmap.parent());
  Expr units = Reshape(Call<"Eye">(builder, vmap.size(), like.size(), -first, like.dtype()),
                       Joined<Dims>(Dims{vmap.size()}, like.dims()));
  TL_RETURN_IF_ERROR(builder.status());
  return vmap.Wrap(std::move(units).Take());
}

}  // namespace

absl::StatusOr<TensorRefs> Jacobian(Tape& tape, Tensor& target, TensorSpan sources) {
  TL_RETURN_IF_ERROR(CheckKnown({&target}));
  TL_RETURN_IF_ERROR(CheckKnown(sources));
  const auto vmap =
      MakeRef<Vmap>(*tape.parent(), BatchSpec{.size = target.size(), .splits_keys = false});
  TL_ASSIGN_OR_RETURN(const TensorRef seeds, UnitVectors(*vmap, target, 0));
  TensorRefs results(sources.size());
  TL_RETURN_IF_ERROR(tape.Gradient({&target}, {seeds.get()}, sources, results.data(), vmap.get()));
  Builder builder(*tape.parent());
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i])
      results[i] = Reshape(vmap->Stacked(builder, *results[i]),
                           Joined<Dims>(target.dims(), sources[i]->dims()))
                       .Take();
  }
  TL_RETURN_IF_ERROR(builder.status());
  return results;
}

absl::StatusOr<TensorRefs> HessianVectorProduct(Context& context, const CheckedFunction& function,
                                                TensorSpan inputs, TensorSpan vectors) {
  const auto jvp = MakeRef<Jvp>(context);
  const auto tape = MakeRef<Tape>(*jvp);
  Builder builder(context);
  TensorRefs sources;
  for (size_t i = 0; i < inputs.size(); ++i) {
    TL_ASSIGN_OR_RETURN(TensorRef value, ValueOf(context, *inputs[i]));
    TL_ASSIGN_OR_RETURN(const TensorRef vector, ValueOf(context, *vectors[i]));
    sources.push_back(Call<"Identity">(Expr(builder, std::move(value))).Take());
    TL_RETURN_IF_ERROR(builder.status());
    TL_RETURN_IF_ERROR(jvp->Watch(*sources[i], *vector));
    TL_RETURN_IF_ERROR(tape->Watch(*sources[i]));
  }
  TL_ASSIGN_OR_RETURN(const TensorRef output, function(*tape, Borrow(sources)));
  TensorRefs results(inputs.size());
  TL_RETURN_IF_ERROR(tape->Gradient({output.get()}, {}, Borrow(sources), results.data()));
  for (size_t i = 0; i < results.size(); ++i) {
    Tensor* tangent = results[i] ? jvp->TangentOf(*results[i]) : nullptr;
    results[i] = tangent ? Share(tangent) : ZerosLike(builder.Borrow(sources[i].get())).Take();
  }
  TL_RETURN_IF_ERROR(builder.status());
  return results;
}

absl::StatusOr<TensorRefs> Hessian(Context& context, const CheckedFunction& function,
                                   TensorSpan inputs) {
  TL_RETURN_IF_ERROR(CheckKnown(inputs));
  std::vector<int64_t> starts{0};
  for (const Tensor* input : inputs) starts.push_back(starts.back() + input->size());
  const auto vmap = MakeRef<Vmap>(context, BatchSpec{.size = starts.back(), .splits_keys = false});
  TensorRefs vectors;
  for (size_t i = 0; i < inputs.size(); ++i) {
    TL_ASSIGN_OR_RETURN(vectors.emplace_back(), UnitVectors(*vmap, *inputs[i], starts[i]));
  }
  TL_ASSIGN_OR_RETURN(const TensorRefs products,
                      HessianVectorProduct(*vmap, function, inputs, Borrow(vectors)));
  // The matrix is symmetric, so the product with a unit vector is a row as well as a column.
  Builder builder(context);
  TensorRefs blocks;
  for (size_t i = 0; i < inputs.size(); ++i) {
    for (size_t j = 0; j < inputs.size(); ++j) {
      const Expr rows =
          SliceAxis(vmap->Stacked(builder, *products[j]), 0, starts[i], starts[i + 1]);
      blocks.push_back(Reshape(rows, Joined<Dims>(inputs[i]->dims(), inputs[j]->dims())).Take());
    }
  }
  TL_RETURN_IF_ERROR(builder.status());
  return blocks;
}

}  // namespace tapeline
