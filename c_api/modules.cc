// Loading backends and plugins: those that lie beside the library, and those that users name.
#include "c_api/modules.h"

#include <dlfcn.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>

#include "absl/strings/strip.h"
#include "c_api/backend_host.h"
#include "c_api/sink.h"
#include "core/backends.h"
#include "tapeline/plugin.h"

namespace tapeline {
namespace {

constexpr absl::string_view kPrefix = "libtapeline_";
constexpr absl::string_view kSuffix = ".so";

class ModuleTrace final : public SinkAdapter<BackendTrace> {
 public:
  ModuleTrace(const tl_backend& table, std::unique_ptr<void, void (*)(void*)>&& trace)
      : SinkAdapter(*table.sink, trace.release()), table_(table) {}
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

  const tl_backend& table() const { return table_; }
  const char* name() const override { return table_.name; }

  absl::StatusOr<std::unique_ptr<BackendTrace>> NewTrace(const std::string& name) const override {
    void* trace = nullptr;
    TL_RETURN_IF_ERROR(Import(table_.trace_new(name.c_str(), &trace)));
    std::unique_ptr<void, void (*)(void*)> owner(trace, table_.trace_release);
    return std::make_unique<ModuleTrace>(table_, std::move(owner));
  }

  bool WantsDecomposed(const Op& op) const override {
    const tl_op lent{op};
    return table_.wants_decomposed && table_.wants_decomposed(&lent);
  }

 private:
  const tl_backend table_;
};

// Worked out at start-up, since the library may have been loaded by a relative path.
const std::filesystem::path& LibraryFolder() {
  static const auto& folder = *new std::filesystem::path([] {
    Dl_info library{};
    dladdr(&kBackendHost, &library);
    std::error_code ignored;
    return std::filesystem::canonical(library.dli_fname, ignored).parent_path();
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

// Entries after `compile` are optional, so a table may end before or after the library's own.
absl::StatusOr<tl_backend> ReadTable(const tl_backend* given) {
  if (!given) return InvalidArgument("its entry point gave no table");
  if (given->interface_version != TL_BACKEND_INTERFACE_VERSION) {
    return InvalidArgument("it has version ", given->interface_version,
                           " of the backend interface, and the library has version ",
                           TL_BACKEND_INTERFACE_VERSION);
  }
  if (given->struct_size < offsetof(tl_backend, compile) + sizeof(given->compile)) {
    return InvalidArgument("its struct_size is too small");
  }
  tl_backend backend{};
  std::memcpy(&backend, given, std::min(given->struct_size, sizeof(backend)));
  TL_REQUIRE(backend.name);
  if (*backend.name == '\0') return InvalidArgument("its name is empty");
  TL_REQUIRE(backend.trace_new);
  TL_REQUIRE(backend.trace_release);
  TL_REQUIRE(backend.print);
  TL_REQUIRE(backend.compile);
  TL_RETURN_IF_ERROR(CheckSink(backend.sink));
  return backend;
}

// The entry points that have succeeded, so that none is called again.
struct Started {
  std::recursive_mutex mutex;  // a plugin may load another
  std::map<tl_backend_entry, const Backend*> backends;
  std::map<decltype(&tl_plugin_init), bool> plugins;

  static Started& Get() {
    static Started& started = *new Started;
    return started;
  }
};

absl::StatusOr<const Backend*> StartBackend(tl_backend_entry entry) {
  const std::lock_guard lock(Started::Get().mutex);
  const Backend*& backend = Started::Get().backends[entry];
  if (!backend) {
    const tl_backend* given = nullptr;
    TL_RETURN_IF_ERROR(Import(entry(&kBackendHost, &given)));
    TL_ASSIGN_OR_RETURN(const tl_backend table, ReadTable(given));
    backend = new Module(table);
  }
  return backend;
}

absl::Status StartPlugin(decltype(&tl_plugin_init) entry) {
  const std::lock_guard lock(Started::Get().mutex);
  bool& has_started = Started::Get().plugins[entry];
  if (!has_started) TL_RETURN_IF_ERROR(Import(entry()));
  has_started = true;
  return absl::OkStatus();
}

// Gives the library's backend, or null if it has only ops.
absl::StatusOr<const Backend*> Open(const std::string& path) {
  // Local, so that its protobuf or LLVM never meets another library's. It is never unloaded.
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) return InvalidArgument(dlerror());
  const auto plugin = reinterpret_cast<decltype(&tl_plugin_init)>(dlsym(library, "tl_plugin_init"));
  const auto backend = reinterpret_cast<tl_backend_entry>(dlsym(library, "tl_backend_init"));
  if (!plugin && !backend) {
    dlclose(library);
    return InvalidArgument("it exports neither tl_backend_init nor tl_plugin_init");
  }
  if (plugin) TL_RETURN_IF_ERROR(StartPlugin(plugin));
  if (!backend) return nullptr;
  return StartBackend(backend);
}

absl::Status CannotLoad(absl::string_view what, const absl::Status& cause) {
  return FailedPrecondition("cannot load ", what, ": ", cause.message());
}

absl::StatusOr<const Backend*> LoadModule(const std::string& name) {
  const std::string path = LibraryFolder() / absl::StrCat(kPrefix, name, kSuffix);
  const absl::StatusOr<const Backend*> backend = Open(path);
  if (!backend.ok()) return CannotLoad(path, backend.status());
  if (*backend && (*backend)->name() == name) return *backend;
  return CannotLoad(path, InvalidArgument("it has no backend named '", name, "'"));
}

std::string PluginPath(absl::string_view given) {
  if (given.find_first_of("/.") == given.npos) {
    return LibraryFolder() / absl::StrCat("libtapeline-", given, kSuffix);
  }
  // Without a slash, dlopen would search the system's folders.
  return absl::StrCat(given.find('/') == given.npos ? "./" : "", given);
}

[[maybe_unused]] const bool kIsRegistered = [] {
  LibraryFolder();
  SetBackendLoader({ListModules, LoadModule});
  return true;
}();

}  // namespace

absl::StatusOr<tl_backend> BackendTable(absl::string_view name) {
  TL_ASSIGN_OR_RETURN(const Backend* backend, FindBackend(name));
  return static_cast<const Module*>(backend)->table();
}

}  // namespace tapeline

using namespace tapeline;

tl_status* tl_plugin_load(const char* path, const char** backend) {
  if (backend) *backend = nullptr;
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(path);
    const std::string file = PluginPath(path);
    const absl::StatusOr<const Backend*> loaded = Open(file);
    if (!loaded.ok()) return CannotLoad(file, loaded.status());
    if (!*loaded) return absl::OkStatus();
    TL_RETURN_IF_ERROR(AddBackend(**loaded));
    if (backend) *backend = (*loaded)->name();
    return absl::OkStatus();
  });
}

tl_status* tl_backend_register(tl_backend_entry entry) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(entry);
    const absl::StatusOr<const Backend*> backend = StartBackend(entry);
    return backend.ok() ? AddBackend(**backend) : CannotLoad("the backend", backend.status());
  });
}
