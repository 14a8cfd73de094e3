// Reading an operation and its attributes.
#include <cstring>

#include "c_api/op_handle.h"
#include "c_api/op_table.h"
#include "core/registry.h"

namespace tapeline {
namespace {

const OpInfo& InfoOf(const tl_op* op) {
  static const OpInfo& none = *new OpInfo;
  return op && op->op.info ? *op->op.info : none;
}

std::pair<const char*, const Attr*> NamedAttr(const tl_op* op, size_t index) {
  if (index >= tl_op_num_attrs(op)) return {nullptr, nullptr};
  const size_t declared = op->op.attrs.size();
  if (index < declared) return {op->op.def->attrs[index].name.c_str(), &op->op.attr(index)};
  const auto& [name, value] = InfoOf(op).annotations[index - declared];
  return {name.c_str(), &value};
}

// Calls `read` with one item of an attribute. A list of integers has no items, and is passed whole.
template <typename Read>
tl_status* ReadItem(const tl_attr* attr, size_t index, AttrKind kind, bool has_outputs, Read read) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(attr);
    if (!has_outputs) return InvalidArgument("the output pointer is NULL");
    const Attr& value = *Unwrap(attr);
    if (value.kind() != kind) {
      return InvalidArgument("the attribute is ", Name(value.kind()), ", not ", Name(kind));
    }
    if (index >= value.count()) {
      return OutOfRange("index ", index, " is past the attribute's ", value.count(), " values");
    }
    read(value.is_list() && kind != AttrKind::kInt ? value.items()[index] : value);
    return absl::OkStatus();
  });
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

const char* tl_op_type(const tl_op* op) { return op ? op->op.def->type.c_str() : nullptr; }
const char* tl_op_name(const tl_op* op) { return InfoOf(op).name.c_str(); }

const char* tl_op_location(const tl_op* op, int32_t* line) {
  if (line) *line = InfoOf(op).line;
  return InfoOf(op).file.c_str();
}

bool tl_op_is_no_grad(const tl_op* op) { return op && op->op.no_grad; }
size_t tl_op_num_inputs(const tl_op* op) { return op ? op->op.inputs.size() : 0; }

tl_tensor* tl_op_input(const tl_op* op, size_t index) {
  return index < tl_op_num_inputs(op) ? Wrap(op->op.inputs[index]) : nullptr;
}

size_t tl_op_num_attrs(const tl_op* op) {
  return op ? op->op.attrs.size() + InfoOf(op).annotations.size() : 0;
}

const char* tl_op_attr_name(const tl_op* op, size_t index) { return NamedAttr(op, index).first; }

const tl_attr* tl_op_attr(const tl_op* op, size_t index) {
  return WrapAs<tl_attr>(NamedAttr(op, index).second);
}

const tl_attr* tl_op_find_attr(const tl_op* op, const char* name) {
  for (size_t i = 0; name && i < tl_op_num_attrs(op); ++i) {
    if (std::strcmp(tl_op_attr_name(op, i), name) == 0) return tl_op_attr(op, i);
  }
  return nullptr;
}

tl_attr_kind tl_attr_get_kind(const tl_attr* attr) {
  return attr ? static_cast<tl_attr_kind>(Unwrap(attr)->kind()) : TL_ATTR_NONE;
}

bool tl_attr_is_list(const tl_attr* attr) { return attr && Unwrap(attr)->is_list(); }
size_t tl_attr_count(const tl_attr* attr) { return attr ? Unwrap(attr)->count() : 0; }

tl_status* tl_attr_string(const tl_attr* attr, size_t index, const char** value, size_t* size) {
  return ReadItem(attr, index, AttrKind::kString, value && size, [&](const Attr& item) {
    *value = item.as_string().c_str();
    *size = item.as_string().size();
  });
}

tl_status* tl_attr_int(const tl_attr* attr, size_t index, int64_t* value) {
  return ReadItem(attr, index, AttrKind::kInt, value, [&](const Attr& item) {
    *value = item.is_list() ? item.as_ints()[index] : item.as_int();
  });
}

tl_status* tl_attr_float(const tl_attr* attr, size_t index, double* value) {
  return ReadItem(attr, index, AttrKind::kFloat, value,
                  [&](const Attr& item) { *value = item.as_float(); });
}

tl_status* tl_attr_bool(const tl_attr* attr, size_t index, bool* value) {
  return ReadItem(attr, index, AttrKind::kBool, value,
                  [&](const Attr& item) { *value = item.as_bool(); });
}

tl_status* tl_attr_dtype(const tl_attr* attr, size_t index, tl_dtype* value) {
  return ReadItem(attr, index, AttrKind::kDType, value,
                  [&](const Attr& item) { *value = Index(item.as_dtype()); });
}

tl_status* tl_attr_shape(const tl_attr* attr, size_t index, const int64_t** dims, int32_t* rank) {
  return ReadItem(attr, index, AttrKind::kShape, dims && rank, [&](const Attr& item) {
    *dims = item.as_ints().data();
    *rank = item.as_shape().rank();
  });
}

tl_status* tl_attr_tensor(const tl_attr* attr, size_t index, tl_tensor** value) {
  if (value) *value = nullptr;
  return ReadItem(attr, index, AttrKind::kTensor, value,
                  [&](const Attr& item) { *value = Wrap(&item.as_tensor()); });
}

tl_status* tl_attr_function(const tl_attr* attr, size_t index, tl_function** value) {
  if (value) *value = nullptr;
  return ReadItem(attr, index, AttrKind::kFunction, value,
                  [&](const Attr& item) { *value = Wrap(&item.as_function()); });
}

tl_status* tl_attr_copy(const tl_attr* attr, tl_attr** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(attr);
    *out = WrapAs<tl_attr>(new Attr(*Unwrap(attr)));
    return absl::OkStatus();
  });
}

void tl_attr_release(tl_attr* copy) { delete Unwrap(copy); }

tl_status* tl_op_table_json(tl_text** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const std::vector<const OpDef*> defs, AllOps());
    *out = NewText(OpTableJson(defs));
    return absl::OkStatus();
  });
}
