#include "backends/mlir/emit/builder.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "backends/mlir/dialect/handles.h"
#include "mlir-c/BuiltinAttributes.h"
#include "mlir-c/BuiltinTypes.h"

namespace tapeline::compiler {
namespace {

std::string Spelling(MlirType type) {
  if (mlirTypeIsAVector(type)) {
    return absl::StrCat("vector<", mlirShapedTypeGetDimSize(type, 0), "x",
                        Spelling(mlirShapedTypeGetElementType(type)), ">");
  }
  return mlirTypeIsAInteger(type) ? absl::StrCat("i", mlirIntegerTypeGetWidth(type))
                                  : absl::StrCat("f", mlirFloatTypeGetWidth(type));
}

void AppendAddress(std::string& key, const void* address) {
  key.append(reinterpret_cast<const char*>(&address), sizeof address);
}

// Tensors from the host need only be aligned to their elements, and x86 and Arm ask no more.
constexpr const char* kUnaligned = "alignment = 1";

}  // namespace

Builder::Builder(MlirModule module)
    : context_(mlirModuleGetContext(module)),
      location_(mlirLocationUnknownGet(context_)),
      pointer_(mlirTypeParseGet(context_, Ref("!llvm.ptr"))),
      block_(mlirModuleGetBody(module)) {}

void Builder::Function(const std::string& name, const std::function<Value(Value, Value)>& body) {
  MlirRegion region = Region({pointer_, Integer(64)}, [&](const Values& arguments) {
    entry_ = block_;
    last_at_entry_ = {};
    literals_.clear();
    const Value failed = body(arguments[0], arguments[1]);
    Effect("llvm.return", {}, {Pure("arith.extui", Integer(32), {failed})});
  });
  const std::string attributes =
      absl::StrCat("sym_name = \"", name, "\", function_type = !llvm.func<i32 (ptr, i64)>");
  mlirBlockAppendOwnedOperation(block_, Create("llvm.func", {}, {}, attributes, {region}));
}

MlirType Builder::Integer(int bits) const { return mlirIntegerTypeGet(context_, bits); }

MlirType Builder::Float(int bits) const {
  if (bits == 16) return mlirF16TypeGet(context_);
  return bits == 32 ? mlirF32TypeGet(context_) : mlirF64TypeGet(context_);
}

MlirType Builder::Vector(int64_t lanes, MlirType element) {
  return mlirVectorTypeGet(1, &lanes, element);
}

int64_t Builder::LanesOf(Value vector) {
  return mlirShapedTypeGetDimSize(mlirValueGetType(vector), 0);
}

MlirType Builder::ElementOf(Value vector) {
  return mlirShapedTypeGetElementType(mlirValueGetType(vector));
}

Value Builder::Pure(std::string_view name, MlirType type, const Values& operands,
                    const std::string& attributes) {
  std::string key = std::string(name) + ' ' + attributes + '\n';
  AppendAddress(key, type.ptr);
  for (const Value operand : operands) AppendAddress(key, operand.ptr);
  const auto [entry, added] = numbered_.try_emplace(key);
  if (added) {
    entry->second = Effect(name, type, operands, attributes);
    history_.push_back(std::move(key));
  }
  return entry->second;
}

Value Builder::Pure(std::string_view name, const Values& operands, const std::string& attributes) {
  return Pure(name, mlirValueGetType(operands.back()), operands, attributes);
}

Value Builder::Effect(std::string_view name, MlirType type, const Values& operands,
                      const std::string& attributes) {
  const bool has_result = !mlirTypeIsNull(type);
  const MlirOperation op = Create(name, std::vector(has_result, type), operands, attributes);
  mlirBlockAppendOwnedOperation(block_, op);
  return has_result ? mlirOperationGetResult(op, 0) : Value{};
}

Value Builder::Constant(MlirType type, uint64_t bits) {
  const bool is_vector = mlirTypeIsAVector(type);
  const MlirType element = is_vector ? mlirShapedTypeGetElementType(type) : type;
  const bool is_integer = mlirTypeIsAInteger(element);
  const int spare =
      64 - (is_integer ? mlirIntegerTypeGetWidth(element) : mlirFloatTypeGetWidth(element));
  const std::string text = is_integer ? absl::StrCat(static_cast<int64_t>(bits << spare) >> spare)
                                      : absl::StrCat("0x", absl::Hex(bits << spare >> spare));
  const Value value = Literal(type, is_vector ? absl::StrCat("dense<", text, ">") : text);
  constant_bits_[value.ptr] = bits;
  return value;
}

Value Builder::Constants(MlirType element, std::span<const int64_t> lanes) {
  return Literal(Vector(std::ssize(lanes), element),
                 absl::StrCat("dense<[", absl::StrJoin(lanes, ","), "]>"));
}

Value Builder::FirstLanes(int64_t lanes, int64_t count) {
  std::vector<int64_t> flags(lanes);
  std::fill_n(flags.begin(), count, 1);
  return Constants(Integer(1), flags);
}

Value Builder::Bitcast(Value vector, MlirType element) {
  if (mlirTypeEqual(ElementOf(vector), element)) return vector;
  const auto constant = constant_bits_.find(vector.ptr);
  if (constant != constant_bits_.end()) return Constant(Like(vector, element), constant->second);
  return Pure("arith.bitcast", Like(vector, element), {vector});
}

Value Builder::Shuffle(Value a, Value b, std::span<const int64_t> lanes) {
  return Pure("vector.shuffle", Vector(std::ssize(lanes), ElementOf(a)), {a, b},
              absl::StrCat("mask = array<i64: ", absl::StrJoin(lanes, ","), ">"));
}

Value Builder::Offset(Value pointer, Value index, int bytes) {
  // The lowest int32 marks an index that is an operand.
  return Pure(
      "llvm.getelementptr", pointer_, {pointer, index},
      absl::StrCat("rawConstantIndices = array<i32: -2147483648>, elem_type = i", 8 * bytes));
}

Value Builder::Load(MlirType type, Value pointer) {
  return Effect("llvm.load", type, {pointer}, kUnaligned);
}

void Builder::Store(Value value, Value pointer) {
  Effect("llvm.store", {}, {value, pointer}, kUnaligned);
}

void Builder::CopyBytes(Value to, Value from, int64_t bytes) {
  Effect("llvm.intr.memcpy", {}, {to, from, Int64(bytes)}, "isVolatile = false");
}

Value Builder::StackBuffer(int64_t bytes) {
  return AtEntry("llvm.alloca", pointer_, {Int64(bytes)}, "elem_type = i8, alignment = 64");
}

void Builder::Call(uintptr_t function, const Values& arguments) {
  Values operands = {Pure("llvm.inttoptr", pointer_, {Constant(Integer(64), function)})};
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  Effect("llvm.call", {}, operands,
         absl::StrCat("op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: ",
                      operands.size(), ", 0>"));
}

Values Builder::For(Value begin, Value end, int64_t step, const Values& initial,
                    const std::function<Values(Value, const Values&)>& body) {
  Values operands = {begin, end, Int64(step)};
  operands.insert(operands.end(), initial.begin(), initial.end());
  MlirRegion region =
      Region(TypesOf({operands.begin() + 2, operands.end()}), [&](const Values& arguments) {
        Effect("scf.yield", {}, body(arguments[0], {arguments.begin() + 1, arguments.end()}));
      });
  return Append("scf.for", TypesOf(initial), operands, {region});
}

Values Builder::While(const Values& initial, const std::function<Value(const Values&)>& condition,
                      const std::function<Values(const Values&)>& body) {
  const std::vector<MlirType> types = TypesOf(initial);
  const MlirRegion before = Region(types, [&](Values state) {
    state.insert(state.begin(), condition(state));
    Effect("scf.condition", {}, state);
  });
  const MlirRegion after =
      Region(types, [&](const Values& state) { Effect("scf.yield", {}, body(state)); });
  return Append("scf.while", types, initial, {before, after});
}

Values Builder::If(Value condition, const std::function<Values()>& then,
                   const std::function<Values()>& otherwise) {
  Values results;
  std::vector<MlirRegion> regions;
  for (const auto* branch : {&then, &otherwise}) {
    regions.push_back(Region({}, [&](const Values&) {
      results = (*branch)();
      Effect("scf.yield", {}, results);
    }));
  }
  return Append("scf.if", TypesOf(results), {condition}, regions);
}

Values Builder::Append(std::string_view name, const std::vector<MlirType>& types,
                       const Values& operands, const std::vector<MlirRegion>& regions) {
  const MlirOperation op = Create(name, types, operands, "", regions);
  mlirBlockAppendOwnedOperation(block_, op);
  return ResultsOf(op);
}

MlirOperation Builder::Create(std::string_view name, const std::vector<MlirType>& types,
                              const Values& operands, const std::string& attributes,
                              const std::vector<MlirRegion>& regions) {
  return CreateOperation(name, location_, types, operands, Parse(attributes), regions);
}

const std::vector<MlirNamedAttribute>& Builder::Parse(const std::string& attributes) {
  const auto [entry, added] = parsed_.try_emplace(attributes);
  if (added) {
    const MlirAttribute all = mlirAttributeParseGet(context_, Ref('{' + attributes + '}'));
    for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(all); ++i) {
      entry->second.push_back(mlirDictionaryAttrGetElement(all, i));
    }
  }
  return entry->second;
}

