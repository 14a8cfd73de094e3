// The module's entry point, and the table that it gives the library.
#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/plan/build_plan.h"
#include "backends/mlir/plan/decomposition.h"
#include "backends/mlir/plan/print.h"

namespace tapeline::compiler {
namespace {

// The library knows a trace by its main function's writer, which is what the sink takes.
Trace& TraceOf(void* writer) { return static_cast<FunctionWriter*>(writer)->trace(); }

tl_status* NewTrace(const char* name, void** out) {
  return Guard([&] {
    *out = &(new Trace(name))->main();
    return absl::OkStatus();
  });
}

void ReleaseTrace(void* writer) { delete &TraceOf(writer); }

tl_status* PrintTrace(void* writer, const char* stage, tl_text** out) {
  return Guard([&]() -> absl::Status {
    const std::scoped_lock lock(TraceOf(writer).mutex());
    TL_ASSIGN_OR_RETURN(const std::string text, Print(TraceOf(writer), stage));
    return Check(tl_text_new(text.data(), text.size(), out));
  });
}

tl_status* CompileTrace(void* writer, tl_context* plan, tl_tensor* const* inputs, size_t num_inputs,
                        tl_tensor** outputs, size_t num_outputs) {
  return Guard([&] {
    const std::scoped_lock lock(TraceOf(writer).mutex());
    return BuildPlan(TraceOf(writer), plan, {inputs, num_inputs}, {outputs, num_outputs});
  });
}

constexpr tl_backend kBackend = {
    .struct_size = sizeof(tl_backend),
    .interface_version = TL_BACKEND_INTERFACE_VERSION,
    .name = "mlir",
    .trace_new = NewTrace,
    .trace_release = ReleaseTrace,
    .sink = &FunctionWriter::kSink,
    .print = PrintTrace,
    .wants_decomposed = WantsDecomposed,
    .compile = CompileTrace,
};

}  // namespace
}  // namespace tapeline::compiler

extern "C" [[gnu::visibility("default")]] tl_status* tl_backend_init(const tl_backend_host* host,
                                                                     const tl_backend** out) {
  if (host->interface_version != TL_BACKEND_INTERFACE_VERSION ||
      host->struct_size < sizeof(tl_backend_host)) {
    return tl_status_new(TL_FAILED_PRECONDITION,
                         "the mlir module was built for another version of the library");
  }
  tapeline::compiler::host = host;
  *out = &tapeline::compiler::kBackend;
  return nullptr;
}
