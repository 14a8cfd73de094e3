#include "backends/mlir/plan/import.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "backends/mlir/dialect/attributes.h"
#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/dialect/types.h"
#include "backends/mlir/plan/view_layout.h"
#include "mlir-c/BuiltinAttributes.h"

namespace tapeline::compiler {
namespace {

// The library transposes more elements than this faster, in blocks, than a kernel gathers them.
constexpr int64_t kMostGathered = 256;

struct Reduction {
  uint64_t Identity(Element type) const {
    if (type.is_real()) return type.BitsOf(identity);
    if (std::isinf(identity)) return identity < 0 ? type.lowest() : type.highest();
    return static_cast<uint64_t>(identity);
  }

  std::string_view name;
  std::string_view op;
  double identity;
};

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr Reduction kReductions[] = {
    {"Sum", "Add", 0},
    {"Prod", "Mul", 1},
    {"Max", "Maximum", -kInfinity},
    {"Min", "Minimum", kInfinity},
};

bool IsEmpty(MlirValue value) { return ElementCount(ShapeOf(value)) == 0; }

// Each Import function gives false if the op is not of its kind, or is better left to the library.
class Importer {
 public:
  explicit Importer(MlirBlock body) {
    for (const MlirValue input : ArgumentsOf(body)) Define(input, {.kind = Node::kGiven});
    const MlirOperation end = mlirBlockGetTerminator(body);
    for (MlirOperation op = mlirBlockGetFirstOperation(body); !mlirOperationEqual(op, end);
         op = mlirOperationGetNextInBlock(op)) {
      op_ = op;
      inputs_ = OperandsOf(op);
      outputs_ = ResultsOf(op);
      const bool is_plain =
          outputs_.size() == 1 && !IsEmpty(outputs_[0]) && std::ranges::none_of(inputs_, IsEmpty);
      const bool done =
          is_plain &&
          (inputs_.empty() ? ImportConstant() : ImportView() || ImportReduction() || ImportMap());
      if (!done) ImportEager();
    }
    for (const MlirValue output : OperandsOf(end)) graph().results.push_back(Read(output).node);
  }

  Imported& result() { return result_; }

 private:
  Graph& graph() { return result_.graph; }
  const Operand& Read(MlirValue value) const { return operands_.at(value.ptr); }

  Operand Add(Node node, Origin origin = {}) {
    Layout layout = Layout::Identity(node.size);
    result_.origins.push_back(origin);
    return {graph().Add(std::move(node)), std::move(layout)};
  }

  int Define(MlirValue value, Node node, MlirOperation op = {}) {
    node.type = ElementOf(value);
    node.size = ElementCount(ShapeOf(value));
    return (operands_[value.ptr] = Add(std::move(node), {value, op})).node;
  }

  bool Alias(MlirValue same) {
    operands_[outputs_[0].ptr] = Read(same);
    result_.aliases[outputs_[0].ptr] = same;
    return true;
  }

  // Has the library lay out a view in row-major order. Later readers use the same copy.
  const Operand& Flatten(MlirValue view) {
    Define(view, {.kind = Node::kEager, .operands = {Read(view)}});
    return Read(view);
  }

  // How a loop over `shape` reads `value`.
  Operand Broadcast(MlirValue value, const Shape& shape) {
    const Layout broadcast = Layout::Broadcast(ShapeOf(value), shape);
    const std::optional<Layout> layout = broadcast.Then(Read(value).layout);
    if (layout && (std::abs(layout->inner().stride) <= kLongestCheapStride ||
                   layout->size() <= kMostGathered)) {
      return {Read(value).node, *layout};
    }
    return {Flatten(value).node, broadcast};
  }

  // Eager steps keep their order, since any of them may have an effect.
  void ImportEager() {
    Node node{.kind = Node::kEager};
    for (const MlirValue input : inputs_) node.operands.push_back(Read(input));
    for (size_t i = 0; i < std::max<size_t>(outputs_.size(), 1); ++i) {
      if (last_eager_ >= 0) node.operands.push_back({last_eager_, {}});
      const MlirOperation op = i == 0 ? op_ : MlirOperation{};
      last_eager_ = outputs_.empty() ? Add(node, {{}, op}).node : Define(outputs_[i], node, op);
      node.operands.clear();
    }
  }

