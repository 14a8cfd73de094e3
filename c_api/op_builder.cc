// Building and executing an operation by name.
#include <algorithm>

#include "c_api/op_handle.h"
#include "core/registry.h"
#include "ops/replay.h"

namespace tapeline {

absl::StatusOr<const OpDef*> ToOpDef(const char* op_type) {
  TL_REQUIRE(op_type);
  if (const OpDef* def = FindOp(op_type)) return def;
  return Error(absl::StatusCode::kNotFound, "there is no op named '", op_type, "'");
}

absl::StatusOr<std::vector<const OpDef*>> ToOpDefs(const char* const* op_types, size_t count) {
  TL_REQUIRE_ARRAY(op_types, count);
  std::vector<const OpDef*> defs;
  for (size_t i = 0; i < count; ++i) {
    TL_ASSIGN_OR_RETURN(defs.emplace_back(), ToOpDef(op_types[i]));
  }
  return defs;
}

OpBuilder::OpBuilder(Context& target, const OpDef& def) : tl_op{}, context(Share(&target)) {
  for (const AttrSpec& spec : def.attrs) attrs.push_back(spec.default_value);
  op = {&def, {}, attrs, &info};
}

absl::Status OpBuilder::AddInputs(TensorSpan more) {
  for (Tensor* input : more) {
    owned_inputs.push_back(Share(input));
    inputs.push_back(input);
    op.inputs = inputs;
  }
  return absl::OkStatus();
}

absl::Status OpBuilder::SetAttr(absl::string_view name, Attr value) {
  if (!name.empty() && name.front() == '_') {
    const auto found = std::ranges::find(
        info.annotations, name, [](auto& named) { return absl::string_view(named.first); });
    if (found == info.annotations.end()) {
      info.annotations.emplace_back(name, std::move(value));
    } else {
      found->second = std::move(value);
    }
    return absl::OkStatus();
  }
  for (size_t i = 0; !calls_by_name && i < attrs.size(); ++i) {
    if (op.def->attrs[i].name != name) continue;
    attrs[i] = std::move(value);
    return absl::OkStatus();
  }
  return Blame(op, InvalidArgument("there is no attribute '", name,
                                   "' (the name of an annotation starts with an underscore)"));
}

absl::Status OpBuilder::WithOp(absl::FunctionRef<absl::Status(const Op&)> use) const {
  TL_RETURN_IF_ERROR(CheckSignature(op));
  if (!calls_by_name) return use(op);
  TL_ASSIGN_OR_RETURN(const TensorRefs bound,
                      BindArguments(*context, attrs[0].as_function(), inputs));
  const TensorPointers operands = Borrow(bound);
  return use({op.def, operands, op.attrs, op.info});
}

namespace {

template <typename Body>
tl_status* Edit(tl_op* op, Body body) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(op);
    return body(static_cast<OpBuilder&>(*op));
  });
}

tl_status* Set(tl_op* op, const char* name, absl::FunctionRef<absl::StatusOr<Attr>()> make) {
  return Edit(op, [&](OpBuilder& builder) -> absl::Status {
    TL_REQUIRE(name);
    absl::StatusOr<Attr> value = make();
    if (!value.ok()) return Blame(builder.op, value.status());
    return builder.SetAttr(name, *std::move(value));
  });
}

tl_status* SetList(tl_op* op, const char* name, AttrKind kind, const void* values, size_t count,
                   absl::FunctionRef<absl::StatusOr<Attr>(size_t)> item) {
  return Set(op, name, [&]() -> absl::StatusOr<Attr> {
    TL_REQUIRE_ARRAY(values, count);
    std::vector<Attr> items(count);
    for (size_t i = 0; i < count; ++i) {
      TL_ASSIGN_OR_RETURN(items[i], item(i));
    }
    return Attr::List(kind, std::move(items));
  });
}

