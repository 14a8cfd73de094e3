#include "core/registry.h"

#include <atomic>
#include <deque>
#include <mutex>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "core/added_ops.h"
#include "core/signature.h"

namespace tapeline {
namespace {

struct Registry {
  // Written only during start-up.
  absl::flat_hash_map<absl::string_view, OpDef*> by_type;
  absl::Status fault;  // the first malformed record

  std::mutex mutex;  // after start-up, for `defs` and for writes to `added`
  std::deque<OpDef> defs;
  // An open-addressed table that is never full, and whose slots are set once.
  std::array<std::atomic<const OpDef*>, 2 * kMaxOps> added{};

  static Registry& Get() {
    static Registry& registry = *new Registry;
    return registry;
  }

  OpDef& Intern(absl::string_view type) {
    if (const auto found = by_type.find(type); found != by_type.end()) return *found->second;
    OpDef& def = defs.emplace_back();
    def.type = std::string(type);
    def.index = static_cast<int>(defs.size()) - 1;
    by_type.emplace(def.type, &def);
    return def;
  }

  // The slot in `added` that has this type or is free for it, and what it held.
  std::pair<size_t, const OpDef*> Probe(absl::string_view type) const {
    for (size_t i = absl::Hash<absl::string_view>()(type);; ++i) {
      const OpDef* def = added[i % added.size()].load(std::memory_order_acquire);
      if (!def || def->type == type) return {i % added.size(), def};
    }
  }
};

}  // namespace

DefineOps::DefineOps(std::initializer_list<OpRecord> records) {
  Registry& registry = Registry::Get();
  for (const OpRecord& record : records) {
    OpDef& def = registry.Intern(SignatureType(record.signature));
    absl::Status status = InvalidArgument("defined twice");
    if (!def.is_defined()) {
      static_cast<OpRecord&>(def) = record;
      status = ParseSignature(def);
    }
    if (!status.ok()) registry.fault.Update(InvalidArgument(def.type, ": ", status.message()));
  }
}

const OpDef& InternOp(absl::string_view type) { return Registry::Get().Intern(type); }

const OpDef* FindOp(absl::string_view type) {
  const Registry& registry = Registry::Get();
  const auto found = registry.by_type.find(type);
  if (found != registry.by_type.end() && found->second->is_defined()) return found->second;
  return registry.Probe(type).second;
}

absl::Status AddOp(OpDef def, absl::FunctionRef<void(const OpDef&)> attach) {
  Registry& registry = Registry::Get();
  const std::lock_guard lock(registry.mutex);
  if (FindOp(def.type)) {
    return Error(absl::StatusCode::kAlreadyExists, "there is already an op of this type");
  }
  if (registry.defs.size() >= kMaxOps) {
    return Error(absl::StatusCode::kResourceExhausted, "there can be only ", kMaxOps, " op types");
  }
  def.index = static_cast<int>(registry.defs.size());
  const OpDef& kept = registry.defs.emplace_back(std::move(def));
  attach(kept);
  registry.added[registry.Probe(kept.type).first].store(&kept, std::memory_order_release);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<const OpDef*>> AllOps() {
  Registry& registry = Registry::Get();
  const std::lock_guard lock(registry.mutex);
  TL_RETURN_IF_ERROR(registry.fault);
  if (registry.defs.size() > kMaxOps) return absl::InternalError("there are more ops than kMaxOps");
  std::vector<const OpDef*> defs;
  for (const OpDef& def : registry.defs) {
    if (def.is_defined()) defs.push_back(&def);
  }
  std::ranges::sort(defs, {}, &OpDef::type);
  return defs;
}

}  // namespace tapeline
