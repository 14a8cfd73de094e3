// The profiler's event tree, eagerly and through compiled functions.
#include "tests/conformance/bodies.h"

namespace tapeline::conformance {
namespace {

std::vector<tl_profile_event> Events(tl_context* profile) {
  size_t count = 0;
  Check(tl_profile_num_events(profile, &count));
  std::vector<tl_profile_event> events(count, {.struct_size = sizeof(tl_profile_event)});
  for (size_t i = 0; i < count; ++i) Check(tl_profile_get_event(profile, i, &events[i]));
  return events;
}

// The enclosing events of each one whose name has `part`, innermost first, as "inner<outer<".
std::vector<std::string> PathsTo(tl_context* profile, const std::string& part) {
  const std::vector<tl_profile_event> events = Events(profile);
  std::vector<std::string> paths;
  for (const tl_profile_event& event : events) {
    if (std::string(event.name).find(part) == std::string::npos) continue;
    std::string& path = paths.emplace_back();
    for (int64_t i = event.parent; i >= 0; i = events[i].parent) {
      if (std::string(events[i].name) != "function") path += std::string(events[i].name) + "<";
    }
  }
  return paths;
}

Tensors Ranged(tl_context* ctx, const Tensors& in) {
  Check(tl_profile_range_begin(ctx, "outer"));
  const Tensor checked = Math{ctx}.Checked(Math{ctx}.Sin(in[0]));
  Check(tl_profile_range_begin(ctx, "inner"));
  const Tensor sum = Math{ctx}.Add(checked, in[0]);
  Check(tl_profile_range_end(ctx));
  Check(tl_profile_range_end(ctx));
  return {Math{ctx}.Mul(sum, sum)};
}

TEST_P(ModelTest, RangesNestWithOpsAsTheirChildren) {
  const Context profile = New<tl_context>(tl_profile_new, eager_);
  const Tensors x = {F64({0, 0, 0})};
  const Callable run = Build(Ranged, x, profile);
  for (int call = 0; call < 2; ++call) EXPECT_TRUE(Holds(run(x)[0], {0, 0, 0}));
  EXPECT_EQ(PathsTo(profile, "Add"), std::vector<std::string>(2, "inner<outer<"));
  EXPECT_EQ(PathsTo(profile, "Sin"), std::vector<std::string>(2, "outer<"));
  EXPECT_EQ(PathsTo(profile, "Mul"), std::vector<std::string>(2, ""));

  const std::vector<tl_profile_event> events = Events(profile);
  int64_t bytes = 0;
  for (const tl_profile_event& event : events) {
    if (event.parent < 0) {
      bytes += event.bytes;
      continue;
    }
    const tl_profile_event& parent = events[event.parent];
    EXPECT_GE(event.start_ns, parent.start_ns);
    EXPECT_LE(event.start_ns + event.duration_ns, parent.start_ns + parent.duration_ns);
  }
  EXPECT_GE(bytes, 2 * 3 * 8);
  EXPECT_TRUE(Contains(events.back().shapes, {"float64[3]"}));
}

TEST_P(BackendTest, RangesLeaveNothingInCodeThatIsNotProfiled) {
  const std::string printed = Print(Trace(backend(), Ranged, {F64({1})}), "specialized");
  EXPECT_TRUE(Contains(printed, {"Sin"}));
  EXPECT_EQ(printed.find("Scope"), std::string::npos);
}

TEST_P(BackendTest, AFailedCallClosesItsRanges) {
  const Context profile = New<tl_context>(tl_profile_new, eager_);
  const Function function = Trace(backend(), Ranged, {F64({1})});
  EXPECT_TRUE(
      Fails(TL_INVALID_ARGUMENT, {"checked"}, [&] { Call(profile, function, {F64({kNan})}); }));
  Do(tl_neg, profile, Scalar(1));
  EXPECT_EQ(PathsTo(profile, "Neg"), std::vector<std::string>{""});
}

TEST_F(EagerTest, ReportsKeepUsersTextAsText) {
  const Context profile = New<tl_context>(tl_profile_new, eager_);
  Check(tl_profile_range_end(profile));  // of a range that began before the profile
  Check(tl_profile_range_begin(profile, "a \"b\"\\\n"));
  Math{profile}.Add(1, 2);
  Check(tl_profile_range_end(profile));
  EXPECT_TRUE(Contains(tl_text_data(New<tl_text>(tl_profile_json, profile)),
                       {R"("name": "a \"b\"\\\u000a")", R"("name": "Add")"}));
  EXPECT_TRUE(Contains(tl_text_data(New<tl_text>(tl_profile_table, profile)),
                       {"calls", "1             8  Add\n"}));
  size_t count = 0;
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_profile_num_events(eager_, &count), {"not a profile"}));
}

}  // namespace
}  // namespace tapeline::conformance
