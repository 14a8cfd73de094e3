#include "files/safetensors.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <tuple>
#include <vector>

#include "absl/strings/escaping.h"
#include "files/elements.h"
#include "files/kinds.h"

namespace tapeline {
namespace {

using Json = nlohmann::json;

constexpr char kMetadata[] = "__metadata__";
// The format's own limit.
constexpr uint64_t kMaxHeaderBytes = 100'000'000;
// The header, a tensor's entry, and its shape.
constexpr int kMaxDepth = 3;
constexpr std::string_view kNames[kDTypeSlots] = {
    "", "BOOL", "I8", "I16", "I32", "I64", "U8", "U16", "U32", "U64", "F16", "BF16", "F32", "F64"};

struct Entry {
  std::string name;
  DType dtype;
  Dims dims;
  int64_t begin;
  int64_t end;
};

absl::StatusOr<Dims> ReadCounts(const Json& entry, const char* key) {
  const auto list = entry.find(key);
  const auto is_count = [](const Json& item) { return item.is_number_unsigned(); };
  if (list == entry.end() || !list->is_array() ||
      !std::all_of(list->begin(), list->end(), is_count)) {
    return InvalidArgument("its '", key, "' is not a list of counts");
  }
  Dims counts;
  for (const Json& item : *list) counts.push_back(item.get<int64_t>());
  return counts;
}

absl::StatusOr<Entry> ReadEntry(const std::string& name, const Json& entry) {
  const auto dtype = entry.find("dtype");
  if (dtype == entry.end() || !dtype->is_string()) return InvalidArgument("it has no dtype");
  const auto& dtype_name = dtype->get_ref<const std::string&>();
  const auto index = std::ranges::find(kNames, dtype_name) - kNames;
  if (!IsDType(index)) return Unimplemented("the dtype '", dtype_name, "' is not supported");
  TL_ASSIGN_OR_RETURN(Dims dims, ReadCounts(entry, "shape"));
  TL_ASSIGN_OR_RETURN(const Dims offsets, ReadCounts(entry, "data_offsets"));
  if (offsets.size() != 2 || offsets[0] < 0 || offsets[0] > offsets[1]) {
    return InvalidArgument("its offsets ", ToString(offsets), " are not a range");
  }
  return Entry{name, static_cast<DType>(index), std::move(dims), offsets[0], offsets[1]};
}

absl::Status About(const std::string& name, const absl::Status& status) {
  return Error(status.code(), "tensor '", name, "': ", status.message());
}

absl::StatusOr<Json> ParseHeader(absl::string_view text) {
  struct TooDeep {};
  try {
    return Json::parse(text.begin(), text.end(), [](int depth, Json::parse_event_t, Json&) {
      return depth > kMaxDepth ? throw TooDeep() : true;
    });
  } catch (const TooDeep&) {
    return InvalidArgument("its header is nested more than ", kMaxDepth, " deep");
  } catch (const Json::exception& error) {
    return InvalidArgument("its header is not JSON: ", absl::CHexEscape(error.what()));
  }
}

absl::StatusOr<std::vector<Entry>> ReadHeader(absl::string_view text) {
  TL_ASSIGN_OR_RETURN(const Json header, ParseHeader(text));
  std::vector<Entry> entries;
  for (const auto& [name, description] : header.items()) {
    if (name == kMetadata) continue;
    if (name.find('\0') != name.npos) return InvalidArgument("a name holds a zero byte");
    absl::StatusOr<Entry> entry = ReadEntry(name, description);
    if (!entry.ok()) return About(name, entry.status());
    entries.push_back(*std::move(entry));
  }
  std::ranges::sort(entries, {}, [](const Entry& e) { return std::pair(e.begin, e.end); });
  return entries;
}

}  // namespace

absl::Status WriteSafetensors(const NamedTensors& tensors, Append append) {
  std::vector<std::pair<std::string, TensorRef>> values;
  for (const auto& [name, tensor] : tensors) {
    if (name == kMetadata) return InvalidArgument("the name '", name, "' is reserved");
    TL_ASSIGN_OR_RETURN(TensorRef value, Snapshot(*tensor));
    values.emplace_back(name, std::move(value));
  }
  // With the widest first, each is aligned in the file, for readers that map it.
  std::ranges::stable_sort(values, std::greater(),
                           [](const auto& named) { return SizeOf(named.second->dtype()); });
  Json header = Json::object();
  size_t offset = 0;
  for (const auto& [name, value] : values) {
    const size_t begin = std::exchange(offset, offset + value->view().bytes());
    header[name] = {{"dtype", kNames[Index(value->dtype())]},
                    {"shape", std::vector(value->dims().begin(), value->dims().end())},
                    {"data_offsets", {begin, offset}}};
  }
  std::string text;
  try {
    text = header.dump();
  } catch (const Json::type_error&) {
    return InvalidArgument("a name is not UTF-8");
  }
  const uint64_t size = (text.size() + 7) / 8 * 8;
  if (size > kMaxHeaderBytes) return InvalidArgument("there are too many names for the header");
  text.resize(size, ' ');
  TL_RETURN_IF_ERROR(append({reinterpret_cast<const char*>(&size), sizeof(size)}));
  TL_RETURN_IF_ERROR(append(text));
  for (const auto& [name, value] : values) {
    TL_ASSIGN_OR_RETURN(const std::string bytes, BytesOf(*value));
    TL_RETURN_IF_ERROR(append(bytes));
  }
  return absl::OkStatus();
}

absl::StatusOr<NamedTensors> ReadSafetensors(absl::string_view contents) {
  uint64_t size = 0;
  if (!contents.empty() && contents.size() <= sizeof(size)) return InvalidArgument("it is cut off");
  TL_ASSIGN_OR_RETURN(const FileKind kind, KindOf(contents));
  if (kind != FileKind::kSafetensors) return WrongKind(kind, "a safetensors file");
  std::memcpy(&size, contents.data(), sizeof(size));
  contents.remove_prefix(sizeof(size));
  if (size > kMaxHeaderBytes) return InvalidArgument("its header of ", size, " bytes is too large");
  if (size > contents.size()) return InvalidArgument("it is cut off in its header");
  TL_ASSIGN_OR_RETURN(const std::vector<Entry> entries, ReadHeader(contents.substr(0, size)));

  // The tensors tile the data, so together they are never larger than the file.
  const absl::string_view data = contents.substr(size);
  NamedTensors tensors;
  int64_t offset = 0;
  for (const auto& [name, dtype, dims, begin, end] : entries) {
    if (begin != offset)
      return About(name, InvalidArgument("it overlaps another, or follows a gap"));
    if (end > std::ssize(data)) return About(name, InvalidArgument("the file is cut off"));
    absl::StatusOr<TensorRef> tensor =
        TensorFromBytes(dtype, dims, data.substr(begin, end - begin));
    if (!tensor.ok()) return About(name, tensor.status());
    tensors[name] = *std::move(tensor);
    offset = end;
  }
  if (offset != std::ssize(data)) return InvalidArgument("there are bytes after the last tensor");
  return tensors;
}

}  // namespace tapeline
