#include "backends/graphdef/import/rules/lists.h"

#include <algorithm>

#include "backends/graphdef/import/node.h"

namespace tapeline::graphdef::importer {

Value AsList(const Tensor& stack) {
  Value list(stack);
  list.is_list = true;
  return list;
}

Value ZerosFor(const Builder& builder, const Blank& blank, const Value& item_shape) {
  const Value length = builder.Reshape(builder.Cast(blank.length, TL_INT64), Builder::Vector({1}));
  const Value shape = builder.Op("Concat", {length, builder.Cast(item_shape, TL_INT64)});
  return builder.Shaped("Zeros", {}, shape, {{"dtype", DType{blank.dtype}}});
}

namespace {

// The attributes of these ops restate what the list itself tells.
const Value& ListOperand(Node& n) {
  n.Pass({"element_dtype", "num_elements"});
  if (!n.operand(0).is_list) Reject("input 0 must be a tensor list");
  return n.operand(0);
}

// `shape_at` is the input that tells the shape of items that were never written.
Value StackOf(Node& n, size_t shape_at) {
  const Value& list = ListOperand(n);
  if (!list.blank) return Tensor(list);
  const std::optional<KnownInts> known = KnownElements(n.input(shape_at));
  if (!known || std::ranges::count(*known, -1) > 0) {
    Refuse("a list is read before the shape of its items is known");
  }
  return ZerosFor(n, *list.blank, n.input(shape_at));
}

Results GetItem(Node& n) {
  const Value stack = StackOf(n, 2);
  const Value& index = n.input(1);
  if (auto item = index.items ? (*index.items)(stack) : std::nullopt) return *std::move(item);
  if (index.is_concrete()) return n.Item(stack, 0, n.ConstantInt(1));
  return n.Op("Gather", {stack, index});
}

Results SetItem(Node& n) {
  n.RequireFalse("resize_if_index_out_of_bounds");
  const Value& list = ListOperand(n);
  const Value& index = n.input(1);
  const Value& item = n.input(2);
  const Value stack = list.blank ? ZerosFor(n, *list.blank, n.ShapeOf(item)) : Tensor(list);
  // Keras keeps a recurrent layer's last output in a list of one.
  if (stack.dim(0) == 1 && index.is_concrete() && n.ConstantInt(1) == 0) {
    return AsList(n.Op("ExpandDims", {item}, {{"axes", Dims{0}}}));
  }
  return AsList(n.Op("ScatterUpdate", {stack, item, index}));
}

Results Reserve(Node& n) {
  n.Pass({"shape_type"});
  Value list = AsList({});
  list.blank = std::make_shared<Blank>(Blank{n.input(1), n.Type("element_dtype")});
  return list;
}

const DefineRules kListRules{
    {"TensorListReserve", Reserve},
    {"TensorListFromTensor",
     [](Node& n) -> Results {
       n.Pass({"element_dtype", "shape_type"});
       return AsList(n.input(0));
     }},
    {"TensorListStack", [](Node& n) -> Results { return StackOf(n, 1); }},
    {"TensorListGetItem", GetItem},
    {"TensorListSetItem", SetItem},
    {"TensorListLength",
     [](Node& n) -> Results {
       const Value& list = ListOperand(n);
       return list.blank ? list.blank->length : n.Cast(n.Dim(list, 0), TL_INT32);
     }},
};

}  // namespace
}  // namespace tapeline::graphdef::importer
