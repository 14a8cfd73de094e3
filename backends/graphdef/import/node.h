// One of TensorFlow's nodes, as the rule that translates it sees it, and the table of those rules.
#pragma once

#include <initializer_list>
#include <optional>
#include <set>
#include <string>

#include "backends/graphdef/import/builder.h"

namespace tapeline::graphdef {
class AttrValue;
class NodeDef;
}  // namespace tapeline::graphdef

namespace tapeline::graphdef::importer {

class Body;
class Library;

// A rule honours an attribute by reading it. Any that it leaves unread is refused afterwards.
class Node : public Builder {
 public:
  // `depth` counts the functions that the node is inside.
  Node(const NodeDef& def, Values inputs, const Builder& into, Library& library, int depth);

  const std::string& type() const;
  Library& library() const { return library_; }
  int depth() const { return depth_; }

  // Tensors and lists alike.
  const Values& operands() const { return inputs_; }
  const Value& operand(size_t index) const;
  // These take only tensors.
  const Value& input(size_t index) const;
  const Values& inputs() const;
  // An input that must be a constant.
  Dims ConstantInts(size_t index) const;
  int64_t ConstantInt(size_t index) const;
  double ConstantFloat(size_t index) const;

  // An attribute without a fallback is required.
  bool Bool(const char* name, bool fallback = false);
  int64_t Int(const char* name, std::optional<int64_t> fallback = std::nullopt);
  double Float(const char* name, double fallback);
  std::string String(const char* name, const char* fallback = nullptr);
  Dims Ints(const char* name, std::optional<Dims> fallback = std::nullopt);
  tl_dtype Type(const char* name, tl_dtype fallback = 0);
  Value Constant(const char* name);
  const Body& Function(const char* name);

  // Refuses the attribute's value, which is given for the message, unless `is_honoured`.
  void Honour(bool is_honoured, const char* name, const std::string& value) const;
  void RequireFalse(const char* name) { Honour(!Bool(name), name, "true"); }
  // For attributes that cannot change the result, such as hints to a scheduler.
  void Pass(std::initializer_list<const char*> names);
  void RefuseUnread() const;

 private:
  // Null if it is missing and `is_optional`. `kind` is a case of the message's oneof.
  const AttrValue* Find(const char* name, int kind, bool is_optional);

  const NodeDef& def_;
  Values inputs_;
  Library& library_;
  int depth_;
  std::set<std::string, std::less<>> read_;
};

// What a rule gives: one value, or any number.
struct Results {
  Results(Value one) : values{std::move(one)} {}
  Results(Values all) : values(std::move(all)) {}
  Values values;
};

struct Rule {
  // The types of op that it translates, separated by spaces.
  const char* types;
  Results (*translate)(Node& n);
  // If the op has several named outputs: their names, as function bodies refer to them.
  const char* outputs = nullptr;
  // Any inputs after so many are not computed.
  size_t num_needed = SIZE_MAX;
};

// A constant of this type at namespace scope adds rules to the table.
struct DefineRules {
  DefineRules(std::initializer_list<Rule> rules);
};

// Null for an op that is not supported.
const Rule* FindRule(const std::string& type);

}  // namespace tapeline::graphdef::importer
