#include "core/registry.h"

#include <deque>

#include "absl/container/flat_hash_map.h"
#include "core/signature.h"

namespace tapeline {
namespace {

// Written only during start-up.
struct Registry {
  std::deque<OpDef> defs;
  absl::flat_hash_map<absl::string_view, OpDef*> by_type;
  absl::Status fault;  // the first malformed record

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
  return found != registry.by_type.end() && found->second->is_defined() ? found->second : nullptr;
}

absl::StatusOr<std::vector<const OpDef*>> AllOps() {
  const Registry& registry = Registry::Get();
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
