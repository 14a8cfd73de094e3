#include "tests/conformance/fixtures.h"

#include <cmath>
#include <set>

#include "tests/conformance/chosen_backends.h"

namespace tapeline::conformance {

void PrintTo(const Mode& mode, std::ostream* out) {
  *out << mode.backend << (mode.as_function ? "_function" : "");
}

namespace {

std::set<std::string> chosen;

std::vector<Mode> Modes(bool with_functions) {
  std::vector<Mode> modes;
  for (const char* backend : Backends()) {
    if (!chosen.empty() && !chosen.contains(backend)) continue;
    modes.push_back({backend, false});
    if (with_functions) modes.push_back({backend, true});
  }
  return modes;
}

}  // namespace

// Not every program has both.
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(BackendTest);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(ModelTest);
INSTANTIATE_TEST_SUITE_P(On, BackendTest, testing::ValuesIn(Modes(false)),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(On, ModelTest, testing::ValuesIn(Modes(true)),
                         testing::PrintToStringParamName());

void ChooseBackend(const char* name) { chosen.insert(name); }

std::vector<const char*> Backends() {
  std::vector<const char*> names(tl_num_backends());
  for (size_t i = 0; i < names.size(); ++i) names[i] = tl_backend_name(i);
  return names;
}

void EagerTest::SetUp() {
  live_bytes_ = tl_live_bytes();
  eager_ = Eager();
}

void EagerTest::TearDown() {
  eager_ = {};
  EXPECT_EQ(tl_live_bytes(), live_bytes_) << "the test leaked";
}

void BackendTest::SetUp() {
  EagerTest::SetUp();
  Check(tl_default_backend(&former_default_));
  Check(tl_set_default_backend(backend()));
}

void BackendTest::TearDown() {
  Check(tl_set_default_backend(former_default_));
  EagerTest::TearDown();
}

ModelTest::Callable ModelTest::Build(const Model& model, const Tensors& examples,
                                     const Context& ctx) const {
  const Context& where = ctx ? ctx : eager_;
  if (!GetParam().as_function) return [=](const Tensors& inputs) { return model(where, inputs); };
  const Function function = Trace(backend(), model, examples);
  return [=](const Tensors& inputs) { return Call(where, function, inputs); };
}

Tensors ModelTest::Run(const Model& model, const Tensors& inputs) const {
  return Build(model, inputs)(inputs);
}

Tensor ModelTest::Run(const Unary& function, const Tensor& x) const {
  return Run([&](tl_context* ctx, const Tensors& in) { return Tensors{function(ctx, in[0])}; },
             Tensors{x})[0];
}

Tensor ModelTest::RunOp(const char* type, const Tensors& inputs) const {
  return Run([&](tl_context* ctx, const Tensors& in) { return Execute(NewOp(ctx, type, in)); },
             inputs)[0];
}

Tensor ModelTest::RunDerivative(const Unary& function, const Tensor& x) const {
  return Run([&](tl_context* ctx, const Tensor& at) { return Derivative(ctx, function, at); }, x);
}

testing::AssertionResult Holds(tl_tensor* tensor, const Doubles& expected, double tolerance) {
  if (tensor == nullptr) return testing::AssertionFailure() << "the tensor is null";
  const Doubles values = Values(tensor);
  if (values.size() != expected.size()) {
    return testing::AssertionFailure() << "it has " << values.size() << " elements";
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const double got = values[i], want = expected[i];
    const bool is_near = std::isfinite(want) && std::abs(got - want) <= tolerance * std::abs(want);
    if (got != want && !is_near && !(std::isnan(got) && std::isnan(want))) {
      return testing::AssertionFailure() << "element " << i << " is " << got << ", not " << want;
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult Contains(const std::string& text, const std::vector<std::string>& parts) {
  for (const std::string& part : parts) {
    if (text.find(part) == std::string::npos) {
      return testing::AssertionFailure() << "there is no '" << part << "' in: " << text;
    }
  }
  return testing::AssertionSuccess() << "it is all in: " << text;
}

testing::AssertionResult Fails(tl_code code, const std::vector<std::string>& parts,
                               const std::function<void()>& body) {
  try {
    body();
  } catch (const Failure& failure) {
    if (failure.code() == code) return Contains(failure.what(), parts);
    return testing::AssertionFailure() << tl_code_name(failure.code()) << ": " << failure.what();
  }
  return testing::AssertionFailure() << "it did not fail";
}

testing::AssertionResult Is(tl_code code, tl_status* status,
                            const std::vector<std::string>& parts) {
  return Fails(code, parts, [&] { Check(status); });
}

}  // namespace tapeline::conformance
