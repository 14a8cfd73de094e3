#include "files/npy.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "absl/strings/escaping.h"
#include "eager/eager_context.h"
#include "files/elements.h"
#include "files/kinds.h"
#include "files/scanner.h"
#include "ops/expr.h"

namespace tapeline {
namespace {

constexpr absl::string_view kMagic = "\x93NUMPY";
constexpr absl::string_view kCodes[kDTypeSlots] = {"",   "b1", "i1", "i2", "i4", "i8", "u1",
                                                   "u2", "u4", "u8", "f2", "",   "f4", "f8"};

struct Header {
  std::string descr;
  bool is_column_major = false;
  Dims dims;
};

// The header is a Python dictionary. It is read as text, and never evaluated.
absl::StatusOr<Header> ReadHeader(absl::string_view text) {
  Scanner in(text);
  Header header;
  const auto quoted = [&] {
    in.Expect("'");
    return in.Until('\'');
  };
  in.Expect("{");
  in.List("}", [&] {
    const absl::string_view key = quoted();
    in.Expect(":");
    if (key == "descr") {
      if (in.Peek() == '[') in.Fail("structured arrays are not supported");
      header.descr = std::string(quoted());
    } else if (key == "fortran_order") {
      header.is_column_major = in.Word() == "True";
    } else if (key == "shape") {
      in.Expect("(");
      in.List(")", [&] { header.dims.push_back(in.Decimal()); });
    } else {
      in.Fail("there is an unknown key");
    }
  });
  if (!in.ok()) return InvalidArgument("in the header, ", in.status().message());
  return header;
}

absl::StatusOr<TensorRef> ReadElements(Header header, absl::string_view bytes) {
  const absl::string_view code = absl::ClippedSubstr(header.descr, 1);
  const auto index = std::ranges::find(kCodes, code) - kCodes;
  if (!IsDType(index)) {
    return Unimplemented("arrays of dtype '", absl::CHexEscape(header.descr),
                         "' are not supported");
  }
  const auto dtype = static_cast<DType>(index);
  if (header.is_column_major) std::ranges::reverse(header.dims);
  absl::StatusOr<TensorRef> stored = TensorFromBytes(dtype, header.dims, bytes);
  if (absl::IsResourceExhausted(stored.status())) return stored;
  if (!stored.ok()) return InvalidArgument("it is cut off or damaged: ", stored.status().message());
  if (header.descr.front() == '>') {
    char* element = (*stored)->view().as<char>();
    for (int64_t i = 0; i < (*stored)->size(); ++i, element += SizeOf(dtype)) {
      std::reverse(element, element + SizeOf(dtype));
    }
  }
  if (!header.is_column_major) return stored;
  Dims perm(header.dims.size());
  std::iota(perm.rbegin(), perm.rend(), 0);
  Builder builder(EagerContext::Default());
  Expr array = Transpose(Expr(builder, *stored), perm);
  TL_RETURN_IF_ERROR(builder.status());
  return std::move(array).Take();
}

}  // namespace

absl::Status WriteNpy(Tensor& tensor, Append append) {
  TL_ASSIGN_OR_RETURN(const TensorRef value, Snapshot(tensor));
  const absl::string_view code = kCodes[Index(value->dtype())];
  if (code.empty()) return Unimplemented(".npy has no ", Name(value->dtype()), "; cast it first");
  std::string header = absl::StrCat("{'descr': '<", code, "', 'fortran_order': False, 'shape': (");
  for (const int64_t dim : value->dims()) absl::StrAppend(&header, dim, ", ");
  header += ")}";
  // With the ten bytes before it and a line's end, the header fills whole blocks of 64.
  header.resize((header.size() + 10) / 64 * 64 + 53, ' ');
  header += '\n';
  const char version_and_size[] = {1, 0, static_cast<char>(header.size()),
                                   static_cast<char>(header.size() >> 8)};
  TL_RETURN_IF_ERROR(append(absl::StrCat(kMagic, absl::string_view(version_and_size, 4), header)));
  TL_ASSIGN_OR_RETURN(const std::string bytes, BytesOf(*value));
  return append(bytes);
}

absl::StatusOr<TensorRef> ReadNpy(absl::string_view contents) {
  TL_ASSIGN_OR_RETURN(const FileKind kind, KindOf(contents));
  if (kind != FileKind::kNpy) return WrongKind(kind, "a .npy array");
  constexpr size_t kSizeAt = kMagic.size() + 2;
  if (contents.size() < kSizeAt + 4) return InvalidArgument("it is cut off in its header");
  const int version = static_cast<uint8_t>(contents[kMagic.size()]);
  if (version < 1 || version > 3) return Unimplemented("version ", version, " of .npy is unknown");
  const size_t width = version == 1 ? 2 : 4;
  uint32_t size = 0;
  std::memcpy(&size, &contents[kSizeAt], width);
  contents.remove_prefix(kSizeAt + width);
  if (size > contents.size()) return InvalidArgument("it is cut off in its header");
  TL_ASSIGN_OR_RETURN(Header header, ReadHeader(contents.substr(0, size)));
  return ReadElements(std::move(header), contents.substr(size));
}

}  // namespace tapeline
