#include "files/mlir_text/parsing.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/hash_map.h"
#include "files/elements.h"
#include "files/mlir_text/format.h"

namespace tapeline::mlir_text {
namespace {

// Control flow may be nested 64 deep, and its gradients wrap each level in others.
constexpr int kMaxDepth = 128;

template <typename T, typename... Base>
std::optional<T> Parse(absl::string_view token, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(token.begin(), token.end(), value, base...);
  return error == std::errc() && end == token.end() ? std::optional(value) : std::nullopt;
}

// The element in the low bytes, unless the token is not one of this dtype.
std::optional<uint64_t> ElementBits(DType dtype, absl::string_view token) {
  const int width = dtype == DType::kBool ? 1 : 8 * static_cast<int>(SizeOf(dtype));
  const auto fitting = [&](std::optional<uint64_t> bits) {
    return bits && std::cmp_less_equal(std::bit_width(*bits), width) ? bits : std::nullopt;
  };
  if (dtype == DType::kBool && (token == "true" || token == "false")) return token == "true";
  if (absl::ConsumePrefix(&token, "0x")) return fitting(Parse<uint64_t>(token, 16));
  if (IsFloat(dtype)) {
    const std::optional<double> value = Parse<double>(token);
    uint64_t bits = 0;
    if (value) StoreDouble(*value, dtype, &bits);
    return value ? std::optional(bits) : std::nullopt;
  }
  if (!IsSigned(dtype)) return fitting(Parse<uint64_t>(token));
  const std::optional<int64_t> value = Parse<int64_t>(token);
  if (!value || *value >> (width - 1) != *value >> 63) return std::nullopt;
  return *value;
}

}  // namespace

void Parser::Define(const std::string& symbol, Attr value) {
  if (depth_ > kMaxDepth) Fail(absl::StrCat("functions are nested more than ", kMaxDepth, " deep"));
  if (!symbols_.try_emplace(symbol, Definition{std::move(value), std::exchange(depth_, 0)})
           .second) {
    Fail(absl::StrCat("@", symbol, " is defined twice"));
  }
}

DType Parser::ElementType() {
  const absl::string_view word = Word();
  const auto index = std::ranges::find(kElementTypes, word) - kElementTypes;
  if (IsDType(index)) return static_cast<DType>(index);
  Fail(absl::StrCat("'", word, "' is not an element type"));
  return DType::kBool;
}

int64_t Parser::Dim() { return Take("?") ? kUnknownDim : Decimal(); }

ValueType Parser::Type() {
  const bool is_variable = Take("!tl.variable<");
  Expect("tensor<");
  Shape shape = Take("*x") ? Shape::Unknown() : Shape();
  while (shape.has_rank && (Peek() == '?' || absl::ascii_isdigit(Peek()))) {
    shape.dims.push_back(Dim());
    Expect("x");
  }
  const DType dtype = ElementType();
  Expect(is_variable ? ">>" : ">");
  if (!Check(CheckDims(shape.dims, /*allow_unknown=*/true))) return {};
  return {{dtype, std::move(shape)}, is_variable};
}

std::vector<ValueType> Parser::Types() {
  if (!Take("(")) return {Type()};
  std::vector<ValueType> types;
  List(")", [&] { types.push_back(Type()); });
  return types;
}

Dictionary Parser::OptionalDictionary() {
  Dictionary entries;
  if (!Take("{")) return entries;
  HashSet<std::string> keys;
  List("}", [&] {
    std::string key = Peek() == '"' ? String() : std::string(Word());
    if (!keys.insert(key).second) Fail(absl::StrCat("'", key, "' is given twice"));
    entries.emplace_back(std::move(key), Take("=") ? Value() : Attr());
  });
  return entries;
}

Attr Parser::Value() {
  if (!Take("[")) return Item();
  std::vector<Attr> items;
  List("]", [&] {
    if (Peek() == '[') Fail("lists cannot be nested");
    const Attr& item = items.emplace_back(Item());
    if (item.is_none() || item.is_list() || item.kind() != items.front().kind()) {
      Fail("a list must hold single values of one kind");
    }
  });
  if (!ok()) return {};
  const AttrKind kind = items.empty() ? AttrKind::kInt : items.front().kind();
  return Attr::List(kind, std::move(items));
}

Attr Parser::Item() {
  if (Peek() == '"') return String();
  if (Peek() == '-' || absl::ascii_isdigit(Peek())) return NumberItem();
  if (Take("#tl.")) return DialectItem();
  if (Take("dense<")) {
    TensorRef tensor = DenseItem();
    return tensor ? Attr(std::move(tensor)) : Attr();
  }
  if (Take("@")) {
    const std::string symbol(Word());
    if (const auto found = symbols_.find(symbol); found != symbols_.end()) {
      depth_ = std::max(depth_, found->second.depth + 1);
      return found->second.value;
    }
    Fail(absl::StrCat("@", symbol, " is used before it is defined, or in a cycle"));
    return {};
  }
  if (Take("true")) return true;
  if (Take("false")) return false;
  return Take("unit") ? Attr() : Attr(ElementType());
}

Attr Parser::NumberItem() {
  const absl::string_view token = Number();
  const bool has_point = absl::StrContains(token, '.');
  const DType dtype = Take(":") ? ElementType() : has_point ? DType::kFloat64 : DType::kInt64;
  const std::optional<uint64_t> bits = ElementBits(dtype, token);
  if (bits && dtype == DType::kInt64) return static_cast<int64_t>(*bits);
  if (bits && dtype == DType::kFloat64) return std::bit_cast<double>(*bits);
  Fail(absl::StrCat("'", token, "' is not an i64 or an f64"));
  return {};
}

Attr Parser::DialectItem() {
  if (Take("empty<")) {
    const size_t kind = std::ranges::find(kKinds, Word()) - kKinds;
    if (kind == std::size(kKinds)) Fail("there is no such kind of list");
    Expect(">");
    return ok() ? Attr::List(static_cast<AttrKind>(kind), {}) : Attr();
  }
  Expect("shape<");
  Shape shape = Take("*") ? Shape::Unknown() : Shape();
  if (shape.has_rank) {
    Expect("[");
    List("]", [&] { shape.dims.push_back(Dim()); });
  }
  Expect(">");
  return Check(CheckDims(shape.dims, /*allow_unknown=*/true)) ? Attr(shape) : Attr();
}

void Parser::AppendElement(DType dtype, absl::string_view token, std::string& bytes) {
  const std::optional<uint64_t> bits = ElementBits(dtype, token);
  if (!bits) return Fail(absl::StrCat("'", token, "' is not a value of ", Name(dtype)));
  bytes.append(reinterpret_cast<const char*>(&*bits), SizeOf(dtype));
}

void Parser::AppendNested(Scanner& literal, DType dtype, DimSpan dims, std::string& bytes) {
  if (dims.empty()) {
    const absl::string_view token = literal.Number();
    if (literal.ok()) AppendElement(dtype, token, bytes);
    return;
  }
  int64_t count = 0;
  literal.Expect("[");
  literal.List("]", [&] {
    AppendNested(literal, dtype, dims.subspan(1), bytes);
    ++count;
  });
  if (count != dims.front()) literal.Fail("a list has the wrong length");
}

// The type comes after the elements, and says how to read them.
TensorRef Parser::DenseItem() {
  Scanner literal(Until('>'));
  Expect(":");
  const auto [type, is_variable] = Type();
  if (is_variable || !type.shape.IsStatic()) Fail("a constant needs a known shape");
  if (!ok()) return nullptr;
  const DimSpan dims = type.shape.dims;
  const int64_t size = NumElements(dims) * static_cast<int64_t>(SizeOf(type.dtype));
  std::string bytes;
  if (literal.Take("\"0x")) {
    const absl::string_view digits = literal.Until('"');
    if (digits.size() % 2 != 0 || !std::ranges::all_of(digits, absl::ascii_isxdigit)) {
      Fail("a constant's bytes are not hexadecimal");
    }
    bytes = absl::HexStringToBytes(digits);
  } else if (literal.Peek() == '[') {
    AppendNested(literal, type.dtype, dims, bytes);
  } else if (size > spare_bytes_) {
    Check(Error(absl::StatusCode::kResourceExhausted, "the constant of type ", ToString(type),
                " is too large: constants may expand to ", max_expansion_, " bytes"));
  } else if (!literal.AtEnd()) {
    spare_bytes_ -= size;
    AppendNested(literal, type.dtype, {}, bytes);
    while (!bytes.empty() && std::ssize(bytes) < size) bytes.append(bytes, 0, size - bytes.size());
    bytes.resize(size);
  }
  if (!literal.ok() || !literal.AtEnd()) {
    Fail(absl::StrCat("the elements are not those of a ", ToString(type)));
  }
  if (!ok()) return nullptr;
  absl::StatusOr<TensorRef> tensor = TensorFromBytes(type.dtype, dims, bytes);
  return Check(tensor.status()) ? *std::move(tensor) : nullptr;
}

}  // namespace tapeline::mlir_text
