#include "backends/mlir/plan/import.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/dialect/types.h"
#include "backends/mlir/plan/importer.h"
#include "backends/mlir/plan/view_layout.h"
#include "mlir-c/BuiltinAttributes.h"

namespace tapeline::compiler {
namespace {

// A broadcast can be so large that counting its bytes, or its work, would overflow.
bool HasPlainSize(MlirValue value) {
  return !IsEmpty(value) && ElementCount(ShapeOf(value)) < int64_t{1} << 44;
}

}  // namespace

Imported Import(MlirBlock body, const Processor& processor, Results results) {
  return std::move(Importer(body, processor, results).result());
}

Importer::Importer(MlirBlock body, const Processor& processor, Results results)
    : processor_(processor), orders_(ChooseOrders(body)) {
  for (const MlirValue input : ArgumentsOf(body)) Define(input, {.kind = Node::kGiven});
  const MlirOperation end = mlirBlockGetTerminator(body);
  for (op_ = mlirBlockGetFirstOperation(body); !mlirOperationEqual(op_, end);
       op_ = mlirOperationGetNextInBlock(op_)) {
    inputs_ = OperandsOf(op_);
    outputs_ = ResultsOf(op_);
    const bool is_plain = outputs_.size() == 1 && HasPlainSize(outputs_[0]) &&
                          std::ranges::all_of(inputs_, HasPlainSize);
    const bool done =
        is_plain && (inputs_.empty() ? ImportConstant() || ImportIota()
                                     : ImportView() || ImportReduction() || ImportProduct() ||
                                           ImportSliceUpdate() || ImportConcat() || ImportMap());
    if (!done) ImportEager();
  }
  for (const MlirValue output : OperandsOf(end)) ImportResult(output, results);
}

void Importer::ImportResult(MlirValue value, Results results) {
  Operand operand = Read(value);
  if (results == Results::kComputed &&
      (!graph().nodes[operand.node].is_generated() || !graph().IsIdentity(operand) ||
       std::ranges::count(graph().results, operand.node) != 0)) {
    const Element type = ElementOf(value);
    operand = Add({Node::kMap, type, operand.layout.size(), {operand}, FindLaneOp("Copy", type)});
  }
  graph().results.push_back(operand.node);
}

bool Importer::ImportConstant() {
  if (TypeName(op_) != "Const") return false;
  const MlirAttribute value = mlirOperationGetAttributeByName(op_, Ref("value"));
  if (!mlirAttributeIsADenseElements(value) || !mlirDenseElementsAttrIsSplat(value)) {
    Define(outputs_[0], {.kind = Node::kGiven});
    return true;
  }
  Node node{.kind = Node::kConstant, .type = ElementOf(outputs_[0])};
  std::memcpy(&node.bits, mlirDenseElementsAttrGetRawData(value), node.type.bytes);
  if (node.type == kBoolean) node.bits &= 1;
  const MlirAttribute item = mlirDenseElementsAttrGetSplatValue(value);
  const double number = node.type.is_real() ? mlirFloatAttrGetValueDouble(item)
                        : node.type.kind == Element::kSigned
                            ? static_cast<double>(mlirIntegerAttrGetValueInt(item))
                            : static_cast<double>(node.bits);
  const int id = Add(std::move(node)).node;
  numbers_[id] = number;
  operands_[outputs_[0].ptr] = {id, Layout::Repeat(1, ElementCount(ShapeOf(outputs_[0])))};
  return true;
}

bool Importer::ImportIota() {
  // Kernels count in 32 bits.
  if (TypeName(op_) != "Iota" || ElementCount(ShapeOf(outputs_[0])) > INT32_MAX) return false;
  Define(outputs_[0], {.kind = Node::kIota});
  return true;
}

bool Importer::ImportView() {
  const std::optional<Layout> view = inputs_.size() == 1 ? ViewLayout(op_) : std::nullopt;
  if (!view) return false;
  const std::optional<Layout> layout = view->Then(Read(inputs_[0]).layout);
  const int node = layout ? Read(inputs_[0]).node : Flatten(inputs_[0]).node;
  operands_[outputs_[0].ptr] = {node, layout.value_or(*view)};
  return true;
}

// Eager steps keep their order, since any of them may have an effect.
void Importer::ImportEager() {
  Node node{.kind = Node::kEager};
  for (const MlirValue input : inputs_) node.operands.push_back(Read(input));
  for (size_t i = 0; i < std::max<size_t>(outputs_.size(), 1); ++i) {
    if (last_eager_ >= 0) node.operands.push_back({last_eager_, {}});
    const MlirOperation op = i == 0 ? op_ : MlirOperation{};
    last_eager_ = outputs_.empty() ? Add(node, {{}, op}).node : Define(outputs_[i], node, op);
    node.operands.clear();
  }
}

double Importer::Number(MlirValue value) const {
  const auto number = numbers_.find(Read(value).node);
  return number == numbers_.end() ? std::nan("") : number->second;
}

Operand Importer::ReadThrough(MlirValue value, const Layout& layout, const AxisOrder& order) {
  const std::optional<Layout> direct = layout.Then(Read(value).layout);
  if (direct && (std::abs(direct->inner().stride) <= kLongestCheapStride ||
                 direct->size() <= kMostGathered)) {
    return {Read(value).node, *direct};
  }
  // The value lacks the leading axes that broadcasting adds.
  const int64_t added = std::ssize(order) - std::ssize(ShapeOf(value));
  AxisOrder own;
  for (const int64_t axis : order) {
    if (axis >= added) own.push_back(axis - added);
  }
  const Operand copy = Flatten(value, own);
  return {copy.node, *layout.Then(copy.layout)};
}

Operand Importer::Flatten(MlirValue view, const AxisOrder& order) {
  const Shape shape = ShapeOf(view);
  const auto [copy, is_new] = copies_.try_emplace({view.ptr, order});
  if (is_new) {
    copy->second = Add({Node::kEager, ElementOf(view), ElementCount(shape), {Read(view)}},
                       {view, {}, order, true})
                       .node;
  }
  return {copy->second, FromRowMajor(shape, order)};
}

AxisOrder Importer::OrderOf(MlirValue value) const {
  const auto order = orders_.find(value.ptr);
  return order == orders_.end() ? AxisOrder() : order->second;
}

Operand Importer::Add(Node node, Origin origin) {
  Layout layout = Layout::Identity(node.size);
  result_.origins.push_back(std::move(origin));
  return {graph().Add(std::move(node)), std::move(layout)};
}

int Importer::Define(MlirValue value, Node node, MlirOperation op, const AxisOrder& order) {
  const Shape shape = ShapeOf(value);
  node.type = ElementOf(value);
  node.size = ElementCount(shape);
  // The op itself gives a row-major result.
  const int id = Add(std::move(node), {value, order.empty() ? op : MlirOperation{}, order}).node;
  operands_[value.ptr] = {
      id, order.empty() ? Layout::Identity(ElementCount(shape)) : FromRowMajor(shape, order)};
  return id;
}

bool Importer::Alias(MlirValue same) {
  operands_[outputs_[0].ptr] = Read(same);
  result_.aliases[outputs_[0].ptr] = same;
  return true;
}

}  // namespace tapeline::compiler
