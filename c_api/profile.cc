#include "ops/profile.h"

#include "c_api/find_context.h"
#include "core/registry.h"
#include "tapeline/profile.h"

namespace tapeline {
namespace {

absl::StatusOr<const Profile*> ProfileOf(tl_context* profile) {
  TL_ASSIGN_OR_RETURN(const Profiler* profiler,
                      FindContext<Profiler>(profile, Context::kProfile, "profile"));
  return &profiler->profile();
}

tl_status* Report(tl_context* profile, std::string (*format)(const Profile&), tl_text** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const Profile* events, ProfileOf(profile));
    *out = NewText(format(*events));
    return absl::OkStatus();
  });
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_profile_new(tl_context* parent, tl_context** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(parent);
    TL_RETURN_IF_ERROR(CheckNesting(*Unwrap(parent)));
    *out = Wrap(MakeRef<Profiler>(*Unwrap(parent), *MakeRef<Profile>()).Leak());
    return absl::OkStatus();
  });
}

tl_status* tl_profile_range_begin(tl_context* ctx, const char* name) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(name);
    return Unwrap(ctx)->Execute({kOp<"ScopeEnter">, {}, {Attr(name), Attr()}}, nullptr);
  });
}

tl_status* tl_profile_range_end(tl_context* ctx) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(ctx);
    return Unwrap(ctx)->Execute({kOp<"ScopeExit">, {}, {Attr(true)}}, nullptr);
  });
}

tl_status* tl_profile_num_events(tl_context* profile, size_t* out) {
  return Guard([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const Profile* events, ProfileOf(profile));
    TL_REQUIRE(out);
    *out = events->events().size();
    return absl::OkStatus();
  });
}

tl_status* tl_profile_get_event(tl_context* profile, size_t index, tl_profile_event* out) {
  return Guard([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const Profile* events, ProfileOf(profile));
    TL_REQUIRE(out);
    if (out->struct_size < sizeof(tl_profile_event))
      return InvalidArgument("the event's struct_size is too small");
    if (index >= events->events().size()) return OutOfRange("there is no event ", index);
    const Profile::Event& event = events->events()[index];
    *out = {out->struct_size, event.name.c_str(),        event.shapes.c_str(), event.parent,
            event.start_ns,   events->DurationOf(event), event.bytes};
    return absl::OkStatus();
  });
}

tl_status* tl_profile_table(tl_context* profile, tl_text** out) {
  return Report(profile, SummaryTable, out);
}
tl_status* tl_profile_json(tl_context* profile, tl_text** out) {
  return Report(profile, ChromeTrace, out);
}
