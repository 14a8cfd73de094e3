// Running scope marks and host calls eagerly.
#include "eager/dense.h"
#include "eager/eager_context.h"
#include "eager/host_call.h"
#include "ops/profile.h"

namespace tapeline {
namespace {

absl::Status CallHost(EagerContext& context, const Op& op, TensorRef* out) {
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  const absl::Status status = op.attr(0).as_opaque<HostCallback>().Run(
      *Profiler::For(context, op), op.inputs, {out, types.size()});
  // ABORTED would tell a trace cache that nothing has happened.
  if (!status.ok()) return absl::IsAborted(status) ? absl::UnknownError(status.message()) : status;
  for (size_t i = 0; i < types.size(); ++i) {
    if (!out[i]->is_dense() || out[i]->dtype() != types[i].dtype ||
        !Compatible(out[i]->shape(), types[i].shape)) {
      return Blame(op, InvalidArgument("output ", i, " should be a concrete ", ToString(types[i]),
                                       ", but the callback gave ", ToString(*out[i])));
    }
    TL_ASSIGN_OR_RETURN(out[i], Dense::Alias(*out[i]));
  }
  return absl::OkStatus();
}

// Whoever sends the marks also sees to the scope's exit, and a profiler sees them on their way.
absl::Status Ignore(EagerContext&, const Op&, TensorRef*) { return absl::OkStatus(); }

const DefineEagerHandler kEffectsHandlers[] = {
    {"HostCall", CallHost},
    {"ScopeEnter", Ignore},
    {"ScopeExit", Ignore},
};

}  // namespace
}  // namespace tapeline
