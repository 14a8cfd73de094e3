#include "backends/graphdef/import/node.h"

#include <algorithm>
#include <unordered_map>

#include "absl/strings/str_split.h"
#include "backends/graphdef/import/body.h"
#include "backends/graphdef/import/messages.h"

namespace tapeline::graphdef::importer {
namespace {

// The most elements of a constant that stands for an attribute.
constexpr int64_t kMaxListed = 1 << 16;

std::unordered_map<std::string, Rule>& Rules() {
  static auto& rules = *new std::unordered_map<std::string, Rule>;
  return rules;
}

// Those that only restate the number of the operands, or their types.
bool RestatesOperands(const AttrEntry& attr) {
  const std::string& name = attr.key();
  return name == "N" || name.starts_with('T') || name == "Index" || name == "SrcT";
}

}  // namespace

DefineRules::DefineRules(std::initializer_list<Rule> rules) {
  for (const Rule& rule : rules) {
    for (const absl::string_view type : absl::StrSplit(rule.types, ' '))
      Rules().emplace(type, rule);
  }
}

const Rule* FindRule(const std::string& type) {
  const auto found = Rules().find(type);
  return found == Rules().end() ? nullptr : &found->second;
}

Node::Node(const NodeDef& def, Values inputs, const Builder& into, Library& library, int depth)
    : Builder(into.trace(), into.allowance(), def.name()),
      def_(def),
      inputs_(std::move(inputs)),
      library_(library),
      depth_(depth) {}

const std::string& Node::type() const { return def_.op(); }

const Value& Node::operand(size_t index) const {
  if (index >= inputs_.size()) Reject("it has only ", inputs_.size(), " inputs");
  return inputs_[index];
}

const Value& Node::input(size_t index) const {
  if (operand(index).is_list) Refuse("input ", index, " must be a tensor, not a tensor list");
  return inputs_[index];
}

const Values& Node::inputs() const {
  for (size_t i = 0; i < inputs_.size(); ++i) input(i);
  return inputs_;
}

Dims Node::ConstantInts(size_t index) const {
  const Value& value = input(index);
  if (!value.is_concrete()) Refuse("input ", index, " must be a constant");
  if (!IsInteger(value.dtype()) || value.size() > kMaxListed) {
    Reject("input ", index, " must be a short list of integers");
  }
  return value.Ints();
}

int64_t Node::ConstantInt(size_t index) const {
  const Dims values = ConstantInts(index);
  if (values.size() != 1) Reject("input ", index, " must be one integer");
  return values[0];
}

double Node::ConstantFloat(size_t index) const {
  const Value& value = input(index);
  if (!value.is_concrete() || value.size() != 1) Refuse("input ", index, " must be one constant");
  return value.Floats()[0];
}

const AttrValue* Node::Find(const char* name, int kind, bool is_optional) {
  read_.insert(name);
  const AttrValue* value = FindAttr(def_, name);
  if (!value && !is_optional) Reject("the attribute '", name, "' is missing");
  if (value && value->value_case() != kind) Reject("the attribute '", name, "' is of another kind");
  return value;
}

bool Node::Bool(const char* name, bool fallback) {
  const AttrValue* value = Find(name, AttrValue::kB, true);
  return value ? value->b() : fallback;
}

int64_t Node::Int(const char* name, std::optional<int64_t> fallback) {
  const AttrValue* value = Find(name, AttrValue::kI, fallback.has_value());
  return value ? value->i() : *fallback;
}

double Node::Float(const char* name, double fallback) {
  const AttrValue* value = Find(name, AttrValue::kF, true);
  return value ? value->f() : fallback;
}

std::string Node::String(const char* name, const char* fallback) {
  const AttrValue* value = Find(name, AttrValue::kS, fallback != nullptr);
  return value ? value->s() : fallback;
}

Dims Node::Ints(const char* name, std::optional<Dims> fallback) {
  const AttrValue* value = Find(name, AttrValue::kList, fallback.has_value());
  return value ? Dims(value->list().i().begin(), value->list().i().end()) : *std::move(fallback);
}

tl_dtype Node::Type(const char* name, tl_dtype fallback) {
  const AttrValue* value = Find(name, AttrValue::kType, fallback != 0);
  return value ? SupportedDType(value->type()) : fallback;
}

Value Node::Constant(const char* name) {
  return library_.Constant(Find(name, AttrValue::kTensor, false)->tensor(), allowance());
}

const Body& Node::Function(const char* name) {
  return library_.Function(Find(name, AttrValue::kFunc, false)->func().name());
}

void Node::Honour(bool is_honoured, const char* name, const std::string& value) const {
  if (!is_honoured) Refuse("the attribute ", name, " = ", value, " is not supported");
}

void Node::Pass(std::initializer_list<const char*> names) {
  read_.insert(names.begin(), names.end());
}

void Node::RefuseUnread() const {
  for (const AttrEntry& attr : def_.attr()) {
    if (attr.key().starts_with('_') || read_.contains(attr.key()) || RestatesOperands(attr))
      continue;
    Refuse("the attribute '", attr.key(), "' is not supported");
  }
}

}  // namespace tapeline::graphdef::importer
