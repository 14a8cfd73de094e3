#include "c_api/op_table.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "core/json.h"
#include "gradients/tape.h"

namespace tapeline {
namespace {

constexpr std::pair<OpTrait, const char*> kTraitNames[] = {
    {kElementwise, "elementwise"},
    {kPredicate, "predicate"},
    {kLinear, "linear"},
    {kBilinear, "bilinear"},
    {kCanFail, "can_fail"},
    {kCanFailOnIntegers, "can_fail_on_integers"},
    {kStateful, "stateful"},
    {kShapeOperand, "shape_operand"},
    {kPassesVariables, "passes_variables"},
    {kFree, "free"},
    {kExternal, "external"}};

const char* Bool(bool value) { return value ? "true" : "false"; }

template <typename Items, typename Format>
std::string List(const Items& items, Format format, absl::string_view separator = ", ") {
  const auto append = [&](std::string* out, const auto& item) { out->append(format(item)); };
  return absl::StrCat("[", absl::StrJoin(items, separator, append), "]");
}

std::string InputJson(const InputSpec& spec) {
  return absl::StrCat(
      "{\"name\": ", JsonString(spec.name), ", \"optional\": ", Bool(spec.is_optional),
      ", \"list\": ", Bool(spec.is_list), ", \"variable\": ", Bool(spec.is_variable), "}");
}

std::string AttrJson(const AttrSpec& spec) {
  std::string json = absl::StrCat(
      "{\"name\": ", JsonString(spec.name), ", \"kind\": ", JsonString(Name(spec.kind)),
      ", \"optional\": ", Bool(spec.is_optional), ", \"list\": ", Bool(spec.is_list));
  if (!spec.default_text.empty()) {
    const Attr& value = spec.default_value;
    absl::StrAppend(&json, ", \"default\": ",
                    spec.is_list                     ? spec.default_text
                    : spec.kind == AttrKind::kDType  ? JsonString(Name(value.as_dtype()))
                    : spec.kind == AttrKind::kString ? JsonString(value.as_string())
                                                     : spec.default_text);
  }
  return json + "}";
}

std::string OpJson(const OpDef* def) {
  std::vector<const char*> traits;
  for (const auto& [trait, name] : kTraitNames) {
    if (def->Has(trait)) traits.push_back(name);
  }
  return absl::StrCat(
      "{\"name\": ", JsonString(def->type), ", \"c_name\": ", JsonString("tl_" + BindingName(*def)),
      ", \"doc\": ", JsonString(def->doc), ",\n  \"traits\": ", List(traits, JsonString),
      ", \"internal\": ", Bool(def->Has(kInternal)), ", \"composite\": ", Bool(def->decompose),
      ", \"gradient\": ", JsonString(GradientKind(*def)),
      ",\n  \"inputs\": ", List(def->inputs, InputJson),
      ",\n  \"attrs\": ", List(def->attrs, AttrJson),
      ",\n  \"outputs\": ", List(def->outputs, JsonString),
      ", \"list_output\": ", Bool(def->count_outputs), "}");
}

}  // namespace

std::string BindingName(const OpDef& def) {
  if (def.alias) return def.alias;
  std::string name;
  for (size_t i = 0; i < def.type.size(); ++i) {
    // "Conv2D" is one word, and "IdentityN" two.
    const bool starts_word =
        i > 0 && absl::ascii_isupper(def.type[i]) &&
        (absl::ascii_islower(def.type[i - 1]) || absl::ascii_islower(def.type[i + 1]));
    if (starts_word) name += '_';
    name += absl::ascii_tolower(def.type[i]);
  }
  return name;
}

const char* GradientKind(const OpDef& def) {
  if (const GradientRule* rule = StandardRule(def))
    return rule->stops_gradients() ? "none" : "rule";
  if (FindTapeHandler(def)) return "rule";
  return def.decompose ? "decomposition" : "missing";
}

std::string OpTableJson(absl::Span<const OpDef* const> defs) {
  return List(defs, OpJson, ",\n ") + "\n";
}

}  // namespace tapeline
