// What stands behind tl_op and tl_attr.
#pragma once

#include <vector>

#include "c_api/handles.h"
#include "tapeline/operation.h"

// An operation that can be read. The library lends plain ones to callbacks; those that users make
// are OpBuilders.
struct tl_op {
  tapeline::Op op;
};

namespace tapeline {

template <>
struct ObjectOf<tl_attr> : std::type_identity<const Attr> {};

struct OpBuilder : tl_op {
  OpBuilder(Context& target, const OpDef& def);

  absl::Status AddInputs(TensorSpan more);
  absl::Status SetAttr(absl::string_view name, Attr value);

  // Calls `use` with the op as a context takes it, once it has been checked.
  absl::Status WithOp(absl::FunctionRef<absl::Status(const Op&)> use) const;

  Ref<Context> context;
  TensorRefs owned_inputs;
  TensorPointers inputs;
  std::vector<Attr> attrs;
  OpInfo info;
  bool calls_by_name = false;
};

absl::StatusOr<Attr> DTypeAttr(tl_dtype value);
absl::StatusOr<Attr> ShapeAttr(const int64_t* dims, int32_t rank);
absl::StatusOr<Attr> TensorAttr(tl_tensor* value);
absl::StatusOr<Attr> FunctionAttr(tl_function* value);

absl::StatusOr<const OpDef*> ToOpDef(const char* op_type);
absl::StatusOr<std::vector<const OpDef*>> ToOpDefs(const char* const* op_types, size_t count);

}  // namespace tapeline
