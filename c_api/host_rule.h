// The host's callbacks as gradient rules, and as functions to differentiate.
#pragma once

#include "c_api/handles.h"
#include "gradients/check.h"
#include "gradients/rule.h"
#include "tapeline/program.h"
#include "tapeline/tape.h"
#include "tracing/hooks.h"

namespace tapeline {

// A null `function` fails when a gradient must pass through it.
Ref<const CustomRule> HostRule(tl_gradient_function function, Ref<const SharedUserData> user_data);
inline Ref<const CustomRule> HostRule(tl_gradient_function function, UserData user_data) {
  return HostRule(function, MakeRef<SharedUserData>(std::move(user_data)));
}

CheckedFunction HostFunction(tl_checked_function function, void* user_data);

// Empty if `hook` is null.
HookPoint ToPoint(tl_hook_function hook, const Ref<const SharedUserData>& user_data);

}  // namespace tapeline
