#include "tapeline/variable.h"

#include "c_api/handles.h"
#include "core/registry.h"

using namespace tapeline;

tl_status* tl_variable_new(tl_context* ctx, tl_tensor* initial, tl_variable** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(initial);
    TensorRef variable;
    TL_RETURN_IF_ERROR(
        Dispatch(*Unwrap(ctx), {kOp<"NewVariable">, {Unwrap(initial)}, {Attr(false)}}, &variable));
    *out = WrapAs<tl_variable>(variable.Leak());
    return absl::OkStatus();
  });
}

tl_variable* tl_variable_retain(tl_variable* variable) { return RetainHandle(variable); }
void tl_variable_release(tl_variable* variable) { ReleaseHandle(variable); }
tl_tensor* tl_variable_handle(tl_variable* variable) { return Wrap(Unwrap(variable)); }

tl_variable* tl_tensor_variable(tl_tensor* handle) {
  return handle && Unwrap(handle)->is_variable() ? WrapAs<tl_variable>(Unwrap(handle)) : nullptr;
}
