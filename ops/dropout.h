// What dropout's decomposition and its kernel must agree on.
#pragma once

namespace tapeline {

// The factor for the elements that are kept. At a rate of 1 there are none.
constexpr double DropoutScale(double rate) { return rate < 1 ? 1 / (1 - rate) : 0; }

}  // namespace tapeline
