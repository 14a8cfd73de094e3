// Finding and loading the backend modules that lie beside the library.
#include <dlfcn.h>

#include <filesystem>

#include "absl/strings/strip.h"
#include "c_api/backend_host.h"
#include "c_api/sink.h"
#include "core/backends.h"

namespace tapeline {
namespace {

constexpr absl::string_view kPrefix = "libtapeline_";
constexpr absl::string_view kSuffix = ".so";

class ModuleTrace final : public SinkAdapter<BackendTrace> {
 public:
  ModuleTrace(const tl_backend& table, void* trace)
      : SinkAdapter(*table.sink, trace), table_(table) {}
  ~ModuleTrace() override { table_.trace_release(trace()); }

  absl::StatusOr<std::string> Print(const std::string& stage) const override {
    tl_text* text = nullptr;
    TL_RETURN_IF_ERROR(Import(table_.print(trace(), stage.c_str(), &text)));
    const std::unique_ptr<tl_text, decltype(&tl_text_release)> owner(text, tl_text_release);
    return std::string(tl_text_data(text), tl_text_size(text));
  }

  absl::Status Compile(Context& plan, TensorSpan inputs,
                       absl::Span<TensorRef> outputs) const override {
    std::vector<tl_tensor*> results(outputs.size());
    TL_RETURN_IF_ERROR(Import(table_.compile(trace(), Wrap(&plan), Wrap(inputs), inputs.size(),
                                             results.data(), results.size())));
    for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = TensorRef::Adopt(Unwrap(results[i]));
    return absl::OkStatus();
  }

 private:
  const tl_backend& table_;
};

class Module final : public Backend {
 public:
  explicit Module(const tl_backend& table) : table_(table) {}

  const char* name() const override { return table_.name; }

  absl::StatusOr<std::unique_ptr<BackendTrace>> NewTrace(const std::string& name) const override {
    void* trace = nullptr;
    TL_RETURN_IF_ERROR(Import(table_.trace_new(name.c_str(), &trace)));
    return std::make_unique<ModuleTrace>(table_, trace);
  }

  bool WantsDecomposed(const Op& op) const override {
    const tl_op lent{op};
    return table_.wants_decomposed && table_.wants_decomposed(&lent);
  }

 private:
  const tl_backend& table_;
};

// Worked out at start-up, since the library may have been loaded by a relative path.
const std::filesystem::path& LibraryFolder() {
  static const auto& folder = *new std::filesystem::path([] {
    Dl_info library{};
    dladdr(&kBackendHost, &library);
    std::error_code ignored;
    return std::filesystem::absolute(library.dli_fname, ignored).parent_path();
  }());
  return folder;
}

std::vector<std::string> ListModules() {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(LibraryFolder(), ignored)) {
    const std::string file = entry.path().filename();
    absl::string_view name = file;
    if (absl::ConsumePrefix(&name, kPrefix) && absl::ConsumeSuffix(&name, kSuffix))
      names.emplace_back(name);
  }
  return names;
}

absl::Status CheckTable(const tl_backend* backend) {
  TL_REQUIRE(backend);
  if (backend->interface_version != TL_BACKEND_INTERFACE_VERSION) {
    return InvalidArgument("it has version ", backend->interface_version,
                           " of the backend interface, and the library has version ",
                           TL_BACKEND_INTERFACE_VERSION);
  }
  if (backend->struct_size < sizeof(tl_backend))
    return InvalidArgument("its struct_size is too small");
  TL_REQUIRE(backend->name);
  TL_REQUIRE(backend->trace_new);
  TL_REQUIRE(backend->trace_release);
  TL_REQUIRE(backend->print);
  TL_REQUIRE(backend->compile);
  return CheckSink(backend->sink);
}

absl::StatusOr<const tl_backend*> OpenModule(const std::string& path) {
  // Local, so that its protobuf or LLVM never meets another library's. It is never unloaded.
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!module) return InvalidArgument(dlerror());
  const auto init = reinterpret_cast<decltype(&tl_backend_init)>(dlsym(module, "tl_backend_init"));
  if (!init) return InvalidArgument("it does not export tl_backend_init");
  const tl_backend* backend = nullptr;
  TL_RETURN_IF_ERROR(Import(init(&kBackendHost, &backend)));
  TL_RETURN_IF_ERROR(CheckTable(backend));
  return backend;
}

absl::StatusOr<const Backend*> LoadModule(const std::string& name) {
  const std::string path = LibraryFolder() / absl::StrCat(kPrefix, name, kSuffix);
  const absl::StatusOr<const tl_backend*> table = OpenModule(path);
  if (table.ok()) return new Module(**table);
  return FailedPrecondition("cannot load the backend ", path, ": ", table.status().message());
}

[[maybe_unused]] const bool kIsRegistered = [] {
  LibraryFolder();
  SetBackendLoader({ListModules, LoadModule});
  return true;
}();

}  // namespace
}  // namespace tapeline