absl::StatusOr<Attr> StringAttr(const char* value, size_t size) {
  TL_REQUIRE_ARRAY(value, size);
  return Attr(absl::string_view(value, size));
}

}  // namespace

absl::StatusOr<Attr> DTypeAttr(tl_dtype value) {
  TL_ASSIGN_OR_RETURN(const DType dtype, ToDType(value));
  return Attr(dtype);
}

absl::StatusOr<Attr> ShapeAttr(const int64_t* dims, int32_t rank) {
  TL_ASSIGN_OR_RETURN(const Shape shape, ToShape(dims, rank, /*allow_unknown=*/true));
  return Attr(shape);
}

absl::StatusOr<Attr> TensorAttr(tl_tensor* value) {
  TL_REQUIRE(value);
  if (!Unwrap(value)->is_dense()) return InvalidArgument("an attribute must be a concrete tensor");
  return Attr(Share(Unwrap(value)));
}

absl::StatusOr<Attr> FunctionAttr(tl_function* value) {
  TL_REQUIRE(value);
  return Attr(Share(Unwrap(value)));
}

}  // namespace tapeline

using namespace tapeline;

tl_status* tl_op_new(tl_context* ctx, const char* type, tl_op** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(type);
    const absl::StatusOr<const OpDef*> def = ToOpDef(type);
    FunctionRef function = def.ok() ? nullptr : Unwrap(ctx)->FindFunction(type);
    if (!def.ok() && !function) return def.status();
    auto builder = std::make_unique<OpBuilder>(*Unwrap(ctx), *def.value_or(kOp<"Call">));
    if (function) {
      builder->calls_by_name = true;
      builder->attrs[0] = std::move(function);
    }
    *out = builder.release();
    return absl::OkStatus();
  });
}

void tl_op_release(tl_op* op) { delete static_cast<OpBuilder*>(op); }

tl_status* tl_op_set_name(tl_op* op, const char* name) {
  return Edit(op, [&](OpBuilder& builder) -> absl::Status {
    TL_REQUIRE(name);
    if (*name == '\0') return InvalidArgument("'name' is empty");
    if (builder.info.is_named) {
      return FailedPrecondition("the op is already named '", builder.info.name, "'");
    }
    builder.info.name = name;
    builder.info.is_named = true;
    return absl::OkStatus();
  });
}

tl_status* tl_op_set_location(tl_op* op, const char* file, int32_t line) {
  return Edit(op, [&](OpBuilder& builder) -> absl::Status {
    TL_REQUIRE(file);
    builder.info.file = file;
    builder.info.line = line;
    return absl::OkStatus();
  });
}

tl_status* tl_op_add_input(tl_op* op, tl_tensor* input) { return tl_op_add_inputs(op, &input, 1); }

tl_status* tl_op_add_inputs(tl_op* op, tl_tensor* const* inputs, size_t count) {
  return Edit(op, [&](OpBuilder& builder) -> absl::Status {
    TL_ASSIGN_OR_RETURN(const TensorSpan more, UnwrapAll(inputs, count, "inputs"));
    return builder.AddInputs(more);
  });
}

tl_status* tl_op_set_string(tl_op* op, const char* name, const char* value, size_t size) {
  return Set(op, name, [&] { return StringAttr(value, size); });
}

tl_status* tl_op_set_int(tl_op* op, const char* name, int64_t value) {
  return Set(op, name, [&] { return Attr(value); });
}

tl_status* tl_op_set_float(tl_op* op, const char* name, double value) {
  return Set(op, name, [&] { return Attr(value); });
}

tl_status* tl_op_set_bool(tl_op* op, const char* name, bool value) {
  return Set(op, name, [&] { return Attr(value); });
}

tl_status* tl_op_set_dtype(tl_op* op, const char* name, tl_dtype value) {
  return Set(op, name, [&] { return DTypeAttr(value); });
}

