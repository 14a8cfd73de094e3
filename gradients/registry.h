// A user's own set of gradient rules, which may overlay the standard ones.
#pragma once

#include <map>

#include "gradients/rule.h"

namespace tapeline {

class GradientRegistry final : public Object {
 public:
  explicit GradientRegistry(bool overlays) : overlays_(overlays) {}

  absl::Status Add(const OpDef& def, const GradientRule& rule) {
    if (rules_.try_emplace(def.index, rule).second) return absl::OkStatus();
    return Error(absl::StatusCode::kAlreadyExists, "the registry already has a rule for '",
                 def.type, "'");
  }

  // Null if the op has none.
  const GradientRule* Find(const OpDef& def) const {
    const auto found = rules_.find(def.index);
    if (found != rules_.end()) return &found->second;
    return overlays_ ? StandardRule(def) : nullptr;
  }

  Ref<const GradientRegistry> Copy() const {
    auto copy = MakeRef<GradientRegistry>(overlays_);
    copy->rules_ = rules_;
    return copy;
  }

 private:
  bool overlays_;
  std::map<int, GradientRule> rules_;
};

}  // namespace tapeline
