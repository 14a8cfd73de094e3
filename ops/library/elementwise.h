// Short forms for the records of elementwise ops.
#pragma once

#include "ops/math.h"
#include "ops/shape_rules.h"

namespace tapeline {

// An op whose inputs have one dtype out of `kAllowed`, and broadcast.
template <DTypeSet kAllowed>
constexpr OpRecord Primitive(const char* signature, const char* doc, uint32_t traits = 0) {
  return {.signature = signature,
          .doc = doc,
          .traits = kElementwise | traits,
          .infer = Elementwise<kAllowed>};
}

template <DTypeSet kAllowed>
constexpr OpRecord Composite(const char* signature, const char* doc, void (*decompose)(Expansion&),
                             uint32_t traits = 0) {
  OpRecord record = Primitive<kAllowed>(signature, doc, traits);
  record.decompose = decompose;
  return record;
}

}  // namespace tapeline