tl_status* tl_op_set_shape(tl_op* op, const char* name, const int64_t* dims, int32_t rank) {
  return Set(op, name, [&] { return ShapeAttr(dims, rank); });
}

tl_status* tl_op_set_tensor(tl_op* op, const char* name, tl_tensor* value) {
  return Set(op, name, [&] { return TensorAttr(value); });
}

tl_status* tl_op_set_function(tl_op* op, const char* name, tl_function* value) {
  return Set(op, name, [&] { return FunctionAttr(value); });
}

tl_status* tl_op_set_attr(tl_op* op, const char* name, const tl_attr* value) {
  return Set(op, name, [&]() -> absl::StatusOr<Attr> {
    TL_REQUIRE(value);
    return *Unwrap(value);
  });
}

tl_status* tl_op_set_strings(tl_op* op, const char* name, const char* const* values,
                             const size_t* sizes, size_t count) {
  return SetList(op, name, AttrKind::kString, sizes ? values : nullptr, count,
                 [&](size_t i) { return StringAttr(values[i], sizes[i]); });
}

tl_status* tl_op_set_ints(tl_op* op, const char* name, const int64_t* values, size_t count) {
  return SetList(op, name, AttrKind::kInt, values, count,
                 [&](size_t i) { return Attr(values[i]); });
}

tl_status* tl_op_set_floats(tl_op* op, const char* name, const double* values, size_t count) {
  return SetList(op, name, AttrKind::kFloat, values, count,
                 [&](size_t i) { return Attr(values[i]); });
}

tl_status* tl_op_set_bools(tl_op* op, const char* name, const bool* values, size_t count) {
  return SetList(op, name, AttrKind::kBool, values, count,
                 [&](size_t i) { return Attr(values[i]); });
}

tl_status* tl_op_set_dtypes(tl_op* op, const char* name, const tl_dtype* values, size_t count) {
  return SetList(op, name, AttrKind::kDType, values, count,
                 [&](size_t i) { return DTypeAttr(values[i]); });
}

tl_status* tl_op_set_shapes(tl_op* op, const char* name, const int64_t* const* dims,
                            const int32_t* ranks, size_t count) {
  return SetList(op, name, AttrKind::kShape, ranks ? dims : nullptr, count,
                 [&](size_t i) { return ShapeAttr(dims[i], ranks[i]); });
}

tl_status* tl_op_set_tensors(tl_op* op, const char* name, tl_tensor* const* values, size_t count) {
  return SetList(op, name, AttrKind::kTensor, values, count,
                 [&](size_t i) { return TensorAttr(values[i]); });
}

tl_status* tl_op_set_functions(tl_op* op, const char* name, tl_function* const* values,
                               size_t count) {
  return SetList(op, name, AttrKind::kFunction, values, count,
                 [&](size_t i) { return FunctionAttr(values[i]); });
}

tl_status* tl_op_num_outputs(tl_op* op, size_t* out) {
  return Edit(op, [&](OpBuilder& builder) -> absl::Status {
    TL_REQUIRE(out);
    TL_RETURN_IF_ERROR(CheckSignature(builder.op));
    *out = NumOutputs(builder.op);
    return absl::OkStatus();
  });
}

tl_status* tl_op_execute(tl_op* op, tl_tensor** outputs, size_t* count) {
  const size_t room = count ? *count : 0;
  size_t used = room;
  tl_status* status = Edit(op, [&](OpBuilder& builder) -> absl::Status {
    TL_REQUIRE(count);
    return builder.WithOp([&](const Op& ready) {
      *count = NumOutputs(ready);
      used = std::min(room, *count);
      const absl::Status ran =
          RunInto(*builder.context, *count, outputs, room,
                  [&](TensorRef* results) { return Dispatch(*builder.context, ready, results); });
      return room < *count ? Blame(ready, ran) : ran;
    });
  });
  if (status && outputs) std::fill_n(outputs, used, nullptr);
  return status;
}
