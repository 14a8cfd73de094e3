#include "absl/strings/str_join.h"
#include "core/hash_map.h"
#include "core/registry.h"
#include "files/elements.h"
#include "files/mlir_text/format.h"
#include "files/mlir_text/printing.h"
#include "gradients/traced_rule.h"

namespace tapeline::mlir_text {
namespace {

std::string TypesText(TensorSpan values) {
  return absl::StrJoin(values, ", ",
                       [](std::string* text, const Tensor* value) { *text += TypeText(*value); });
}

// Values are numbered in the order in which they are written, so equal functions give equal text.
class ValueNames {
 public:
  std::string Of(TensorSpan values) {
    return absl::StrJoin(values, ", ", [&](std::string* text, const Tensor* value) {
      absl::StrAppend(text, "%v", numbers_.try_emplace(value, numbers_.size()).first->second);
    });
  }

 private:
  HashMap<const Tensor*, size_t> numbers_;
};

std::string LocationText(const OpInfo& info) {
  const std::string place =
      info.file.empty() ? "" : absl::StrCat(Quoted(info.file), ":", std::max(info.line, 0), ":0");
  if (!info.is_named) return place.empty() ? "" : absl::StrCat(" loc(", place, ")");
  return absl::StrCat(" loc(", Quoted(info.name), place.empty() ? "" : "(" + place + ")", ")");
}

// Globals and functions are written before their first use, so a file is read in one pass.
class Writer {
 public:
  absl::StatusOr<std::string> Module(const Function& main) && {
    text_ = absl::StrCat("module attributes {", kVersionKey, " = ", kVersion, "} {\n");
    TL_RETURN_IF_ERROR(AddFunction(main, absl::StrCat("@", kMain)));
    text_ += "}\n";
    return std::move(text_);
  }

 private:
  absl::StatusOr<std::string> SymbolOf(const Function& function) {
    if (const auto found = symbols_.find(&function); found != symbols_.end()) return found->second;
    const std::string symbol = absl::StrCat("@function_", num_functions_++);
    TL_RETURN_IF_ERROR(AddFunction(function, "private " + symbol));
    return symbols_[&function] = symbol;
  }

  absl::StatusOr<std::string> SymbolOfRule(const Op& op) {
    if (rule_depth_ == kMaxRuleDepth) {
      return Unimplemented("rules can hold each other only ", kMaxRuleDepth,
                           " deep in a file, so one that calls its own function cannot be saved");
    }
    TL_ASSIGN_OR_RETURN(const FunctionRef rule, RuleAsFunction(op));
    rules_.push_back(rule);
    ++rule_depth_;
    absl::StatusOr<std::string> symbol = SymbolOf(*rule);
    --rule_depth_;
    return symbol;
  }

  absl::StatusOr<std::string> SymbolOf(Tensor& capture) {
    if (const auto found = symbols_.find(&capture); found != symbols_.end()) return found->second;
    const std::string name = absl::StrCat("global_", num_globals_++);
    TL_ASSIGN_OR_RETURN(const TensorRef value, Snapshot(capture));
    TL_ASSIGN_OR_RETURN(const std::string elements, DenseText(*value));
    absl::StrAppend(&text_, "  \"", kGlobalOp, "\"() {sym_name = \"", name, "\", ",
                    capture.is_variable() ? "mutable, " : "", "value = ", elements,
                    "} : () -> ()\n");
    return symbols_[&capture] = "@" + name;
  }

  absl::StatusOr<std::string> AttrsText(const Node& node) {
    std::vector<std::string> entries;
    const auto add = [&](const std::string& name, const Attr& attr) -> absl::Status {
      TL_ASSIGN_OR_RETURN(const std::string text,
                          AttrText(attr, [&](const Function& held) { return SymbolOf(held); }));
      entries.push_back(absl::StrCat(Key(name), " = ", text));
      return absl::OkStatus();
    };
    for (size_t i = 0; i < node.attrs.size(); ++i) {
      const AttrSpec& spec = node.def->attrs[i];
      if (node.attrs[i].is_none() && spec.default_value.is_none()) continue;
      if (node.def == kOp<"CustomGradient"> && i == 0) {
        TL_ASSIGN_OR_RETURN(const std::string rule, SymbolOfRule(node.op()));
        entries.push_back(absl::StrCat(Key(spec.name), " = ", rule));
        continue;
      }
      TL_RETURN_IF_ERROR(add(spec.name, node.attrs[i]));
    }
    for (const auto& [name, attr] : node.info.annotations) TL_RETURN_IF_ERROR(add(name, attr));
    if (node.no_grad) entries.emplace_back(kNoGradKey);
    return entries.empty() ? "" : absl::StrCat(" {", absl::StrJoin(entries, ", "), "}");
  }

  absl::StatusOr<std::string> OpText(const Node& node, ValueNames& names) {
    const absl::StatusOr<std::string> attrs = AttrsText(node);
    if (!attrs.ok()) return Blame(node.op(), attrs.status());
    const std::string results = TypesText(node.outputs);
    return absl::StrCat("    ", names.Of(node.outputs), node.outputs.empty() ? "" : " = ",
                        Quoted("tl." + node.def->type), "(", names.Of(node.inputs), ")", *attrs,
                        " : (", TypesText(node.inputs), ") -> ",
                        node.outputs.size() == 1 ? results : "(" + results + ")",
                        LocationText(node.info), "\n");
  }

  absl::Status AddFunction(const Function& function, const std::string& heading) {
    ValueNames names;
    std::vector<std::string> parameters;
    std::string body;
    for (size_t i = 0; i < function.inputs().size(); ++i) {
      Tensor* input = function.inputs()[i];
      if (i < function.num_parameters()) {
        parameters.push_back(absl::StrCat(names.Of({input}), ": ", TypeText(*input), " {", kNameKey,
                                          " = ", Quoted(function.input_name(i)), "}"));
        continue;
      }
      TL_ASSIGN_OR_RETURN(const std::string global,
                          SymbolOf(*function.captures()[i - function.num_parameters()]));
      absl::StrAppend(&body, "    ", names.Of({input}), " = \"", kCaptureOp,
                      "\"() {global = ", global, "} : () -> ", TypeText(*input), "\n");
    }
    for (const Node& node : function.nodes()) {
      TL_ASSIGN_OR_RETURN(const std::string line, OpText(node, names));
      body += line;
    }
    const TensorSpan outputs = function.outputs();
    absl::StrAppend(&text_, "  func.func ", heading, "(", absl::StrJoin(parameters, ", "), ") -> (",
                    TypesText(outputs), ") attributes {", kNameKey, " = ", Quoted(function.name()),
                    "} {\n", body, "    return");
    if (!outputs.empty())
      absl::StrAppend(&text_, " ", names.Of(outputs), " : ", TypesText(outputs));
    text_ += "\n  }\n";
    return absl::OkStatus();
  }

  std::string text_;
  HashMap<const Object*, std::string> symbols_;
  std::vector<FunctionRef> rules_;  // kept, since symbols go by address
  int rule_depth_ = 0;
  int num_functions_ = 0;
  int num_globals_ = 0;
};

}  // namespace

absl::StatusOr<std::string> Write(const Function& function) { return Writer().Module(function); }

}  // namespace tapeline::mlir_text
