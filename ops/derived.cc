#include "ops/derived.h"

#include "core/bounded_cache.h"

namespace tapeline {
namespace {

struct Derivations final : Object {
  BoundedCache<std::pair<Derivation, std::vector<int64_t>>, FunctionRef> made;
};

}  // namespace

absl::StatusOr<FunctionRef> Derived(const Function& owner, Derivation kind,
                                    std::vector<int64_t> key,
                                    absl::FunctionRef<absl::StatusOr<FunctionRef>()> make) {
  return owner.cache<Derivations>(Function::kDerivedBodies).made.Get({kind, std::move(key)}, make);
}

}  // namespace tapeline