  bool ImportConstant() {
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

  // The value of every element, or NaN if it is not a constant.
  double Number(MlirValue value) const {
    const auto number = numbers_.find(Read(value).node);
    return number == numbers_.end() ? std::nan("") : number->second;
  }

  bool ImportView() {
    const std::optional<Layout> view = inputs_.size() == 1 ? ViewLayout(op_) : std::nullopt;
    if (!view) return false;
    if (const std::optional<Layout> layout = view->Then(Read(inputs_[0]).layout)) {
      operands_[outputs_[0].ptr] = {Read(inputs_[0]).node, *layout};
    } else {
      const int copy = Flatten(inputs_[0]).node;
      operands_[outputs_[0].ptr] = {copy, *view};
    }
    return true;
  }

  bool ImportMap() {
    std::string name(TypeName(op_));
    const Element type = ElementOf(inputs_.back());
    const Shape shape = ShapeOf(outputs_[0]);
    std::vector<MlirValue> inputs = inputs_;
    const double last = Number(inputs.back());
    if (name == "MulNoNan" && !std::isnan(last) && last != 0) name = "Mul";
    if (name == "Mul" && Number(inputs[0]) == 1) std::swap(inputs[0], inputs[1]);
    if ((name == "Mul" || name == "Div" || name == "Pow") && Number(inputs[1]) == 1 &&
        ShapeOf(inputs[0]) == shape) {
      return Alias(inputs[0]);
    }
    if (name == "Pow" && last == 2) {
      name = "Mul";
      inputs[1] = inputs[0];
    } else if (name == "Pow" && 2 * last == std::round(2 * last) &&
               FindLaneOp(absl::StrCat("Pow(", last, ")"), type) != nullptr) {
      name = absl::StrCat("Pow(", last, ")");
      inputs.pop_back();
    }
    const bool divides_integers = type.is_integer() && (name == "FloorDiv" || name == "FloorMod");
    if (divides_integers && !(last > 0)) return false;

    Node node{.kind = Node::kMap, .op = FindLaneOp(name, type)};
    if (node.op == nullptr) return false;
    for (const MlirValue input : inputs) node.operands.push_back(Broadcast(input, shape));
    Define(outputs_[0], std::move(node), op_);
    return true;
  }

  bool ImportReduction() {
    const auto* reduction = std::ranges::find(kReductions, TypeName(op_), &Reduction::name);
    if (reduction == std::end(kReductions)) return false;
    const Shape shape = ShapeOf(inputs_[0]);
    const std::optional<Shape> axes = ReadInts(op_, "axes");
    std::vector<bool> reduced(shape.size(), !axes);
    for (const int64_t axis : axes.value_or(Shape()))
      reduced[FromEnd(axis, std::ssize(shape))] = true;

    const Element stored = ElementOf(inputs_[0]);
    const Element type = stored.is_half() ? kFloat32 : stored;
    Node node{.kind = Node::kReduce,
              .type = type,
              .size = ElementCount(ShapeOf(outputs_[0])),
              .op = FindLaneOp(reduction->op, type),
              .bits = reduction->Identity(type)};
    for (size_t i = 0; i < shape.size(); ++i) {
      // The reduced axes must be neighbours.
      if (reduced[i] && shape[i] > 1 && node.inner > 1) return false;
      if (reduced[i]) node.extent *= shape[i];
      if (!reduced[i] && node.extent > 1) node.inner *= shape[i];
    }
    if (node.extent == 1) return Alias(inputs_[0]);
    if (node.op == nullptr) return false;

    node.operands = {Broadcast(inputs_[0], shape)};
    if (type == stored) {
      Define(outputs_[0], std::move(node), op_);
      return true;
    }
    Node cast{Node::kMap, type, node.domain(), node.operands, FindLaneOp("Cast", type)};
    node.operands = {Add(cast)};
    cast.operands = {Add(std::move(node))};
    Define(outputs_[0], std::move(cast));
    return true;
  }

  Imported result_;
  std::unordered_map<const void*, Operand> operands_;
  std::unordered_map<int, double> numbers_;
  int last_eager_ = -1;

  MlirOperation op_{};
  std::vector<MlirValue> inputs_;
  std::vector<MlirValue> outputs_;
};

}  // namespace

Imported Import(MlirBlock body) { return std::move(Importer(body).result()); }

std::string_view ReductionName(const LaneOp& op) {
  return std::ranges::find(kReductions, op.name, &Reduction::op)->name;
}

}  // namespace tapeline::compiler
