// The profiler, its ranges, and name scopes.
#include "bindings/python/src/scope.h"

namespace tapeline::python {
namespace {

nb::list Events(const Scope& profile) {
  size_t count = 0;
  Check(tl_profile_num_events(profile.context(), &count));
  nb::list events;
  for (size_t i = 0; i < count; ++i) {
    tl_profile_event event{};
    event.struct_size = sizeof(event);
    Check(tl_profile_get_event(profile.context(), i, &event));
    events.append(nb::make_tuple(event.parent, event.name, event.shapes, event.start_ns,
                                 event.duration_ns, event.bytes));
  }
  return events;
}

template <auto kPrint>
nb::str ProfileText(const Scope& profile) {
  tl_text* text = nullptr;
  Check(kPrint(profile.context(), &text));
  return TakeText(text);
}

}  // namespace

void BindProfile(nb::module_& module) {
  module.def("profile_scope", [] { return Scope::Over(tl_profile_new); });
  module.def("profile_events", Events);
  module.def("profile_table", ProfileText<tl_profile_table>);
  module.def("profile_json", ProfileText<tl_profile_json>);
  module.def("begin_range",
             [](const char* name) { Check(tl_profile_range_begin(CurrentContext(), name)); });
  module.def("end_range", [] { Check(tl_profile_range_end(CurrentContext())); });
  module.def("name_scope", [](const char* name) { return Scope::Over(tl_name_scope_new, name); });
}

}  // namespace tapeline::python
