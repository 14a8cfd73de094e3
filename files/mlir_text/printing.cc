#include "files/mlir_text/printing.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "files/elements.h"
#include "files/mlir_text/format.h"

namespace tapeline::mlir_text {
namespace {

// Larger tensors are written as hexadecimal bytes.
constexpr int64_t kMostElementsSpelt = 64;

template <typename T>
std::string Bits(T value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(value));
  return absl::StrCat("0x", absl::Hex(bits));
}

// The shortest decimal that gives the value back, with the point that MLIR needs; else its bits.
template <typename T>
std::string FloatText(T value) {
  char digits[32];
  char* const end = std::to_chars(digits, std::end(digits), value).ptr;
  // Readers round it to a double first.
  double read = 0;
  std::from_chars(digits, end, read);
  if (!std::isfinite(value) || static_cast<T>(read) != value) return Bits(value);
  std::string text(digits, end);
  if (text.find('.') == text.npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

std::string ElementText(DType dtype, const char* element) {
  return VisitDType(dtype, [&]<typename T>() -> std::string {
    T value;
    std::memcpy(&value, element, sizeof(T));
    if constexpr (std::is_same_v<T, bool>) {
      return value ? "true" : "false";
    } else if constexpr (std::is_integral_v<T>) {
      return std::to_string(value);
    } else if constexpr (kIsHalf<T>) {
      const auto wide = static_cast<float>(value);
      return std::isfinite(wide) ? FloatText(wide) : Bits(value);
    } else {
      return FloatText(value);
    }
  });
}

void AppendNested(DType dtype, DimSpan dims, const char*& element, std::string& text) {
  if (dims.empty()) {
    text += ElementText(dtype, std::exchange(element, element + SizeOf(dtype)));
    return;
  }
  for (int64_t i = 0; i < dims.front(); ++i) {
    text += i == 0 ? "[" : ", ";
    AppendNested(dtype, dims.subspan(1), element, text);
  }
  text += ']';
}

void AppendDim(std::string* text, int64_t dim) {
  *text += dim == kUnknownDim ? "?" : std::to_string(dim);
}

std::string ShapeText(const Shape& shape) {
  if (!shape.has_rank) return "#tl.shape<*>";
  return absl::StrCat("#tl.shape<[", absl::StrJoin(shape.dims, ", ", AppendDim), "]>");
}

absl::StatusOr<std::string> ItemText(const Attr& item, FunctionNamer namer) {
  switch (item.kind()) {
    case AttrKind::kNone:
      return "unit";
    case AttrKind::kString:
      return Quoted(item.as_string());
    case AttrKind::kInt:
      return std::to_string(item.as_int());
    case AttrKind::kFloat:
      return FloatText(item.as_float()) + " : f64";
    case AttrKind::kBool:
      return item.as_bool() ? "true" : "false";
    case AttrKind::kDType:
      return std::string(kElementTypes[Index(item.as_dtype())]);
    case AttrKind::kShape:
      return ShapeText(item.as_shape());
    case AttrKind::kTensor:
      return DenseText(item.as_tensor());
    case AttrKind::kFunction:
      return namer(item.as_function());
    case AttrKind::kOpaque:
      break;
  }
  return Unimplemented("it holds host code, which cannot be saved");
}

}  // namespace

std::string Quoted(absl::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (absl::ascii_isprint(c) && c != '"' && c != '\\') {
      quoted += c;
    } else {
      absl::StrAppend(&quoted, "\\", absl::Hex(static_cast<uint8_t>(c), absl::kZeroPad2));
    }
  }
  return quoted + '"';
}

std::string Key(absl::string_view name) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  return std::ranges::all_of(name, is_plain) ? std::string(name) : Quoted(name);
}

std::string TypeText(const Tensor& tensor) {
  std::string text = tensor.has_rank() ? "tensor<" : "tensor<*x";
  for (const int64_t dim : tensor.dims()) {
    AppendDim(&text, dim);
    text += 'x';
  }
  absl::StrAppend(&text, kElementTypes[Index(tensor.dtype())], ">");
  return tensor.is_variable() ? absl::StrCat("!tl.variable<", text, ">") : text;
}

absl::StatusOr<std::string> DenseText(const Tensor& dense) {
  TL_ASSIGN_OR_RETURN(const std::string bytes, BytesOf(dense));
  std::string text = "dense<";
  // Releases of MLIR disagree on how bools are packed into bytes.
  if (dense.size() > kMostElementsSpelt && dense.dtype() != DType::kBool) {
    absl::StrAppend(&text, "\"0x", absl::BytesToHexString(bytes), "\"");
  } else if (const char* element = bytes.data(); dense.size() > 0) {
    AppendNested(dense.dtype(), dense.dims(), element, text);
  }
  absl::StrAppend(&text, "> : ", TypeText(dense));
  return text;
}

absl::StatusOr<std::string> AttrText(const Attr& attr, FunctionNamer namer) {
  if (!attr.is_list()) return ItemText(attr, namer);
  if (attr.kind() == AttrKind::kInt) return ToString(attr.as_ints());
  if (attr.count() == 0) {
    return absl::StrCat("#tl.empty<", kKinds[static_cast<int>(attr.kind())], ">");
  }
  std::vector<std::string> items;
  for (const Attr& item : attr.items()) {
    TL_ASSIGN_OR_RETURN(items.emplace_back(), ItemText(item, namer));
  }
  return absl::StrCat("[", absl::StrJoin(items, ", "), "]");
}

}  // namespace tapeline::mlir_text
