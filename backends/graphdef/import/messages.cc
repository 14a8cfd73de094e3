#include "backends/graphdef/import/messages.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include <algorithm>

#include "absl/strings/escaping.h"
#include "backends/graphdef/names.h"
#include "backends/graphdef/values.h"

namespace tapeline::graphdef::importer {
namespace {

namespace io = google::protobuf::io;

// That of protobuf's binary parser too.
constexpr int kMaxMessageDepth = 100;
// The version of the format whose meaning the rules follow.
constexpr int kConsumerVersion = 2129;

// Keeps the first error, which protobuf would otherwise print.
struct FirstError final : io::ErrorCollector {
  void AddError(int line, io::ColumnNumber column, const std::string& message) override {
    if (text.empty())
      text = absl::StrCat("line ", line + 1, ", column ", column + 1, ": ", message);
  }
  // An unknown field is only a warning to the parser, so that it can skip what Skipped holds.
  void AddWarning(int line, io::ColumnNumber column, const std::string& message) override {
    if (message.find("graphdef.Skipped\"") == message.npos) AddError(line, column, message);
  }

  std::string text;
};

void ParseText(std::string_view contents, GraphDef& graph) {
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.AllowUnknownField(true);
  parser.SetRecursionLimit(kMaxMessageDepth);
  io::ArrayInputStream input(contents.data(), static_cast<int>(contents.size()));
  if (!parser.Parse(&input, &graph) || !error.text.empty()) {
    Reject("it is cut off, or is neither a GraphDef's text nor a saved MLIR module: ", error.text);
  }
}

template <typename Stored, typename List>
Tensor Repeating(const List& list, tl_dtype dtype, const Shape& shape, int64_t count) {
  if (list.size() > count) Reject("a constant of ", count, " elements lists ", list.size());
  std::vector<Stored> elements(count,
                               list.empty() ? Stored() : static_cast<Stored>(*list.rbegin()));
  std::ranges::transform(list, elements.begin(), [](auto x) { return static_cast<Stored>(x); });
  return Tensor(Make<tl_tensor>(tl_tensor_new, nullptr, dtype, shape.dims.data(), shape.rank,
                                elements.data(), elements.size() * sizeof(Stored)));
}

}  // namespace

void ParseGraph(std::string_view contents, bool is_text, GraphDef& graph) {
  if (contents.size() >= INT32_MAX) Reject("a GraphDef must be smaller than 2 GiB");
  if (is_text) {
    ParseText(contents, graph);
  } else if (!graph.ParseFromArray(contents.data(), static_cast<int>(contents.size()))) {
    Reject("it is cut off, damaged, nested more than ", kMaxMessageDepth,
           " deep, or not a GraphDef");
  }
  if (graph.node().empty()) Reject("it has no nodes, or is not a GraphDef");
  if (FindAttr(graph.node(0), kEndsWithVersions) && !graph.has_versions()) Reject("it is cut off");
  if (const int needed = graph.versions().min_consumer(); needed > kConsumerVersion) {
    Refuse("it needs a reader of GraphDef version ", needed, ", and this is of ", kConsumerVersion);
  }
}

const AttrValue* FindAttr(const NodeDef& node, std::string_view name) {
  // Of a map's entries with one key, the last counts.
  const auto found = std::find_if(node.attr().rbegin(), node.attr().rend(),
                                  [&](const AttrEntry& attr) { return attr.key() == name; });
  return found == node.attr().rend() ? nullptr : &found->value();
}

tl_dtype DTypeOrZero(int type) { return ReadDType(type > 100 ? type - 100 : type); }

tl_dtype SupportedDType(int type) {
  if (DTypeOrZero(type) == 0) Refuse("the dtype ", DTypeName(type), " is not supported");
  return DTypeOrZero(type);
}

std::string DTypeName(int type) {
  if (DTypeOrZero(type) != 0) return tl_dtype_name(DTypeOrZero(type));
  return DataType_IsValid(type) ? DataType_Name(static_cast<DataType>(type)) : std::to_string(type);
}

Tensor ReadConstant(const TensorProto& tensor, Allowance& allowance) {
  const tl_dtype dtype = SupportedDType(tensor.dtype());
  const Shape shape = ReadShape(tensor.tensor_shape());
  const auto width = static_cast<int64_t>(tl_dtype_size(dtype));
  if (!shape.is_static()) Reject("a constant needs a known shape");
  int64_t bytes = width;
  for (const int64_t dim : shape.dims) {
    if (dim < 0) Reject("a constant has a dimension of ", dim);
    if (__builtin_mul_overflow(bytes, dim, &bytes)) allowance.CountExpansion(INT64_MAX);
  }
  if (const std::string& content = tensor.tensor_content(); !content.empty()) {
    return Tensor(Make<tl_tensor>(tl_tensor_new, nullptr, dtype, shape.dims.data(), shape.rank,
                                  content.data(), content.size()));
  }
  const auto from = [&]<typename Stored>(Stored, const auto& list) {
    allowance.CountExpansion(std::max<int64_t>(bytes - list.size() * width, 0));
    return Repeating<Stored>(list, dtype, shape, bytes / width);
  };
  switch (dtype) {
    case TL_BOOL:
      return from(uint8_t(), tensor.bool_val());
    case TL_INT8:
    case TL_UINT8:
      return from(uint8_t(), tensor.int_val());
    case TL_INT16:
    case TL_UINT16:
      return from(uint16_t(), tensor.int_val());
    case TL_INT32:
      return from(int32_t(), tensor.int_val());
    case TL_UINT32:
      return from(uint32_t(), tensor.uint32_val());
    case TL_INT64:
      return from(int64_t(), tensor.int64_val());
    case TL_UINT64:
      return from(uint64_t(), tensor.uint64_val());
    case TL_FLOAT32:
      return from(float(), tensor.float_val());
    case TL_FLOAT64:
      return from(double(), tensor.double_val());
    default:
      return from(uint16_t(), tensor.half_val());
  }
}

std::string Shown(const std::string& name) { return absl::Utf8SafeCHexEscape(name.substr(0, 200)); }

}  // namespace tapeline::graphdef::importer
