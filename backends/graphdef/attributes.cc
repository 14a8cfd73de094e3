#include "backends/graphdef/attributes.h"

#include <vector>

#include "backends/graphdef/values.h"

namespace tapeline::graphdef {
namespace {

using ListValue = AttrValue::ListValue;

// Reads item `index` with `getter`, and gives it to `store`.
template <typename T, typename Store>
tl_status* Copy(tl_status* (*getter)(const tl_attr*, size_t, T*), const tl_attr* attr, size_t index,
                const Store& store) {
  T value{};
  TL_TRY(getter(attr, index, &value));
  store(value);
  return nullptr;
}

// Appends the item to `list`, or if that is null makes it the value of `out`.
tl_status* WriteItem(const tl_attr* attr, size_t index, Referents& referents, AttrValue& out,
                     ListValue* list) {
  switch (tl_attr_get_kind(attr)) {
    case TL_ATTR_STRING: {
      const char* text = nullptr;
      size_t size = 0;
      TL_TRY(tl_attr_string(attr, index, &text, &size));
      (list ? list->add_s() : out.mutable_s())->assign(text, size);
      return nullptr;
    }
    case TL_ATTR_INT:
      return Copy(tl_attr_int, attr, index,
                  [&](int64_t i) { list ? list->add_i(i) : out.set_i(i); });
    case TL_ATTR_FLOAT:
      return Copy(tl_attr_float, attr, index,
                  [&](double d) { list ? list->add_d(d) : out.set_d(d); });
    case TL_ATTR_BOOL:
      return Copy(tl_attr_bool, attr, index, [&](bool b) { list ? list->add_b(b) : out.set_b(b); });
    case TL_ATTR_DTYPE:
      return Copy(tl_attr_dtype, attr, index, [&](tl_dtype dtype) {
        list ? list->add_type(WriteDType(dtype)) : out.set_type(WriteDType(dtype));
      });
    case TL_ATTR_SHAPE: {
      const int64_t* dims = nullptr;
      int32_t rank = 0;
      TL_TRY(tl_attr_shape(attr, index, &dims, &rank));
      WriteShape(dims, rank, *(list ? list->add_shape() : out.mutable_shape()));
      return nullptr;
    }
    case TL_ATTR_TENSOR: {
      tl_tensor* tensor = nullptr;
      TL_TRY(tl_attr_tensor(attr, index, &tensor));
      return WriteTensor(tensor, *(list ? list->add_tensor() : out.mutable_tensor()));
    }
    case TL_ATTR_FUNCTION: {
      tl_function* function = nullptr;
      TL_TRY(tl_attr_function(attr, index, &function));
      NameAttrList* reference = list ? list->add_func() : out.mutable_func();
      return referents.AddFunction(function, *reference->mutable_name());
    }
    default:
      return Error(TL_UNIMPLEMENTED, "an attribute is of an unknown kind");
  }
}

template <typename Items, typename Convert>
auto Map(const Items& items, const Convert& convert) {
  std::vector<decltype(convert(*items.begin()))> result;
  result.reserve(items.size());
  for (const auto& item : items) result.push_back(convert(item));
  return result;
}

tl_status* SetList(tl_op* op, const char* name, const ListValue& list, const Referents& referents) {
  const auto holds = [&](tl_attr_kind kind, int size) {
    return size > 0 || list.empty_kind() == kind;
  };
  if (holds(TL_ATTR_STRING, list.s_size())) {
    const auto texts = Map(list.s(), [](const std::string& text) { return text.data(); });
    const auto sizes = Map(list.s(), [](const std::string& text) { return text.size(); });
    return tl_op_set_strings(op, name, texts.data(), sizes.data(), texts.size());
  }
  if (holds(TL_ATTR_FLOAT, list.d_size())) {
    return tl_op_set_floats(op, name, list.d().data(), list.d_size());
  }
  if (holds(TL_ATTR_BOOL, list.b_size())) {
    return tl_op_set_bools(op, name, list.b().data(), list.b_size());
  }
  if (holds(TL_ATTR_DTYPE, list.type_size())) {
    const auto dtypes = Map(list.type(), ReadDType);
    return tl_op_set_dtypes(op, name, dtypes.data(), dtypes.size());
  }
  if (holds(TL_ATTR_SHAPE, list.shape_size())) {
    const auto shapes = Map(list.shape(), ReadShape);
    const auto dims = Map(shapes, [](const Shape& shape) { return shape.dims.data(); });
    const auto ranks = Map(shapes, [](const Shape& shape) { return shape.rank; });
    return tl_op_set_shapes(op, name, dims.data(), ranks.data(), shapes.size());
  }
  if (holds(TL_ATTR_TENSOR, list.tensor_size())) {
    std::vector<Owned<tl_tensor>> owned;
    for (const TensorProto& tensor : list.tensor())
      TL_TRY(ReadTensor(tensor, owned.emplace_back()));
    const auto tensors = Map(owned, [](const Owned<tl_tensor>& tensor) { return tensor.get(); });
    return tl_op_set_tensors(op, name, tensors.data(), tensors.size());
  }
  if (holds(TL_ATTR_FUNCTION, list.func_size())) {
    const auto functions =
        Map(list.func(), [&](const NameAttrList& f) { return referents.FindFunction(f.name()); });
    return tl_op_set_functions(op, name, functions.data(), functions.size());
  }
  return tl_op_set_ints(op, name, list.i().data(), list.i_size());
}

}  // namespace

tl_status* WriteAttr(const tl_attr* attr, Referents& referents, AttrValue& out) {
  const tl_attr_kind kind = tl_attr_get_kind(attr);
  if (kind == TL_ATTR_OPAQUE) {
    uint32_t number = 0;
    TL_TRY(referents.AddOpaque(attr, number));
    out.set_opaque(number);
    return nullptr;
  }
  ListValue* list = tl_attr_is_list(attr) ? out.mutable_list() : nullptr;
  const size_t count = tl_attr_count(attr);
  if (list && count == 0) list->set_empty_kind(kind);
  for (size_t i = 0; i < count; ++i) TL_TRY(WriteItem(attr, i, referents, out, list));
  return nullptr;
}

tl_status* SetAttr(tl_op* op, const AttrEntry& attr, const Referents& referents) {
  const char* name = attr.key().c_str();
  const AttrValue& value = attr.value();
  switch (value.value_case()) {
    case AttrValue::kList:
      return SetList(op, name, value.list(), referents);
    case AttrValue::kS:
      return tl_op_set_string(op, name, value.s().data(), value.s().size());
    case AttrValue::kI:
      return tl_op_set_int(op, name, value.i());
    case AttrValue::kD:
      return tl_op_set_float(op, name, value.d());
    case AttrValue::kB:
      return tl_op_set_bool(op, name, value.b());
    case AttrValue::kType:
      return tl_op_set_dtype(op, name, ReadDType(value.type()));
    case AttrValue::kShape: {
      const Shape shape = ReadShape(value.shape());
      return tl_op_set_shape(op, name, shape.dims.data(), shape.rank);
    }
    case AttrValue::kTensor: {
      Owned<tl_tensor> tensor;
      TL_TRY(ReadTensor(value.tensor(), tensor));
      return tl_op_set_tensor(op, name, tensor.get());
    }
    case AttrValue::kFunc:
      return tl_op_set_function(op, name, referents.FindFunction(value.func().name()));
    case AttrValue::kOpaque:
      return tl_op_set_attr(op, name, referents.FindOpaque(value.opaque()));
    default:
      break;
  }
  return Error(TL_INVALID_ARGUMENT, "the attribute '" + attr.key() + "' has no value");
}

}  // namespace tapeline::graphdef
