// Each op is sent to a tracer as it is read, so it is checked as any traced op is, and none is run.
#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/registry.h"
#include "eager/eager_context.h"
#include "files/mlir_text/format.h"
#include "files/mlir_text/parsing.h"
#include "gradients/traced_rule.h"
#include "ops/dispatch.h"
#include "ops/tracer.h"

namespace tapeline::mlir_text {
namespace {

// Removes an entry, and gives its value if there is one.
std::optional<Attr> Extract(Dictionary& entries, absl::string_view key) {
  const auto found = std::ranges::find(entries, key, &Dictionary::value_type::first);
  if (found == entries.end()) return std::nullopt;
  Attr value = std::move(found->second);
  entries.erase(found);
  return value;
}

bool Fits(const Tensor& value, const ValueType& declared) {
  return value.is_variable() == declared.is_variable && value.dtype() == declared.type.dtype &&
         Compatible(value.shape(), declared.type.shape);
}

// An op as it is written.
struct Statement {
  std::vector<std::pair<std::string, int64_t>> results;  // each name, and how many it stands for
  std::string name;
  TensorRefs operands;
  Dictionary attrs;
  std::vector<ValueType> result_types;
  OpInfo info;
};

class Reader : Parser {
 public:
  Reader(absl::string_view text, const Backend* backend, int64_t max_expansion)
      : Parser(text, max_expansion), backend_(backend) {}

  absl::StatusOr<FunctionRef> Module() {
    Expect("module");
    Dictionary attrs = Take("attributes") ? OptionalDictionary() : Dictionary();
    CheckVersion(Extract(attrs, kVersionKey).value_or(Attr()));
    RefuseRest(attrs);
    Expect("{");
    while (ok() && !Take("}")) Take("func.func") ? ReadFunction() : ReadGlobal();
    Location();
    if (!AtEnd()) Expected("the end of the text");
    if (!main_) Fail("there is no function @main");
    TL_RETURN_IF_ERROR(status());
    return main_;
  }

 private:
  void CheckVersion(const Attr& version) {
    if (version.kind() != AttrKind::kInt || version.is_list() || version.as_int() < 1) {
      Fail(absl::StrCat("the module has no ", kVersionKey, ", so it is not a saved function"));
    } else if (version.as_int() > kVersion) {
      Check(Unimplemented("the file has format version ", version.as_int(),
                          ", and this release reads versions up to ", kVersion));
    }
  }

  void RefuseRest(const Dictionary& attrs) {
    if (!attrs.empty()) Fail(absl::StrCat("there is no attribute '", attrs.front().first, "'"));
  }

  Attr Require(Dictionary& attrs, absl::string_view key, AttrKind kind) {
    Attr value = Extract(attrs, key).value_or(Attr());
    if (value.kind() == kind && !value.is_list()) return value;
    Fail(absl::StrCat("'", key, "' must be given, as a ", Name(kind)));
    return {};
  }

  // The name in a dictionary that may hold nothing else.
  std::string NameIn(Dictionary attrs, std::string otherwise) {
    if (attrs.empty()) return otherwise;
    const Attr name = Require(attrs, kNameKey, AttrKind::kString);
    RefuseRest(attrs);
    return ok() ? name.as_string() : otherwise;
  }

  OpInfo Location() {
    OpInfo info;
    if (!Take("loc(")) return info;
    if (!Take("unknown")) {
      std::string text = String();
      const bool is_nested = Take("(");
      if (is_nested || Peek() != ':') {
        info.name = std::exchange(text, is_nested ? String() : "");
        info.is_named = !info.name.empty();
      }
      if (Take(":")) {
        info.file = std::move(text);
        info.line = static_cast<int>(std::clamp<int64_t>(Decimal(), 0, INT32_MAX));
        if (Take(":")) Decimal();
      }
      if (is_nested) Expect(")");
    }
    Expect(")");
    return info;
  }

  TensorRef Operand() {
    Expect("%");
    const std::string name(Word());
    const uint64_t index = Take("#") ? Decimal() : 0;
    const auto found = values_.find(name);
    if (found != values_.end() && index < found->second.size()) return found->second[index];
    Fail(absl::StrCat("%", name, " is used before it is defined, or in a cycle"));
    return nullptr;
  }

