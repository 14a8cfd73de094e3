#include "tapeline/transform.h"

#include <algorithm>

#include "c_api/find_context.h"
#include "c_api/host_rule.h"
#include "gradients/jvp.h"
#include "tracing/jacobian.h"
#include "tracing/vmap/vmap.h"

namespace tapeline {
namespace {

tl_status* Rebatch(absl::StatusOr<TensorRef> (Vmap::*move)(Tensor&, int64_t), tl_context* vmap,
                   tl_tensor* tensor, int64_t axis, tl_tensor** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(Vmap* batch, FindContext<Vmap>(vmap, Context::kVmap, "vmap"));
    TL_REQUIRE(tensor);
    TL_ASSIGN_OR_RETURN(TensorRef result, (batch->*move)(*Unwrap(tensor), axis));
    *out = Deliver(*Unwrap(vmap), std::move(result));
    return absl::OkStatus();
  });
}

absl::Status DeliverResults(tl_context* ctx, absl::StatusOr<TensorRefs> results, tl_tensor** out) {
  if (results.ok()) DeliverAll(*Unwrap(ctx), absl::MakeSpan(*results), out);
  return results.status();
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_jvp_new(tl_context* parent, tl_context** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(parent);
    TL_RETURN_IF_ERROR(CheckNesting(*Unwrap(parent)));
    *out = Wrap(MakeRef<Jvp>(*Unwrap(parent)).Leak());
    return absl::OkStatus();
  });
}

tl_status* tl_jvp_watch(tl_context* jvp, tl_tensor* primal, tl_tensor* tangent) {
  return Guard([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(Jvp* context, FindContext<Jvp>(jvp, Context::kJvp, "jvp"));
    TL_REQUIRE(primal);
    TL_REQUIRE(tangent);
    TL_ASSIGN_OR_RETURN(const TensorRef value, ValueOf(*context->parent(), *Unwrap(tangent)));
    return context->Watch(*Unwrap(primal), *value);
  });
}

tl_status* tl_jvp_tangent(tl_context* jvp, tl_tensor* primal, tl_tensor** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const Jvp* context, FindContext<Jvp>(jvp, Context::kJvp, "jvp"));
    TL_REQUIRE(primal);
    Builder builder(*context->parent());
    Tensor* known = context->TangentOf(*Unwrap(primal));
    Expr tangent = known ? builder.Borrow(known) : ZerosLike(builder.Borrow(Unwrap(primal)));
    TL_RETURN_IF_ERROR(builder.status());
    *out = Deliver(*Unwrap(jvp), std::move(tangent).Take());
    return absl::OkStatus();
  });
}

tl_status* tl_vmap_new(tl_context* parent, int64_t size, tl_context** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(parent);
    TL_RETURN_IF_ERROR(CheckNesting(*Unwrap(parent)));
    if (size < 0) return InvalidArgument("'size' is negative");
    *out = Wrap(MakeRef<Vmap>(*Unwrap(parent), BatchSpec{.size = size}).Leak());
    return absl::OkStatus();
  });
}

tl_status* tl_vmap_batch(tl_context* vmap, tl_tensor* stack, int64_t axis, tl_tensor** out) {
  return Rebatch(&Vmap::Batch, vmap, stack, axis, out);
}

tl_status* tl_vmap_unbatch(tl_context* vmap, tl_tensor* item, int64_t axis, tl_tensor** out) {
  return Rebatch(&Vmap::Unbatch, vmap, item, axis, out);
}

bool tl_vmap_is_batched(tl_context* vmap, const tl_tensor* item) {
  const Context* batch = vmap && item ? Unwrap(vmap)->Nearest(Context::kVmap) : nullptr;
  return batch && static_cast<const Vmap*>(batch)->StackOf(*Unwrap(item));
}

tl_status* tl_tape_jacobian(tl_context* tape, tl_tensor* target, tl_tensor* const* sources,
                            size_t num_sources, tl_tensor** jacobians) {
  return Guard(jacobians, num_sources, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(Tape* recorder, FindContext<Tape>(tape, Context::kTape, "tape"));
    TL_REQUIRE(target);
    TL_ASSIGN_OR_RETURN(const TensorSpan watched, UnwrapAll(sources, num_sources, "sources"));
    return DeliverResults(tape, Jacobian(*recorder, *Unwrap(target), watched), jacobians);
  });
}

tl_status* tl_hessian(tl_context* ctx, tl_checked_function function, void* user_data,
                      tl_tensor* const* inputs, size_t num_inputs, tl_tensor** blocks) {
  return Guard(blocks, num_inputs * num_inputs, [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(function);
    TL_ASSIGN_OR_RETURN(const TensorSpan point, UnwrapAll(inputs, num_inputs, "inputs"));
    return DeliverResults(ctx, Hessian(*Unwrap(ctx), HostFunction(function, user_data), point),
                          blocks);
  });
}

tl_status* tl_hessian_vector_product(tl_context* ctx, tl_checked_function function, void* user_data,
                                     tl_tensor* const* inputs, tl_tensor* const* vectors,
                                     size_t num_inputs, tl_tensor** products) {
  return Guard(products, num_inputs, [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(function);
    TL_ASSIGN_OR_RETURN(const TensorSpan point, UnwrapAll(inputs, num_inputs, "inputs"));
    TL_ASSIGN_OR_RETURN(const TensorSpan directions, UnwrapAll(vectors, num_inputs, "vectors"));
    return DeliverResults(
        ctx,
        HessianVectorProduct(*Unwrap(ctx), HostFunction(function, user_data), point, directions),
        products);
  });
}
