#include "files/kinds.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace tapeline {
namespace {

constexpr char kOnnx[] = "an ONNX model, which is not supported; convert it to a GraphDef";
constexpr char kUtf16[] = "UTF-16 text; save it as UTF-8";

constexpr struct {
  size_t offset;
  const char* mark;
  const char* what;
} kForeignKinds[] = {
    {0, "PK\x03\x04",
     "a zip archive, as .keras, .npz and PyTorch files are; freeze a model to a GraphDef, or save "
     "tensors as safetensors or .npy"},
    {0, "\x89HDF", "an HDF5 file; load the model in Keras, and freeze it to a GraphDef"},
    {4, "TFL3", "a TensorFlow Lite model, which is not supported"},
    {0, "\x1f\x8b", "compressed with gzip; decompress it"},
    {0, "ML\xefR", "MLIR bytecode; only MLIR text is supported"},
    {0, "version https://git-lfs", "a Git LFS pointer; fetch the file with `git lfs pull`"},
    {0, "digraph", "a drawing for Graphviz"},
    {0, "ir_version:", kOnnx},
    {0, "\xff\xfe", kUtf16},
    {0, "\xfe\xff", kUtf16},
};

bool IsText(absl::string_view contents) {
  return std::ranges::none_of(contents.substr(0, 4096),
                              [](unsigned char c) { return c < ' ' && !absl::ascii_isspace(c); });
}

// What follows the blank lines and the comments of either text format.
absl::string_view FirstWords(absl::string_view text) {
  while (true) {
    text = absl::StripLeadingAsciiWhitespace(text);
    if (!absl::StartsWith(text, "//") && !absl::StartsWith(text, "#")) return text;
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
}

// Both messages start with a version. A SavedModel's is 1, and its graphs come next; ONNX's has
// been above that since its first release.
absl::Status VersionedMessageError(absl::string_view contents) {
  return contents[1] == 1 ? SavedModelError() : InvalidArgument("this is ", kOnnx);
}

}  // namespace

absl::StatusOr<FileKind> KindOf(absl::string_view contents) {
  if (contents.empty()) return InvalidArgument("the file is empty");
  if (absl::StartsWith(contents, "\x93NUMPY")) return FileKind::kNpy;
  // The length of its header comes first, and may look like any mark.
  if (contents.size() > 8 && contents.substr(4, 5) == absl::string_view("\0\0\0\0{", 5)) {
    return FileKind::kSafetensors;
  }
  for (const auto& [offset, mark, what] : kForeignKinds) {
    if (absl::StartsWith(absl::ClippedSubstr(contents, offset), mark)) {
      return InvalidArgument("this is ", what);
    }
  }
  if (contents.size() > 2 && contents[0] == '\x08') return VersionedMessageError(contents);
  if (!IsText(contents)) return FileKind::kGraphDef;
  const absl::string_view words = FirstWords(WithoutByteOrderMark(contents));
  if (words.empty()) return InvalidArgument("the file is empty, but for blank lines and comments");
  if (absl::StartsWith(words, "saved_model_schema_version")) return SavedModelError();
  return absl::StartsWith(words, "module") ? FileKind::kMlirText : FileKind::kGraphDefText;
}

absl::Status WrongKind(FileKind kind, const char* wanted) {
  static constexpr const char* kNames[] = {"MLIR text", "text", "of another kind",
                                           "a safetensors file", "a .npy array"};
  return InvalidArgument("this is not ", wanted, "; it is ", kNames[static_cast<int>(kind)]);
}

absl::Status SavedModelError() {
  return InvalidArgument(
      "this is a TensorFlow SavedModel, not a frozen GraphDef. To freeze it, in Python:\n"
      "  from tensorflow.python.framework import convert_to_constants as c\n"
      "  model = tf.saved_model.load(folder)\n"
      "  frozen = c.convert_variables_to_constants_v2(\n"
      "      model.signatures['serving_default'], lower_control_flow=False)\n"
      "  tf.io.write_graph(frozen.graph, '.', 'frozen.pb', as_text=False)");
}

absl::string_view WithoutByteOrderMark(absl::string_view text) {
  return absl::StripPrefix(text, "\xef\xbb\xbf");
}

}  // namespace tapeline