  void Bind(const std::string& name, const TensorRefs& values) {
    if (!values_.try_emplace(name, values).second) {
      Fail(absl::StrCat("%", name, " is defined twice"));
    }
  }

  void CheckTypes(const TensorRefs& values, const std::vector<ValueType>& types) {
    const auto fits = [](const TensorRef& value, const ValueType& type) {
      return Fits(*value, type);
    };
    if (ok() && !std::ranges::equal(values, types, fits)) {
      Fail("the types that are written are not those of the values");
    }
  }

  Statement ReadStatement() {
    Statement statement;
    while (Take("%")) {
      std::string name(Word());
      statement.results.emplace_back(std::move(name), Take(":") ? Decimal() : 1);
      if (Take(",")) continue;
      Expect("=");
      break;
    }
    if (Peek() != '"') Expected("an op");
    statement.name = String();
    Expect("(");
    List(")", [&] { statement.operands.push_back(Operand()); });
    statement.attrs = OptionalDictionary();
    Expect(":");
    CheckTypes(statement.operands, Types());
    Expect("->");
    statement.result_types = Types();
    statement.info = Location();
    return statement;
  }

  void ReadGlobal() {
    Statement global = ReadStatement();
    if (global.name != kGlobalOp) Fail("only functions and globals can stand in the module");
    const Attr symbol = Require(global.attrs, "sym_name", AttrKind::kString);
    const Attr value = Require(global.attrs, "value", AttrKind::kTensor);
    const bool is_mutable = Extract(global.attrs, "mutable").has_value();
    RefuseRest(global.attrs);
    if (ok() && !value.as_tensor().is_dense()) Fail("a global's value must be a constant");
    if (!ok()) return;
    TensorRef handle = Share(&value.as_tensor());
    if (is_mutable) {
      Check(EagerContext::Default().Execute(
          {kOp<"NewVariable">, {&value.as_tensor()}, {Attr(false)}}, &handle));
    }
    if (ok()) Define(symbol.as_string(), handle);
  }

  // Makes a rule of a custom gradient's function. A tracer cannot see how deep that goes.
  absl::Status AdoptFunctions(const OpDef& def, std::vector<Attr>& attrs) {
    for (Attr& attr : attrs) {
      if (attr.kind() != AttrKind::kFunction || attr.is_list()) continue;
      const bool is_rule = &def == kOp<"CustomGradient"> && &attr == attrs.data();
      rule_depth_ = std::max(rule_depth_, rule_depths_[&attr.as_function()] + (is_rule ? 1 : 0));
      if (is_rule) attr = RuleFromFunction(Share(&attr.as_function()));
    }
    if (rule_depth_ <= kMaxRuleDepth) return absl::OkStatus();
    return InvalidArgument("rules can hold each other only ", kMaxRuleDepth, " deep");
  }

  absl::StatusOr<TensorRefs> Send(Tracer& tracer, Statement& statement) {
    if (statement.name == kCaptureOp) {
      const Attr global = Require(statement.attrs, "global", AttrKind::kTensor);
      RefuseRest(statement.attrs);
      TL_RETURN_IF_ERROR(status());
      TL_ASSIGN_OR_RETURN(Tensor* const symbol, tracer.Resolve(global.as_tensor()));
      return TensorRefs{Share(symbol)};
    }
    absl::string_view type = statement.name;
    const OpDef* def = absl::ConsumePrefix(&type, "tl.") ? FindOp(type) : nullptr;
    // A tracer would inline a Call, and a few lines could so stand for billions of ops.
    if (!def || def == kOp<"Call">) {
      return Unimplemented("there is no op '", statement.name, "'; it may be a plugin's");
    }
    std::vector<Attr> attrs;
    attrs.reserve(def->attrs.size());
    for (const AttrSpec& spec : def->attrs) {
      attrs.push_back(Extract(statement.attrs, spec.name).value_or(spec.default_value));
    }
    TL_RETURN_IF_ERROR(AdoptFunctions(*def, attrs));
    const bool no_grad = Extract(statement.attrs, kNoGradKey).has_value();
    for (auto& entry : statement.attrs) {
      if (!absl::StartsWith(entry.first, "_")) {
        return InvalidArgument(def->type, " has no attribute '", entry.first, "'");
      }
      statement.info.annotations.push_back(std::move(entry));
    }
    const TensorPointers inputs = Borrow(statement.operands);
    const Op op{def, inputs, attrs, &statement.info, no_grad};
    TL_RETURN_IF_ERROR(CheckSignature(op));
    if (NumOutputs(op) != statement.result_types.size()) {
      return InvalidArgument(def->type, " has ", NumOutputs(op), " results here, not ",
                             statement.result_types.size());
    }
    TensorRefs results(NumOutputs(op));
    TL_RETURN_IF_ERROR(Dispatch(tracer, op, results.data()));
    return results;
  }

