// An op that is defined at run time by C callbacks.
#pragma once

#include <string>

#include "c_api/handles.h"
#include "eager/kernel.h"
#include "gradients/rule.h"
#include "tapeline/plugin.h"

namespace tapeline {

// As many as a tape can tell apart.
inline constexpr size_t kMaxElementwiseInputs = 16;

// What OpDef::plugin points to.
struct PluginOp final : Object {
  static const PluginOp& Of(const OpDef& def) { return static_cast<const PluginOp&>(*def.plugin); }

  tl_op_definition callbacks;
  Ref<const SharedUserData> user_data;
  std::string signature;
  std::string doc;
  GradientRule rule;
};

// Each of these serves every such op, by calling its callbacks.
extern const Kernel kPluginKernel;
extern const Kernel kElementwisePluginKernel;
std::vector<Partial> PluginPartials();

}  // namespace tapeline
