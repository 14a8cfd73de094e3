#include "files/safetensors.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <tuple>
#include <vector>

#include "absl/strings/str_join.h"
#include "files/elements.h"
#include "files/kinds.h"
#include "files/safetensors_header.h"

namespace tapeline {
namespace {

constexpr char kMetadata[] = "__metadata__";
// The format's own limit.
constexpr uint64_t kMaxHeaderBytes = 100'000'000;
constexpr absl::string_view kNames[kDTypeSlots] = {
    "", "BOOL", "I8", "I16", "I32", "I64", "U8", "U16", "U32", "U64", "F16", "BF16", "F32", "F64"};

struct Entry {
  std::string name;
  DType dtype;
  Dims dims;
  int64_t begin;
  int64_t end;
};

absl::StatusOr<Entry> ReadEntry(const std::string& name, const TensorDescription& given) {
  if (!given.dtype) return InvalidArgument("it has no dtype");
  const auto index = std::ranges::find(kNames, *given.dtype) - kNames;
  if (!IsDType(index)) return Unimplemented("the dtype '", *given.dtype, "' is not supported");
  if (!given.shape || !given.data_offsets) {
    return InvalidArgument("its '", given.shape ? "data_offsets" : "shape",
                           "' is not a list of counts");
  }
  const Dims& offsets = *given.data_offsets;
  if (offsets.size() != 2 || offsets[0] < 0 || offsets[0] > offsets[1]) {
    return InvalidArgument("its offsets ", ToString(offsets), " are not a range");
  }
  return Entry{name, static_cast<DType>(index), *given.shape, offsets[0], offsets[1]};
}

absl::Status About(const std::string& name, const absl::Status& status) {
  return Error(status.code(), "tensor '", name, "': ", status.message());
}

absl::StatusOr<std::string> QuotedName(const std::string& name) {
  try {
    return nlohmann::json(name).dump();
  } catch (const nlohmann::json::type_error&) {
    return InvalidArgument("a name is not UTF-8");
  }
}

absl::StatusOr<std::vector<Entry>> ReadEntries(absl::string_view text) {
  TL_ASSIGN_OR_RETURN(const auto header, ParseSafetensorsHeader(text));
  std::vector<Entry> entries;
  for (const auto& [name, description] : header) {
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
  std::map<absl::string_view, std::string> entries;
  size_t offset = 0;
  for (const auto& [name, value] : values) {
    const size_t begin = std::exchange(offset, offset + value->view().bytes());
    TL_ASSIGN_OR_RETURN(const std::string quoted, QuotedName(name));
    entries[name] = absl::StrCat(quoted, R"(:{"data_offsets":[)", begin, ",", offset,
                                 R"(],"dtype":")", kNames[Index(value->dtype())], R"(","shape":[)",
                                 absl::StrJoin(value->dims(), ","), "]}");
  }
  const auto add = [](std::string* out, const auto& entry) { out->append(entry.second); };
  std::string text = absl::StrCat("{", absl::StrJoin(entries, ",", add), "}");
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
  TL_ASSIGN_OR_RETURN(const std::vector<Entry> entries, ReadEntries(contents.substr(0, size)));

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