MlirRegion Builder::Region(const std::vector<MlirType>& arguments,
                           const std::function<void(const Values&)>& fill) {
  const MlirBlock outer = block_;
  const size_t known = history_.size();
  const MlirRegion region = mlirRegionCreate();
  block_ = mlirBlockCreate(0, nullptr, nullptr);
  mlirRegionAppendOwnedBlock(region, block_);
  Values values;
  for (const MlirType type : arguments) {
    values.push_back(mlirBlockAddArgument(block_, type, location_));
  }
  fill(values);
  for (; history_.size() > known; history_.pop_back()) numbered_.erase(history_.back());
  block_ = outer;
  return region;
}

Value Builder::AtEntry(std::string_view name, MlirType type, const Values& operands,
                       const std::string& attributes) {
  const MlirOperation op = Create(name, {type}, operands, attributes);
  mlirBlockInsertOwnedOperationAfter(entry_, last_at_entry_, op);
  last_at_entry_ = op;
  return mlirOperationGetResult(op, 0);
}

Value Builder::Literal(MlirType type, const std::string& text) {
  const auto [entry, added] =
      literals_.try_emplace(absl::StrCat("value = ", text, " : ", Spelling(type)));
  if (added) entry->second = AtEntry("arith.constant", type, {}, entry->first);
  return entry->second;
}

}  // namespace tapeline::compiler
