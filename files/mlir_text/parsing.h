// Reading the types and attributes of MLIR text.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/function.h"
#include "core/hash_map.h"
#include "files/scanner.h"

namespace tapeline::mlir_text {

struct ValueType {
  TensorType type{DType::kBool, Shape()};
  bool is_variable = false;
};

using Dictionary = std::vector<std::pair<std::string, Attr>>;

// After an error these give harmless values.
class Parser : public Scanner {
 public:
  Parser(absl::string_view text, int64_t max_expansion)
      : Scanner(text), max_expansion_(max_expansion), spare_bytes_(max_expansion) {}

  ValueType Type();
  // One type, or a list of them in parentheses.
  std::vector<ValueType> Types();
  // Gives an empty one if none comes next. An entry with no value is none.
  Dictionary OptionalDictionary();

  // Makes `@symbol` stand for a function, or for a global as a tensor attribute. It lies one level
  // above the symbols that were used since the last definition.
  void Define(const std::string& symbol, Attr value);

 private:
  DType ElementType();
  int64_t Dim();
  Attr Value();
  Attr Item();
  Attr NumberItem();
  Attr DialectItem();
  TensorRef DenseItem();
  void AppendElement(DType dtype, absl::string_view token, std::string& bytes);
  void AppendNested(Scanner& literal, DType dtype, DimSpan dims, std::string& bytes);

  struct Definition {
    Attr value;
    int depth;
  };
  HashMap<std::string, Definition> symbols_;
  int depth_ = 0;
  int64_t max_expansion_;
  int64_t spare_bytes_;
};

}  // namespace tapeline::mlir_text
