#include <dlfcn.h>

#include "tapeline/backend.h"
#include "tests/faults/scenario.h"

namespace tapeline::conformance {
namespace {

const tl_backend* inner = nullptr;

template <typename Callback, typename... Arguments>
tl_status* Forward(Callback callback, Arguments... arguments) {
  tl_status* status = Catch(MaybeFail);
  return status ? status : callback(arguments...);
}

tl_status* Start(const tl_backend_host* host, const tl_backend** out) {
  void* const module = dlopen(GRAPHDEF_MODULE, RTLD_NOW | RTLD_LOCAL);
  if (!module) return tl_status_new(TL_NOT_FOUND, dlerror());
  const auto entry = reinterpret_cast<tl_backend_entry>(dlsym(module, "tl_backend_init"));
  if (tl_status* status = entry(host, &inner)) return status;
  static const tl_trace_sink sink = {
      sizeof(sink), [](auto... all) { return Forward(inner->sink->add_input, all...); },
      [](auto... all) { return Forward(inner->sink->add_op, all...); },
      [](auto... all) { return Forward(inner->sink->finish, all...); }};
  static tl_backend table = *inner;
  table.name = "fallible";
  table.sink = &sink;
  table.trace_new = [](auto... all) { return Forward(inner->trace_new, all...); };
  table.print = [](auto... all) { return Forward(inner->print, all...); };
  table.compile = [](auto... all) { return Forward(inner->compile, all...); };
  *out = &table;
  return nullptr;
}

}  // namespace

const char* FallibleBackend() {
  if (!inner) Check(tl_backend_register(Start));
  return "fallible";
}

}  // namespace tapeline::conformance
