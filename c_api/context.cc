#include "tapeline/context.h"

#include "c_api/handles.h"
#include "c_api/op_handle.h"
#include "eager/eager_context.h"

namespace tapeline {
namespace {

absl::StatusOr<Pool*> PoolOf(tl_context* pool) {
  TL_REQUIRE(pool);
  if (Unwrap(pool)->kind() != Context::kPool) return InvalidArgument("the context is not a pool");
  return static_cast<Pool*>(Unwrap(pool));
}

template <typename Wrapper>
tl_status* NewWrapper(tl_context* parent, tl_context** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(parent);
    TL_RETURN_IF_ERROR(CheckNesting(*Unwrap(parent)));
    *out = Wrap(MakeRef<Wrapper>(*Unwrap(parent)).Leak());
    return absl::OkStatus();
  });
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_eager_new(const tl_eager_options* options, tl_context** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const tl_eager_options given, ReadOptions(options));
    if (given.threads < 0) return InvalidArgument("'threads' is negative");
    if (given.memory_limit < 0) return InvalidArgument("'memory_limit' is negative");
    *out = Wrap(MakeRef<EagerContext>(given.threads, given.memory_limit).Leak());
    return absl::OkStatus();
  });
}

tl_status* tl_pool_new(tl_context* parent, tl_context** out) {
  return NewWrapper<Pool>(parent, out);
}

tl_status* tl_pool_clear(tl_context* pool) {
  return Guard([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(Pool* owner, PoolOf(pool));
    owner->Clear();
    return absl::OkStatus();
  });
}

tl_status* tl_pool_adopt(tl_context* pool, tl_tensor* tensor) {
  TensorRef adopted = TensorRef::Adopt(Unwrap(tensor));
  return Guard([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(Pool* owner, PoolOf(pool));
    TL_REQUIRE(tensor);
    owner->Keep(std::move(adopted));
    return absl::OkStatus();
  });
}

tl_status* tl_no_grad_new(tl_context* parent, tl_context** out) {
  return NewWrapper<NoGrad>(parent, out);
}

tl_status* tl_decompose_new(tl_context* parent, const char* const* keep, size_t num_keep,
                            tl_context** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(parent);
    TL_RETURN_IF_ERROR(CheckNesting(*Unwrap(parent)));
    TL_ASSIGN_OR_RETURN(std::vector<const OpDef*> kept, ToOpDefs(keep, num_keep));
    *out = Wrap(MakeRef<Decompose>(*Unwrap(parent), std::move(kept)).Leak());
    return absl::OkStatus();
  });
}

tl_context* tl_context_parent(const tl_context* ctx) {
  return ctx ? Wrap(Unwrap(ctx)->parent()) : nullptr;
}

bool tl_context_is_tracing(const tl_context* ctx) {
  return ctx && Unwrap(ctx)->root().kind() == Context::kTracer;
}

tl_context* tl_context_retain(tl_context* ctx) { return RetainHandle(ctx); }
void tl_context_release(tl_context* ctx) { ReleaseHandle(ctx); }
