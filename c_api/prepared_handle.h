// What stands behind tl_prepared.
#pragma once

#include "c_api/handles.h"
#include "eager/plan/prepared.h"
#include "tapeline/function.h"

namespace tapeline {

template <>
struct ObjectOf<tl_prepared> : std::type_identity<Prepared> {};

}  // namespace tapeline
