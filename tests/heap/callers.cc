#include "tests/heap/callers.h"

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <cstring>

namespace tapeline::conformance {
namespace {

enum class Owner { kLibrary, kWhoeverCalled, kOther };

Owner OwnerOf(void* address) {
  dl_find_object found;
  if (_dl_find_object(address, &found) != 0) return Owner::kOther;
  const char* slash = std::strrchr(found.dlfo_link_map->l_name, '/');
  const auto is = [&](const char* prefix) {
    return slash && std::strncmp(slash + 1, prefix, std::strlen(prefix)) == 0;
  };
  if (is("libtapeline.so")) return Owner::kLibrary;
  return is("libstdc++") || is("libabsl") ? Owner::kWhoeverCalled : Owner::kOther;
}

struct Walk {
  void* start;
  bool has_started = false;
  Owner owner = Owner::kWhoeverCalled;
};

_Unwind_Reason_Code Visit(_Unwind_Context* frame, void* data) {
  Walk& walk = *static_cast<Walk*>(data);
  void* const address = reinterpret_cast<void*>(_Unwind_GetIP(frame));
  walk.has_started |= address == walk.start;
  if (walk.has_started) walk.owner = OwnerOf(address);
  return walk.owner == Owner::kWhoeverCalled ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

bool IsLibrarysAllocation(void* caller) {
  Walk walk{caller};
  const Owner direct = OwnerOf(caller);
  if (direct != Owner::kWhoeverCalled) return direct == Owner::kLibrary;
  _Unwind_Backtrace(Visit, &walk);
  return walk.owner == Owner::kLibrary;
}

}  // namespace tapeline::conformance