  void ReadOp(Tracer& tracer) {
    Statement statement = ReadStatement();
    if (!ok()) return;
    const absl::StatusOr<TensorRefs> results = Send(tracer, statement);
    if (!Check(results.status())) return;
    CheckTypes(*results, statement.result_types);
    auto next = results->begin();
    for (const auto& [name, count] : statement.results) {
      if (count < 1 || count > results->end() - next) return Fail("there are not so many results");
      Bind(name, {next, next + count});
      next += count;
    }
  }

  TensorRefs ReadReturn() {
    TensorRefs outputs;
    if (Peek() == '%') List(":", [&] { outputs.push_back(Operand()); });
    std::vector<ValueType> types;
    while (ok() && types.size() < outputs.size()) {
      if (!types.empty()) Expect(",");
      types.push_back(Type());
    }
    CheckTypes(outputs, types);
    Location();
    return outputs;
  }

  void ReadFunction() {
    struct Parameter {
      std::string value;
      ValueType type;
      std::string name;
    };
    Take("private");
    Expect("@");
    const std::string symbol(Word());
    std::vector<Parameter> parameters;
    Expect("(");
    List(")", [&] {
      Expect("%");
      std::string value(Word());
      Expect(":");
      parameters.push_back({std::move(value), Type(), NameIn(OptionalDictionary(), "")});
      Location();
    });
    const std::vector<ValueType> result_types = Take("->") ? Types() : std::vector<ValueType>();
    const std::string name =
        NameIn(Take("attributes") ? OptionalDictionary() : Dictionary(), symbol);
    Expect("{");

    const absl::StatusOr<Ref<Tracer>> tracer =
        Tracer::Open(nullptr, symbol == kMain ? backend_ : nullptr, name);
    if (!Check(tracer.status())) return;
    values_.clear();
    rule_depth_ = 0;
    for (const Parameter& parameter : parameters) {
      const absl::StatusOr<TensorRef> input =
          (*tracer)->AddParameter(parameter.name, parameter.type.type, parameter.type.is_variable);
      if (Check(input.status())) Bind(parameter.value, {*input});
    }
    while (ok() && !Take("return") && !Take("func.return")) ReadOp(**tracer);
    const TensorRefs outputs = ReadReturn();
    CheckTypes(outputs, result_types);
    Expect("}");
    Location();
    if (!ok()) return;
    const absl::StatusOr<FunctionRef> function = (*tracer)->Finalize(Borrow(outputs));
    if (!Check(function.status())) return;
    Define(symbol, *function);
    rule_depths_[function->get()] = rule_depth_;
    if (symbol == kMain) main_ = *function;
  }

  const Backend* backend_;
  HashMap<std::string, TensorRefs> values_;  // of the function that is being read
  int rule_depth_ = 0;                       // likewise
  HashMap<const Function*, int> rule_depths_;
  FunctionRef main_;
};

}  // namespace

absl::StatusOr<FunctionRef> Read(absl::string_view text, const Backend* backend,
                                 int64_t max_expansion) {
  absl::StatusOr<FunctionRef> function = Reader(text, backend, max_expansion).Module();
  // A cut in the middle of a word looks like another fault.
  if (function.ok() || absl::StrContains(text, "\n}")) return function;
  return Error(function.status().code(), function.status().message(),
               "; the module has no last line, as if the file were cut off");
}

}  // namespace tapeline::mlir_text
