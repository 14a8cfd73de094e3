// Saving and loading through the C ABI. tests/files has the formats' own tests.
#include <unistd.h>

#include <cstdio>

#include "tests/conformance/bodies.h"

namespace tapeline::conformance {
namespace {

std::string Serialized(tl_function* function, const char* format) {
  const Handle<tl_text> text = New<tl_text>(tl_function_serialize, function, format);
  return {tl_text_data(text), tl_text_size(text)};
}

Function Parsed(const std::string& contents) {
  return New<tl_function>(tl_function_parse, contents.data(), contents.size(), nullptr);
}

TEST_P(BackendTest, AFunctionIsReadFromMemoryInEachFormat) {
  const Function function = Trace(backend(), Square, {F64({0, 0})});
  for (const char* format : {"mlir", "pb", "pbtxt"}) {
    const Function loaded = Parsed(Serialized(function, format));
    EXPECT_STREQ(tl_function_backend(loaded), backend());
    EXPECT_TRUE(Holds(Call(eager_, loaded, {F64({3, -4})})[0], {9, 16})) << format;
  }
}

TEST_P(BackendTest, MlirTextKeepsNamesAndAnnotationsOfEveryKind) {
  const Function held = Trace(backend(), Square, {Scalar(0)});
  const auto annotated = [&](tl_context* ctx, const Tensors& inputs) {
    const Op op = NewOp(ctx, "Neg", inputs);
    const int64_t dims[] = {2, TL_UNKNOWN_DIM};
    const double floats[] = {-0.0, kInf, 1e300};
    tl_function* const functions[] = {held, held};
    Check(tl_op_set_name(op, "my \"op\""));
    Check(tl_op_set_string(op, "_a string", "a\0b", 3));
    Check(tl_op_set_int(op, "_int", INT64_MIN));
    Check(tl_op_set_floats(op, "_floats", floats, 3));
    Check(tl_op_set_bools(op, "_no_bools", nullptr, 0));
    Check(tl_op_set_dtype(op, "_dtype", TL_BFLOAT16));
    Check(tl_op_set_shape(op, "_shape", dims, 2));
    Check(tl_op_set_tensor(op, "_tensor", F32({0.1, 2})));
    Check(tl_op_set_functions(op, "_functions", functions, 2));
    return Execute(op);
  };
  const std::string text = Serialized(Trace(backend(), annotated, {Scalar(0)}), "mlir");
  EXPECT_TRUE(
      Contains(text, {R"("_a string" = "a\00b")", "_int = -9223372036854775808",
                      "[-0.0 : f64, 0x7ff0000000000000 : f64, 1.0e+300 : f64]", "#tl.empty<bool>",
                      "_dtype = bf16", "#tl.shape<[2, ?]>", "dense<[0.1, 2.0]> : tensor<2xf32>",
                      "[@function_0, @function_0]", R"(loc("my \22op\22"))"}));
  EXPECT_EQ(Serialized(Parsed(text), "mlir"), text);
}

TEST_P(BackendTest, WeightsAreFoundByNameAndRestored) {
  const std::string path = testing::TempDir() + "weights_" + std::to_string(getpid());
  const Variable variable = NewVariable(eager_, F32({1, 2}));
  const Tensor other = Scalar(7);
  const char* const names[] = {"b", "a"};
  tl_tensor* const tensors[] = {tl_variable_handle(variable), other};
  Check(tl_weights_save(path.c_str(), names, tensors, 2));
  tl_weights* weights = nullptr;
  Check(tl_weights_load(path.c_str(), &weights));
  std::remove(path.c_str());
  EXPECT_EQ(tl_weights_count(weights), 2U);
  EXPECT_STREQ(tl_weights_name(weights, 0), "a");
  EXPECT_EQ(tl_weights_name(weights, 2), nullptr);
  EXPECT_TRUE(Holds(tl_weights_find(weights, "a"), {7}));
  EXPECT_EQ(tl_weights_find(weights, "c"), nullptr);
  const Variable fresh = NewVariable(eager_, F32({0, 0}));
  tl_variable* const variables[] = {fresh};
  Check(tl_weights_restore(eager_, weights, names, variables, 1));
  tl_weights_release(weights);
  EXPECT_TRUE(Holds(Do(tl_read_variable, eager_, fresh), {1, 2}));
}

TEST_P(BackendTest, FileCallsRefuseBadArguments) {
  const Function function = Trace(backend(), Square, {Scalar(0)});
  auto* loaded = Untouched<tl_function>();
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_function_load(nullptr, nullptr, &loaded), {"path"}));
  EXPECT_EQ(loaded, nullptr);
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_function_parse(nullptr, 1, nullptr, &loaded), {"data"}));
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_function_save(function, "f", nullptr), {"extension"}));
  const char* const names[] = {nullptr};
  const tl_load_options options{.struct_size = sizeof(options), .inputs = names, .num_inputs = 1};
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_function_parse("x", 1, &options, &loaded), {"inputs"}));
  const std::string path = testing::TempDir() + "never_written.npy";
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION,
                 tl_npy_save(path.c_str(), tl_function_parameter(function, 0)), {"symbol"}));
}

}  // namespace
}  // namespace tapeline::conformance
