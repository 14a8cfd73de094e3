// The graphdef backend's entry point: a trace is a GraphDef, and runs on the eager kernels.
#include <google/protobuf/text_format.h>

#include <string>
#include <string_view>

#include "backends/graphdef/execute.h"
#include "backends/graphdef/export/writer.h"
#include "backends/graphdef/guard.h"
#include "backends/graphdef/import/load.h"
#include "backends/graphdef/library.h"
#include "backends/graphdef/recorder.h"
#include "tapeline/backend.h"

namespace tapeline::graphdef {
namespace {

const tl_backend_host* host = nullptr;

// A base of Trace, so that it is made before the recorder that writes to it.
struct Messages {
  google::protobuf::Arena arena;
  GraphDef& graph = *google::protobuf::Arena::CreateMessage<GraphDef>(&arena);
  Library library{*host, graph};
};

struct Trace final : Messages, GraphRecorder {
  Trace() : GraphRecorder(graph, library) {}
};

// The library holds each trace as the Recorder that the sink expects.
Trace& AsTrace(void* trace) { return static_cast<Trace&>(*static_cast<Recorder*>(trace)); }

tl_status* NewTrace(const char* /*function_name*/, void** trace) {
  return Guard([&]() -> tl_status* {
    *trace = static_cast<Recorder*>(new Trace);
    return nullptr;
  });
}

tl_status* Print(void* trace, const char* stage, tl_text** out) {
  return Guard([&] {
    if (const std::string_view name = stage; name != "traced" && name != "specialized") {
      return Error(TL_INVALID_ARGUMENT, "there is no stage '" + std::string(name) +
                                            "'; there are traced and specialized");
    }
    google::protobuf::TextFormat::Printer printer;
    printer.SetUseShortRepeatedPrimitives(true);
    std::string text;
    if (!printer.PrintToString(AsTrace(trace).graph, &text)) {
      return Error(TL_RESOURCE_EXHAUSTED, "the graph is too large to print");
    }
    return tl_text_new(text.data(), text.size(), out);
  });
}

tl_status* Compile(void* trace, tl_context* plan, tl_tensor* const* inputs, size_t num_inputs,
                   tl_tensor** outputs, size_t num_outputs) {
  const Messages& messages = AsTrace(trace);
  return Guard([&] {
    return Execute(messages.graph, messages.library, plan, {inputs, num_inputs},
                   {outputs, num_outputs});
  });
}

tl_status* NewText(const std::string& text, tl_text** out) {
  return tl_text_new(text.data(), text.size(), out);
}

bool IsText(std::string_view format) { return format == "pbtxt"; }

tl_status* SaveGraph(tl_function* function, tl_tensor* const* captures, size_t num_captures,
                     const char* format, tl_text** out) {
  return Guard([&] {
    return NewText(exporter::Writer(*host).Save(function, {captures, num_captures}, IsText(format)),
                   out);
  });
}

tl_status* LoadGraph(const void* data, size_t size, const char* format,
                     const tl_load_options* options, tl_function** out) {
  return Guard([&]() -> tl_status* {
    *out =
        importer::Load({static_cast<const char*>(data), size}, IsText(format), *options).release();
    return nullptr;
  });
}

tl_status* SummarizeGraph(const void* data, size_t size, const char* format,
                          const tl_load_options* options, tl_text** out) {
  return Guard([&] {
    return NewText(
        importer::Summarize({static_cast<const char*>(data), size}, IsText(format), *options), out);
  });
}

constexpr tl_backend kBackend = {
    .struct_size = sizeof(tl_backend),
    .interface_version = TL_BACKEND_INTERFACE_VERSION,
    .name = "graphdef",
    .trace_new = NewTrace,
    .trace_release = [](void* trace) { delete static_cast<Recorder*>(trace); },
    .sink = &Recorder::kSink,
    .print = Print,
    .wants_decomposed = nullptr,
    .compile = Compile,
    .save = SaveGraph,
    .load = LoadGraph,
    .summarize = SummarizeGraph,
};

}  // namespace
}  // namespace tapeline::graphdef

[[gnu::visibility("default")]] tl_status* tl_backend_init(const tl_backend_host* host,
                                                          const tl_backend** out) {
  if (host->interface_version != TL_BACKEND_INTERFACE_VERSION) {
    return tl_status_new(TL_FAILED_PRECONDITION,
                         "graphdef: the module was built for another version of the library");
  }
  tapeline::graphdef::host = host;
  *out = &tapeline::graphdef::kBackend;
  return nullptr;
}
