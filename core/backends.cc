#include "core/backends.h"

#include <atomic>
#include <map>
#include <mutex>

#include "absl/strings/str_join.h"

namespace tapeline {
namespace {

constexpr absl::string_view kPreferredBackend = "mlir";

BackendLoader loader;

struct Backends {
  std::mutex mutex;
  std::map<std::string, const Backend*, std::less<>> by_name;  // null until it is loaded
  std::atomic<const char*> default_name = nullptr;

  Backends() {
    for (std::string& name : loader.list ? loader.list() : std::vector<std::string>()) {
      const std::string& kept = by_name.emplace(std::move(name), nullptr).first->first;
      if (!default_name || kept == kPreferredBackend) default_name = kept.c_str();
    }
  }

  static Backends& Get() {
    static Backends& backends = *new Backends;
    return backends;
  }
};

}  // namespace

void SetBackendLoader(BackendLoader new_loader) { loader = new_loader; }

std::vector<const char*> BackendNames() {
  std::vector<const char*> names;
  for (const auto& [name, backend] : Backends::Get().by_name) names.push_back(name.c_str());
  return names;
}

absl::StatusOr<const Backend*> FindBackend(absl::string_view name) {
  Backends& backends = Backends::Get();
  const auto found = backends.by_name.find(name);
  if (found == backends.by_name.end()) {
    return InvalidArgument("there is no tracing backend '", name, "'; the known ones are: ",
                           backends.by_name.empty() ? "none" : absl::StrJoin(BackendNames(), ", "));
  }
  const std::lock_guard lock(backends.mutex);
  if (!found->second) {
    TL_ASSIGN_OR_RETURN(found->second, loader.load(found->first));
  }
  return found->second;
}

absl::StatusOr<const char*> DefaultBackendName() {
  if (const char* name = Backends::Get().default_name) return name;
  return FailedPrecondition("no tracing backend is installed beside the library");
}

absl::Status SetDefaultBackend(absl::string_view name) {
  TL_RETURN_IF_ERROR(FindBackend(name).status());
  Backends& backends = Backends::Get();
  backends.default_name = backends.by_name.find(name)->first.c_str();
  return absl::OkStatus();
}

}  // namespace tapeline
