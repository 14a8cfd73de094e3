// Saving and loading functions. GraphDefs are left to the graphdef module.
#include <filesystem>

#include "absl/strings/strip.h"
#include "c_api/handles.h"
#include "c_api/modules.h"
#include "core/backends.h"
#include "files/disk.h"
#include "files/elements.h"
#include "files/kinds.h"
#include "files/mlir_text/format.h"
#include "files/reports.h"
#include "tapeline/files.h"

namespace tapeline {
namespace {

constexpr int64_t kDefaultExpansion = int64_t{256} << 20;

using OwnedText = std::unique_ptr<tl_text, decltype(&tl_text_release)>;

absl::StatusOr<tl_backend> GraphDefTable() {
  absl::StatusOr<tl_backend> table = BackendTable("graphdef");
  if (table.ok() && table->save && table->load && table->summarize) return table;
  return FailedPrecondition("GraphDefs need the graphdef backend of this release; ",
                            table.status().message());
}

absl::StatusOr<OwnedText> Serialize(const Function& function, const std::string& format) {
  tl_text* text = nullptr;
  if (format == "mlir") {
    TL_ASSIGN_OR_RETURN(std::string written, mlir_text::Write(function));
    text = NewText(std::move(written));
  } else if (format == "dot") {
    text = NewText(Draw(function));
  } else if (format == "pb" || format == "pbtxt") {
    TL_ASSIGN_OR_RETURN(const tl_backend table, GraphDefTable());
    TensorRefs captures;
    for (const TensorRef& capture : function.captures()) {
      TL_ASSIGN_OR_RETURN(captures.emplace_back(), Snapshot(*capture));
    }
    const TensorPointers values = Borrow(captures);
    TL_RETURN_IF_ERROR(
        Import(table.save(Wrap(&function), Wrap(values), values.size(), format.c_str(), &text)));
  } else {
    return InvalidArgument("there is no format '", format, "'; there are mlir, pb, pbtxt and dot");
  }
  return OwnedText(text, tl_text_release);
}

// A function's file, once its kind is known.
struct Source {
  absl::string_view contents;
  const char* graph_format;  // null for MLIR text
  tl_load_options options;   // with the defaults filled in
};

absl::StatusOr<Source> Identify(absl::string_view contents, const tl_load_options* given) {
  TL_ASSIGN_OR_RETURN(tl_load_options options, ReadOptions(given));
  TL_REQUIRE_ARRAY(options.inputs, options.num_inputs);
  TL_REQUIRE_ARRAY(options.outputs, options.num_outputs);
  for (size_t i = 0; i < options.num_inputs; ++i) TL_REQUIRE(options.inputs[i]);
  for (size_t i = 0; i < options.num_outputs; ++i) TL_REQUIRE(options.outputs[i]);
  if (options.max_expansion < 0) return InvalidArgument("'max_expansion' is negative");
  if (options.max_expansion == 0) options.max_expansion = kDefaultExpansion;
  TL_ASSIGN_OR_RETURN(const FileKind kind, KindOf(contents));
  if (kind == FileKind::kGraphDef) return Source{contents, "pb", options};
  contents = WithoutByteOrderMark(contents);
  if (kind == FileKind::kGraphDefText) return Source{contents, "pbtxt", options};
  if (kind != FileKind::kMlirText) return WrongKind(kind, "a function");
  if (options.inputs || options.outputs) {
    return InvalidArgument("inputs and outputs can be chosen only in a GraphDef");
  }
  return Source{contents, nullptr, options};
}

absl::StatusOr<FunctionRef> Parse(absl::string_view bytes, const tl_load_options* given) {
  TL_ASSIGN_OR_RETURN(const Source source, Identify(bytes, given));
  const auto& [contents, graph_format, options] = source;
  if (graph_format) {
    TL_ASSIGN_OR_RETURN(const tl_backend table, GraphDefTable());
    tl_function* function = nullptr;
    TL_RETURN_IF_ERROR(
        Import(table.load(contents.data(), contents.size(), graph_format, &options, &function)));
    return FunctionRef::Adopt(Unwrap(function));
  }
  TL_ASSIGN_OR_RETURN(const Backend* backend, options.backend ? FindBackend(options.backend) : DefaultBackend());
  return mlir_text::Read(contents, backend, options.max_expansion);
}

absl::Status Describe(absl::string_view bytes, const tl_load_options* given, tl_text** out) {
  TL_ASSIGN_OR_RETURN(const Source source, Identify(bytes, given));
  const auto& [contents, graph_format, options] = source;
  if (graph_format) {
    TL_ASSIGN_OR_RETURN(const tl_backend table, GraphDefTable());
    return Import(table.summarize(contents.data(), contents.size(), graph_format, &options, out));
  }
  TL_ASSIGN_OR_RETURN(const FunctionRef function,
                      mlir_text::Read(contents, nullptr, options.max_expansion));
  *out = NewText("format: MLIR text\n" + Summarize(*function));
  return absl::OkStatus();
}

// A SavedModel is a folder.
absl::Status UseFunctionFile(const char* path, UseContents use) {
  TL_REQUIRE(path);
  std::error_code ignored;
  for (const char* inside : {"saved_model.pb", "saved_model.pbtxt"}) {
    if (std::filesystem::exists(std::filesystem::path(path) / inside, ignored)) {
      return InvalidArgument(path, ": ", SavedModelError().message());
    }
  }
  return UseFile(path, use);
}

absl::Status ParseInto(absl::string_view bytes, const tl_load_options* options, tl_function** out) {
  TL_ASSIGN_OR_RETURN(FunctionRef function, Parse(bytes, options));
  *out = Wrap(function.Leak());
  return absl::OkStatus();
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_function_serialize(tl_function* function, const char* format, tl_text** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(function);
    TL_REQUIRE(format);
    TL_ASSIGN_OR_RETURN(OwnedText text, Serialize(*Unwrap(function), format));
    *out = text.release();
    return absl::OkStatus();
  });
}

tl_status* tl_function_save(tl_function* function, const char* path, const char* format) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(function);
    TL_REQUIRE(path);
    const std::string extension = std::filesystem::path(path).extension();
    if (!format && extension.empty()) {
      return InvalidArgument(path,
                             " has no extension to tell its format: .mlir, .pb, .pbtxt or .dot");
    }
    TL_ASSIGN_OR_RETURN(const OwnedText text,
                        Serialize(*Unwrap(function), format ? format : extension.substr(1)));
    return ReplaceFile(path, [&](Append append) {
      return append({tl_text_data(text.get()), tl_text_size(text.get())});
    });
  });
}

tl_status* tl_function_parse(const void* data, size_t size, const tl_load_options* options,
                             tl_function** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE_ARRAY(data, size);
    return ParseInto({static_cast<const char*>(data), size}, options, out);
  });
}

tl_status* tl_function_load(const char* path, const tl_load_options* options, tl_function** out) {
  return Guard(out, [&] {
    return UseFunctionFile(path,
                           [&](absl::string_view bytes) { return ParseInto(bytes, options, out); });
  });
}

tl_status* tl_function_summarize(const char* path, const tl_load_options* options, tl_text** out) {
  return Guard(out, [&] {
    return UseFunctionFile(path,
                           [&](absl::string_view bytes) { return Describe(bytes, options, out); });
  });
}
