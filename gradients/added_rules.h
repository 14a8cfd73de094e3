// Giving a standard rule to an op that is added after start-up.
#pragma once

#include "gradients/rule.h"

namespace tapeline {

// No other thread knows the op yet. `rule` lives as long as the process.
void SetStandardRule(const OpDef& def, const GradientRule& rule);

}  // namespace tapeline
