#include "backends/graphdef/import/load.h"

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "backends/graphdef/import/messages.h"
#include "backends/graphdef/import/survey.h"

namespace tapeline::graphdef::importer {
namespace {

GraphDef Parsed(std::string_view contents, bool is_text) {
  GraphDef graph;
  ParseGraph(contents, is_text, graph);
  return graph;
}

struct File {
  File(std::string_view contents, bool is_text, const tl_load_options& options)
      : graph(Parsed(contents, is_text)), signature(ChooseSignature(graph, body, options)) {}

  const GraphDef graph;
  Library library{graph};
  const Body body{graph, library};
  const Signature signature;
  const Survey survey{body, signature, library};
};

std::string ShapeText(const Shape& shape) {
  if (!shape.has_rank()) return "[...]";
  const auto append = [](std::string* text, int64_t dim) {
    *text += dim == TL_UNKNOWN_DIM ? "?" : std::to_string(dim);
  };
  return absl::StrCat("[", absl::StrJoin(shape.dims, ", ", append), "]");
}

}  // namespace

Owned<tl_function> Load(std::string_view contents, bool is_text, const tl_load_options& options) {
  File file(contents, is_text, options);
  if (const std::string unsupported = file.survey.Unsupported(); !unsupported.empty()) {
    Refuse("the outputs need what is not supported:\n", absl::StripSuffix(unsupported, "\n"));
  }
  const Owned<tl_context> trace =
      Make<tl_context>(tl_tracer_new, nullptr, options.backend, "graph");
  Feeds feeds;
  for (const auto& [name, port, type, shape] : file.signature.inputs) {
    feeds[port] = Tensor(Make<tl_tensor>(tl_tracer_add_parameter, trace.get(), name.c_str(),
                                         SupportedDType(type), shape.dims.data(), shape.rank));
  }
  Allowance allowance(std::ssize(contents), options.max_expansion);
  const Values outputs = Translate(file.body, feeds, file.signature.outputs,
                                   Builder(trace.get(), allowance), file.library, 0);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].is_list)
      Refuse("'", Shown(file.signature.output_names[i]), "' is a tensor list");
  }
  return Make<tl_function>(tl_tracer_finalize, trace.get(), HandlesOf(outputs).data(),
                           outputs.size());
}

std::string Summarize(std::string_view contents, bool is_text, const tl_load_options& options) {
  const File file(contents, is_text, options);
  std::string text = absl::StrCat("format: GraphDef", is_text ? " text" : "", ", version ",
                                  file.graph.versions().producer(), "\ninputs:\n");
  for (const Signature::Input& input : file.signature.inputs) {
    absl::StrAppend(&text, "  ", Shown(input.name), ": ", DTypeName(input.type),
                    ShapeText(input.shape), "\n");
  }
  // The outputs' types are known only if the graph can be translated.
  const std::string unsupported = file.survey.Unsupported();
  Owned<tl_function> function;
  std::string trouble = unsupported;
  try {
    if (unsupported.empty()) function = Load(contents, is_text, options);
  } catch (const Failure& failure) {
    if (failure.code != TL_UNIMPLEMENTED) throw;
    trouble = absl::StrCat("  ", failure.message, "\n");
  }
  text += "outputs:\n";
  for (size_t i = 0; i < file.signature.output_names.size(); ++i) {
    absl::StrAppend(&text, "  ", Shown(file.signature.output_names[i]));
    if (const Tensor output = Tensor::Share(tl_function_output(function.get(), i))) {
      absl::StrAppend(&text, ": ", tl_dtype_name(output.dtype()), ShapeText(output.shape()));
    }
    text += "\n";
  }
  text += "ops:\n";
  for (const auto& [type, uses] : file.survey.ops()) {
    absl::StrAppend(&text, "  ", type, ": ", uses.count, "\n");
  }
  return trouble.empty() ? text : absl::StrCat(text, "unsupported:\n", trouble);
}

}  // namespace tapeline::graphdef::importer
