#include "core/backends.h"

#include <algorithm>
#include <atomic>

#include "absl/strings/str_join.h"

namespace tapeline {
namespace {

constexpr absl::string_view kPreferredBackend = "mlir";

BackendLoader loader;

// The backends make a list that only grows, so that finding one takes no lock.
struct Entry {
  const std::string name;
  std::atomic<const Backend*> backend;  // null until it is loaded
  std::atomic<Entry*> next = nullptr;
};

struct Backends {
  std::atomic<Entry*> first = nullptr;
  std::atomic<Entry*> default_entry = nullptr;

  Backends() {
    std::vector<std::string> names = loader.list ? loader.list() : std::vector<std::string>();
    std::ranges::sort(names);
    for (const std::string& name : names) {
      Entry& entry = Append(name, nullptr);
      if (name == kPreferredBackend) default_entry = &entry;
    }
  }

  static Backends& Get() {
    static Backends& backends = *new Backends;
    return backends;
  }

  // Gives the entry of that name, which may be an earlier one.
  Entry& Append(const std::string& name, const Backend* backend) {
    std::unique_ptr<Entry> fresh(new Entry{name, backend});
    for (std::atomic<Entry*>* link = &first;;) {
      Entry* entry = nullptr;
      if (link->compare_exchange_strong(entry, fresh.get())) {
        Entry* none = nullptr;
        default_entry.compare_exchange_strong(none, fresh.get());
        return *fresh.release();
      }
      if (entry->name == name) return *entry;
      link = &entry->next;
    }
  }
};

absl::StatusOr<Entry*> FindEntry(absl::string_view name) {
  for (Entry* entry = Backends::Get().first; entry; entry = entry->next) {
    if (entry->name == name) return entry;
  }
  const std::vector<const char*> known = BackendNames();
  return InvalidArgument("there is no tracing backend '", name, "'; the known ones are: ",
                         known.empty() ? "none" : absl::StrJoin(known, ", "));
}

absl::StatusOr<Entry*> DefaultEntry() {
  if (Entry* entry = Backends::Get().default_entry) return entry;
  return FailedPrecondition("no tracing backend is installed beside the library");
}

absl::StatusOr<const Backend*> Load(Entry& entry) {
  if (!entry.backend) {
    TL_ASSIGN_OR_RETURN(entry.backend, loader.load(entry.name));
  }
  return entry.backend.load();
}

}  // namespace

void SetBackendLoader(BackendLoader new_loader) { loader = new_loader; }

std::vector<const char*> BackendNames() {
  std::vector<const char*> names;
  for (const Entry* entry = Backends::Get().first; entry; entry = entry->next) {
    names.push_back(entry->name.c_str());
  }
  return names;
}

absl::StatusOr<const Backend*> FindBackend(absl::string_view name) {
  TL_ASSIGN_OR_RETURN(Entry* const entry, FindEntry(name));
  return Load(*entry);
}

absl::Status AddBackend(const Backend& backend) {
  Backends::Get().Append(backend.name(), &backend);
  if (FindBackend(backend.name()).value_or(nullptr) == &backend) return absl::OkStatus();
  return Error(absl::StatusCode::kAlreadyExists, "there is already a backend named '",
               backend.name(), "'");
}

absl::StatusOr<const char*> DefaultBackendName() {
  TL_ASSIGN_OR_RETURN(const Entry* entry, DefaultEntry());
  return entry->name.c_str();
}

absl::StatusOr<const Backend*> DefaultBackend() {
  TL_ASSIGN_OR_RETURN(Entry* const entry, DefaultEntry());
  return Load(*entry);
}

absl::Status SetDefaultBackend(absl::string_view name) {
  TL_ASSIGN_OR_RETURN(Entry* const entry, FindEntry(name));
  TL_RETURN_IF_ERROR(Load(*entry).status());
  Backends::Get().default_entry = entry;
  return absl::OkStatus();
}

}  // namespace tapeline
