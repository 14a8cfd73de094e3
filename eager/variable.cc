#include "eager/variable.h"

#include <algorithm>

#include "eager/dense.h"
#include "eager/eager_context.h"

namespace tapeline {

VariableLocks::VariableLocks(TensorSpan handles) {
  for (Tensor* handle : handles) {
    if (handle->is_variable()) locked_.push_back(&Variable::From(*handle));
  }
  Lock();
}

VariableLocks::VariableLocks(TensorSpan handles, absl::Span<const int> positions) {
  for (const int position : positions) locked_.push_back(&Variable::From(*handles[position]));
  Lock();
}

void VariableLocks::Lock() {
  std::ranges::sort(locked_);
  for (Variable* variable : locked_) variable->mutex_.lock();
}

VariableLocks::~VariableLocks() {
  for (Variable* variable : locked_) variable->mutex_.unlock();
}

namespace {

absl::Status NewVariable(EagerContext& context, const Op& op, TensorRef* out) {
  TL_ASSIGN_OR_RETURN(TensorRef value, Contiguous(context, op.input(0)));
  *out = MakeRef<Variable>(std::move(value));
  return absl::OkStatus();
}

absl::Status ReadVariable(EagerContext&, const Op& op, TensorRef* out) {
  TL_ASSIGN_OR_RETURN(*out, Dense::Alias(*Variable::From(op.input(0)).Snapshot()));
  return absl::OkStatus();
}

absl::Status AssignVariable(EagerContext& context, const Op& op, TensorRef*) {
  Types none;
  TL_RETURN_IF_ERROR(InferTypes(op, none));
  // The old value is freed after the lock, since that may run the host's destructor.
  TL_ASSIGN_OR_RETURN(TensorRef value, Contiguous(context, op.input(1)));
  const VariableLocks lock(op.inputs);
  std::swap(Variable::From(op.input(0)).value(), value);
  return absl::OkStatus();
}

const DefineEagerHandler kNew("NewVariable", NewVariable);
const DefineEagerHandler kReadVariable("ReadVariable", ReadVariable);
const DefineEagerHandler kAssign("AssignVariable", AssignVariable);

}  // namespace
}  // namespace tapeline
