// Prepared calls as plain C functions.
#include <cmath>
#include <thread>

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

// It outlives the function and the prepared call that it is made from.
template <typename Type>
class Closure {
 public:
  Closure(tl_context* ctx, const char* signature, const Model& model, const Tensors& examples) {
    const Function function = Trace(nullptr, model, examples);
    const std::vector<tl_tensor*> given = Pointers(examples);
    const auto prepared =
        New<tl_prepared>(tl_prepared_new, ctx, function, given.data(), given.size());
    Check(tl_closure_new(prepared, signature, &closure_));
  }
  Closure(const Closure&) = delete;
  ~Closure() { tl_closure_release(closure_); }

  operator Type*() const { return reinterpret_cast<Type*>(tl_closure_function(closure_)); }
  tl_status* TakeError() const { return tl_closure_take_error(closure_); }

 private:
  tl_closure* closure_ = nullptr;
};

Tensors Difference(tl_context* ctx, const Tensors& in) { return {Do(tl_sub, ctx, in[0], in[1])}; }

// The sum of the squares, and its gradient.
Tensors Objective(tl_context* ctx, const Tensors& in) {
  const Context tape = Tape(ctx, in);
  const Tensor value = SumAll(tape, Do(tl_square, tape, Do(tl_check_numerics, tape, in[0], "x")));
  return {value, Gradients(tape, {value}, in)[0]};
}

template <typename T>
T Subtract(tl_context* ctx, tl_dtype dtype, const std::string& name, T a, T b) {
  const std::string signature = name + "(" + name + ", " + name + ")";
  const Tensor example = Scalar(0, dtype);
  return Closure<T(T, T)>(ctx, signature.c_str(), Difference, {example, example})(a, b);
}

TEST_P(BackendTest, AClosureTakesAndGivesScalars) {
  EXPECT_EQ(Subtract<double>(eager_, TL_FLOAT64, "f64", 0.1, 3), 0.1 - 3);
  EXPECT_EQ(Subtract<float>(eager_, TL_FLOAT32, "f32", 0.5, 3), -2.5);
  EXPECT_EQ(Subtract<int8_t>(eager_, TL_INT8, "i8", -5, 3), -8);
  EXPECT_EQ(Subtract<uint16_t>(eager_, TL_UINT16, "u16", 1, 2), 65535);
  EXPECT_EQ(Subtract<int64_t>(eager_, TL_INT64, "i64", INT64_MIN + 1, 1), INT64_MIN);
}

TEST_P(BackendTest, AClosureFillsPointersAndGoesWithoutNullOnes) {
  const Closure<double(unsigned, const double*, double*, void*)> objective(
      eager_, "f64(count u32, const f64*, f64*, void*)", Objective, {F64({0, 0})});
  const double x[] = {3, 4};
  Doubles gradient(2);
  EXPECT_EQ(objective(2, x, gradient.data(), nullptr), 25);
  EXPECT_EQ(gradient, (Doubles{6, 8}));
  const double other[] = {1, 2};
  EXPECT_EQ(objective(2, other, nullptr, nullptr), 5);
  EXPECT_EQ(gradient, (Doubles{6, 8}));
  EXPECT_EQ(objective.TakeError(), nullptr);
}

TEST_P(BackendTest, AFailedClosureGivesNanAndKeepsItsFirstError) {
  const Closure<double(int, const double*, double*)> objective(
      eager_, "f64(count i32, const f64*, f64*)", Objective, {F64({0, 0})});
  const double bad[] = {kInf, 1}, good[] = {1, 1};
  double gradient[] = {7, 7};
  EXPECT_TRUE(std::isnan(objective(-1, good, gradient)));
  EXPECT_EQ(gradient[0], 7);
  EXPECT_TRUE(std::isnan(objective(2, bad, gradient)));
  EXPECT_TRUE(std::isnan(gradient[0]) && std::isnan(gradient[1]));
  EXPECT_EQ(objective(2, good, gradient), 2);
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, objective.TakeError(), {"should be 2, but is -1"}));
  EXPECT_EQ(objective.TakeError(), nullptr);

  const Closure<tl_code(const double*, float, double*, double*)> coded(
      eager_, "code(const f64*, unused f32, f64*, f64*)", Objective, {F64({0, 0})});
  double value = 0;
  EXPECT_EQ(coded(good, 0, &value, nullptr), TL_OK);
  EXPECT_EQ(value, 2);
  EXPECT_EQ(coded(bad, 0, &value, nullptr), TL_INVALID_ARGUMENT);
  EXPECT_EQ(coded(nullptr, 0, &value, nullptr), TL_INVALID_ARGUMENT);
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, coded.TakeError(), {"CheckNumerics", "Inf"}));
}

TEST_P(BackendTest, ThreadsShareAClosureThatUpdatesAVariable) {
  const Variable total = NewVariable(eager_, Scalar(0));
  const Model add = [](tl_context* ctx, const Tensors& in) {
    Check(tl_assign_add_variable(ctx, tl_tensor_variable(in[0]), in[1]));
    return Tensors{};
  };
  const Closure<void(double)> closure(eager_, "void(f64)", add, {HandleOf(total), Scalar(0)});
  const auto work = [&](double amount) {
    for (int i = 0; i < 1000; ++i) closure(amount);
  };
  {
    const std::jthread one(work, 1), other(work, 10'000);
  }
  EXPECT_TRUE(Holds(Do(tl_read_variable, eager_, total), {10'001'000}));
}

TEST_P(BackendTest, ASignatureThatDoesNotFitIsRefused) {
  const std::pair<const char*, const char*> cases[] = {
      {"f64(const f32*, f64*)", "parameter 0 is float64[2]"},
      {"f64(f64, f64*)", "given one float64"},
      {"f32(const f64*, f64*)", "output 0"},
      {"f64(f64*)", "nothing gives parameter 0"},
      {"f64(const f64*)", "nothing takes output 1"},
      {"f64(const f64*, f64, f64*)", "too many inputs"},
      {"f64(const f64*, f64*, f64*)", "too many outputs"},
      {"f64(const f64*, f64*, count i32)", "before a pointer"},
      {"f64(count f64, const f64*, f64*)", "integer"},
      {"f64(const double*, f64*)", "not a type"}};
  for (const auto& [signature, part] : cases) {
    const auto make = [&, text = signature] {
      Closure<void()>(eager_, text, Objective, {F64({0, 0})});
    };
    EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {signature, part}, make));
  }
}

}  // namespace
}  // namespace tapeline::conformance
