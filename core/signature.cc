#include "core/signature.h"

#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace tapeline {
namespace {

using Text = absl::string_view;

// Splits at the commas that are not inside brackets.
std::vector<Text> SplitList(Text text) {
  std::vector<Text> items;
  int depth = 0;
  size_t start = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size()) depth += (text[i] == '[') - (text[i] == ']');
    if (i == text.size() || (text[i] == ',' && depth == 0)) {
      const Text item = absl::StripAsciiWhitespace(text.substr(start, i - start));
      if (!item.empty()) items.push_back(item);
      start = i + 1;
    }
  }
  return items;
}

std::pair<Text, Text> SplitAt(Text text, Text separator) {
  const std::pair<Text, Text> parts = absl::StrSplit(text, absl::MaxSplits(separator, 1));
  return {absl::StripAsciiWhitespace(parts.first), absl::StripAsciiWhitespace(parts.second)};
}

Text Unwrapped(Text text, Text open, Text close) {
  return absl::StripSuffix(absl::StripPrefix(text, open), close);
}

std::optional<Attr> ParseValue(AttrKind kind, bool is_list, Text text) {
  if (is_list || kind == AttrKind::kShape) {
    std::vector<Attr> items;
    for (const Text item : SplitList(Unwrapped(text, "[", "]"))) {
      std::optional<Attr> value = ParseValue(is_list ? kind : AttrKind::kInt, false, item);
      if (!value) return std::nullopt;
      items.push_back(*std::move(value));
    }
    if (is_list) return Attr::List(kind, std::move(items));
    return Attr(Shape(Attr::List(AttrKind::kInt, std::move(items)).as_ints()));
  }
  int64_t integer = 0;
  double real = 0;
  bool flag = false;
  if (kind == AttrKind::kString) return Attr(Unwrapped(text, "\"", "\""));
  if (kind == AttrKind::kInt && absl::SimpleAtoi(text, &integer)) return Attr(integer);
  if (kind == AttrKind::kFloat && absl::SimpleAtod(text, &real)) return Attr(real);
  if (kind == AttrKind::kBool && absl::SimpleAtob(text, &flag)) return Attr(flag);
  for (int i = 1; kind == AttrKind::kDType && IsDType(i); ++i) {
    const auto dtype = static_cast<DType>(i);
    if (Unwrapped(text, "\"", "\"") == Name(dtype)) return Attr(dtype);
  }
  return std::nullopt;
}

absl::Status ParseParameter(Text text, OpDef& def) {
  auto [name, declaration] = SplitAt(text, ":");
  auto [type, default_text] = SplitAt(declaration, "=");
  Text& marked = type.empty() ? name : type;
  const bool is_optional = absl::ConsumeSuffix(&marked, "?");
  const bool is_list = absl::ConsumeSuffix(&marked, "[]");
  if (type.empty() || type == "var") {
    def.inputs.push_back({std::string(name), is_optional, is_list, type == "var"});
    return absl::OkStatus();
  }
  AttrSpec& spec = def.attrs.emplace_back();
  spec.name = std::string(name);
  spec.is_list = is_list;
  spec.is_optional = is_optional;
  for (int i = 1; i <= static_cast<int>(AttrKind::kOpaque); ++i) {
    if (type == Name(static_cast<AttrKind>(i))) spec.kind = static_cast<AttrKind>(i);
  }
  if (spec.kind == AttrKind::kNone) return InvalidArgument("unknown kind in '", text, "'");
  if (default_text.empty()) return absl::OkStatus();
  std::optional<Attr> value = ParseValue(spec.kind, is_list, default_text);
  if (!value) return InvalidArgument("bad default in '", text, "'");
  spec.default_text = std::string(default_text);
  spec.default_value = *std::move(value);
  return absl::OkStatus();
}

}  // namespace

Text SignatureType(Text signature) { return SplitAt(signature, "(").first; }

absl::Status ParseSignature(OpDef& def) {
  const auto [parameters, rest] = SplitAt(SplitAt(def.signature, "(").second, ")");
  for (const Text parameter : SplitList(parameters)) {
    TL_RETURN_IF_ERROR(ParseParameter(parameter, def));
  }
  const Text outputs = rest.empty() ? "out" : SplitAt(rest, "->").second;
  for (Text output : SplitList(Unwrapped(outputs, "(", ")"))) {
    if (absl::ConsumeSuffix(&output, "[]") != (def.count_outputs != nullptr)) {
      return InvalidArgument("a list of outputs and count_outputs go together");
    }
    def.outputs.emplace_back(output);
  }
  if (def.Has(kShapeOperand)) def.attrs.front().default_value = Shape::Unknown();
  if (!def.infer) return InvalidArgument("there is no shape rule");
  return absl::OkStatus();
}

}  // namespace tapeline
