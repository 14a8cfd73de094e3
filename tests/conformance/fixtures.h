// Fixtures that repeat a test on each installed backend, and assertions on tensors and statuses.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "tests/conformance/handles.h"

namespace tapeline::conformance {

inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Has an eager context, and fails a test that leaks a tensor.
class EagerTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  Context eager_;

 private:
  int64_t live_bytes_ = 0;
};

struct Mode {
  const char* backend;
  bool as_function;
};

// Runs once for each backend, which is the process's default meanwhile.
class BackendTest : public EagerTest, public testing::WithParamInterface<Mode> {
 protected:
  void SetUp() override;
  void TearDown() override;
  static const char* backend() { return GetParam().backend; }

 private:
  const char* former_default_ = nullptr;
};

// Runs twice for each backend: with the model run eagerly, and with it traced and then called.
class ModelTest : public BackendTest {
 protected:
  using Callable = std::function<Tensors(const Tensors& inputs)>;

  // `ctx` is `eager_` by default.
  Callable Build(const Model& model, const Tensors& examples, const Context& ctx = {}) const;
  Tensors Run(const Model& model, const Tensors& inputs) const;
  Tensor Run(const Unary& function, const Tensor& x) const;
  Tensor RunOp(const char* type, const Tensors& inputs) const;
  Tensor RunDerivative(const Unary& function, const Tensor& x) const;
};

std::vector<const char*> Backends();

// A function of one tensor that makes a typed call with these further arguments.
template <typename TypedCall, typename... Arguments>
Unary Applying(TypedCall call, const Arguments&... arguments) {
  return [=](tl_context* ctx, const Tensor& x) { return Do(call, ctx, x, arguments...); };
}

// Whether the elements are within a relative `tolerance` of `expected`. NaN matches NaN.
testing::AssertionResult Holds(tl_tensor* tensor, const Doubles& expected, double tolerance = 0);
testing::AssertionResult Contains(const std::string& text, const std::vector<std::string>& parts);
// Whether `body` throws a Failure with this code, whose message has each of `parts`.
testing::AssertionResult Fails(tl_code code, const std::vector<std::string>& parts,
                               const std::function<void()>& body);
// The same, for a status, which is released.
testing::AssertionResult Is(tl_code code, tl_status* status,
                            const std::vector<std::string>& parts = {});

// Not a handle: it shows whether a call wrote to an output.
template <typename T>
T* Untouched() {
  static int64_t place;
  return reinterpret_cast<T*>(&place);
}

}  // namespace tapeline::conformance
