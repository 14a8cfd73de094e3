#include "tools/generate_cpp.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "c_api/op_table.h"

namespace tapeline {
namespace {

using absl::StrAppend;
using absl::StrCat;
using absl::Substitute;

// In the patterns, $0 is the parameter's name.
struct Form {
  const char* type;
  const char* arguments;  // of the typed C call
  const char* setter;     // of tl::Op
};

struct Parameter {
  std::string name;
  Form form;
  std::string default_value;
};

Form FormOf(const InputSpec& spec) {
  if (spec.is_list) return {"List<Tensor>", "detail::Pointers($0), $0.size()", "Input($0)"};
  if (spec.is_variable) return {"const Variable&", "$0.variable()", "Input($0)"};
  return {"const Tensor&", "$0.get()", "Input($0)"};
}

Form FormOf(const AttrSpec& spec) {
  static constexpr char kSet[] = "Set(\"$0\", $0)";
  static constexpr char kItems[] = "$0.data(), $0.size()";
  static constexpr char kPointer[] = "detail::PointerTo($0)";
  const auto scalar = [&](const char* type, const char* optional, const char* setter) {
    return spec.is_optional ? Form{optional, kPointer, setter} : Form{type, "$0", setter};
  };
  switch (spec.kind) {
    case AttrKind::kInt:
      if (spec.is_list) return {"Ints", kItems, "SetInts(\"$0\", $0)"};
      return scalar("int64_t", "std::optional<int64_t>", kSet);
    case AttrKind::kFloat:
      if (spec.is_list) return {"Floats", kItems, "SetFloats(\"$0\", $0)"};
      return scalar("double", "std::optional<double>", kSet);
    case AttrKind::kBool:
      return scalar("bool", "std::optional<bool>", kSet);
    case AttrKind::kDType:
      return scalar("tl_dtype", "std::optional<tl_dtype>", "SetDType(\"$0\", $0)");
    case AttrKind::kShape:
      return {"Ints", "$0.data(), $0.rank()", "SetShape(\"$0\", $0)"};
    case AttrKind::kString:
      return {"const char*", "$0", kSet};
    case AttrKind::kTensor:
      return {"const Tensor&", "$0.get()", kSet};
    default:
      return {"tl_function*", "$0", kSet};
  }
}

std::string DefaultOf(const AttrSpec& spec) {
  if (spec.default_text.empty()) return spec.is_optional ? "{}" : "";
  if (spec.kind == AttrKind::kString) return StrCat("\"", spec.default_value.as_string(), "\"");
  if (spec.kind == AttrKind::kDType) {
    return "TL_" + absl::AsciiStrToUpper(Name(spec.default_value.as_dtype()));
  }
  return absl::StrReplaceAll(spec.default_text, {{"[", "{"}, {"]", "}"}});
}

// An op with a shape operand takes it as an attribute or, in its dynamic form, as an input.
std::vector<Parameter> ParametersOf(const OpDef& def, bool is_dynamic) {
  std::vector<Parameter> parameters;
  for (const InputSpec& spec : def.inputs) {
    const bool is_shape = def.Has(kShapeOperand) && &spec == &def.inputs.back();
    if (is_shape && !is_dynamic) continue;
    parameters.push_back({spec.name, FormOf(spec), spec.is_optional && !is_shape ? "{}" : ""});
  }
  for (size_t i = is_dynamic ? 1 : 0; i < def.attrs.size(); ++i) {
    parameters.push_back({def.attrs[i].name, FormOf(def.attrs[i]), DefaultOf(def.attrs[i])});
  }
  // Only trailing parameters can have defaults.
  for (size_t i = parameters.size(); i-- > 1;) {
    if (parameters[i].default_value.empty()) parameters[i - 1].default_value.clear();
  }
  return parameters;
}

std::string Wrapper(const OpDef& def, bool is_dynamic) {
  std::vector<std::string> declarations;
  std::string arguments;
  std::string setters;
  for (const auto& [name, form, default_value] : ParametersOf(def, is_dynamic)) {
    declarations.push_back(
        StrCat(form.type, " ", name, default_value.empty() ? "" : " = ", default_value));
    StrAppend(&arguments, ", ", Substitute(form.arguments, name));
    StrAppend(&setters, ".", Substitute(form.setter, name));
  }
  const size_t count = def.outputs.size();
  const std::string result = def.count_outputs ? "Tensors"
                             : count == 0      ? "void"
                             : count == 1      ? "Tensor"
                                               : StrCat("std::array<Tensor, ", count, ">");
  const std::string head = StrCat("inline ", result, " ", def.type, is_dynamic ? "Dynamic" : "",
                                  "(", absl::StrJoin(declarations, ", "), ") {\n");
  // Only the general way can ask how long a list of outputs will be.
  if (def.count_outputs)
    return StrCat(head, "  return Op(\"", def.type, "\")", setters, ".Run();\n}\n");
  for (size_t i = 0; i < count; ++i) {
    StrAppend(&arguments, ", result", count > 1 ? StrCat("[", i, "]") : "", ".out()");
  }
  const std::string call = StrCat("  Check(tl_", BindingName(def), is_dynamic ? "_dynamic" : "",
                                  "(Current()", arguments, "));\n");
  if (count == 0) return StrCat(head, call, "}\n");
  return StrCat(head, "  ", result, " result;\n", call, "  return result;\n}\n");
}

}  // namespace

std::string CppOpsHeader(absl::Span<const OpDef* const> defs) {
  std::string text =
      R"(// A function for each op, named as its type is. Generated from the op table.
#pragma once

#include "tapeline/cpp/op.hpp"

namespace tl {
)";
  for (const OpDef* def : defs) {
    if (def->Has(kInternal)) continue;
    StrAppend(&text, "\n// ", def->doc, "\n", Wrapper(*def, false));
    if (def->Has(kShapeOperand)) text += Wrapper(*def, true);
  }
  return text + "\n}  // namespace tl\n";
}

}  // namespace tapeline
