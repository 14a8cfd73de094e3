// Loading plugins by path, and refusing backends whose tables are wrong.
#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

#include "tapeline/backend.h"
#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

// The examples are built beside the library.
std::string Beside(const char* file) {
  Dl_info library{};
  dladdr(tl_version(), &library);
  return std::filesystem::path(library.dli_fname).replace_filename(file);
}

Tensors MovingSum(tl_context* ctx, const Tensors& in) {
  const Op op = NewOp(ctx, "MovingSum", in);
  Check(tl_op_set_int(op, "width", 3));
  return Execute(op);
}

TEST_F(EagerTest, ABackendIsLoadedByPathAndThenKnownByName) {
  const char* former = nullptr;
  Check(tl_default_backend(&former));
  for (int time = 0; time < 2; ++time) {
    const char* name = nullptr;
    Check(tl_plugin_load(Beside("liblisting.so").c_str(), &name));
    EXPECT_STREQ(name, "listing");
  }
  EXPECT_EQ(std::ranges::count(Backends(), std::string("listing")), 1);
  EXPECT_STREQ(tl_function_backend(Finalize(Tracer(nullptr), {})), former);

  const Model model = [](tl_context* ctx, const Tensors& in) {
    return Tensors{Do(tl_neg, ctx, Do(tl_mul, ctx, in[0], in[0]))};
  };
  const Tensor x = Filled(TL_FLOAT32, {70'000}, 3);
  const Function function = Trace("listing", model, {x});
  EXPECT_TRUE(Contains(Print(function), {"v1 = Mul v0 v0", "v2 = Neg v1"}));
  EXPECT_TRUE(Holds(Call(eager_, function, {x})[0], Doubles(70'000, -9)));
}

TEST_P(ModelTest, ALoadedOpRunsAndIsDifferentiated) {
  const char* name = "";
  Check(tl_plugin_load(Beside("libmoving_sum.so").c_str(), &name));
  EXPECT_EQ(name, nullptr);
  const Tensor x = F64({1, 2, 4, 8, 16});
  EXPECT_TRUE(Holds(Run(MovingSum, {x})[0], {7, 14, 28}));
  const Unary sums = [](tl_context* ctx, const Tensor& at) { return MovingSum(ctx, {at})[0]; };
  EXPECT_TRUE(Holds(RunDerivative(sums, x), {1, 2, 3, 2, 1}));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"MovingSum", "width"}, [&] { Run(sums, F64({1})); }));
}

TEST(Loading, AFileThatIsNoPluginIsRefusedWithTheReason) {
  const auto load = [](const std::string& path) { return tl_plugin_load(path.c_str(), nullptr); };
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, load("absent.so"), {"./absent.so", "No such file"}));
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, load("absent"), {"/libtapeline-absent.so"}));
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, load(Beside("libtapeline.so")), {"tl_backend_init"}));
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_plugin_load(nullptr, nullptr), {"path"}));
}

tl_trace_sink sink;
tl_backend table;

tl_status* GiveTable(const tl_backend_host*, const tl_backend** out) {
  *out = &table;
  return nullptr;
}

// Registers a whole table, after `spoil` has changed it.
tl_status* RegisterSpoilt(const std::function<void()>& spoil) {
  const auto succeed = [](auto...) -> tl_status* { return nullptr; };
  sink = {sizeof(sink), succeed, succeed, succeed};
  table = {.struct_size = sizeof(table),
           .interface_version = TL_BACKEND_INTERFACE_VERSION,
           .name = "spoilt",
           .trace_new = succeed,
           .trace_release = [](void*) {},
           .sink = &sink,
           .print = succeed,
           .compile = succeed};
  spoil();
  return tl_backend_register(GiveTable);
}

TEST(Loading, AWrongVersionOrAMissingEntryIsNamed) {
  const std::pair<const char*, std::function<void()>> cases[] = {
      {"version 99 of the backend interface", [] { table.interface_version = 99; }},
      {"struct_size", [] { table.struct_size = offsetof(tl_backend, compile); }},
      {"name", [] { table.name = nullptr; }},
      {"trace_new", [] { table.trace_new = nullptr; }},
      {"trace_release", [] { table.trace_release = nullptr; }},
      {"sink", [] { table.sink = nullptr; }},
      {"add_op", [] { sink.add_op = nullptr; }},
      {"print", [] { table.print = nullptr; }},
      {"compile", [] { table.compile = nullptr; }}};
  for (const auto& [named, spoil] : cases) {
    EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, RegisterSpoilt(spoil), {named}));
  }
  EXPECT_TRUE(Is(TL_ALREADY_EXISTS, RegisterSpoilt([] { table.name = "graphdef"; }), {"graphdef"}));
  EXPECT_EQ(std::ranges::count(Backends(), std::string("spoilt")), 0);
}

TEST(Loading, AnEntryPointsErrorIsPassedOn) {
  const tl_backend_entry entry = [](const tl_backend_host*, const tl_backend**) {
    return tl_status_new(TL_UNAVAILABLE, "no device");
  };
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, tl_backend_register(entry), {"no device"}));
}

}  // namespace
}  // namespace tapeline::conformance
