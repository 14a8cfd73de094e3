// What the C++ binding adds to an eager op, and what a closure adds to a prepared call.
#include <benchmark/benchmark.h>

#include "tapeline/tapeline.hpp"

namespace {

tl::Tensor Four() { return tl::Tensor::Vector<float>({1, 2, 3, 4}); }

void AddFromC(benchmark::State& state) {
  const tl::Tensor x = Four();
  tl_context* const ctx = tl::Current();
  for (auto _ : state) {
    tl_tensor* sum = nullptr;
    tl::Check(tl_add(ctx, x.get(), x.get(), &sum));
    tl_tensor_release(sum);
  }
}

void AddFromCpp(benchmark::State& state) {
  const tl::Tensor x = Four();
  for (auto _ : state) tl::Add(x, x);
}

void AddByOperator(benchmark::State& state) {
  const tl::Tensor x = Four();
  for (auto _ : state) x + x;
}

// The sum of the squares of four numbers, and its gradient.
tl::Function Objective() {
  return tl::Function::Trace({{TL_FLOAT64, {4}}}, [](const tl::Tensors& in) {
    const auto [value, grads] = tl::ValueAndGrad([&] { return tl::Sum(in[0] * in[0]); }, in);
    return std::array{value, grads[0]};
  });
}

constexpr double kX[] = {1, 2, 3, 4};

void PreparedCall(benchmark::State& state) {
  tl_prepared* prepared = nullptr;
  tl::Check(tl_prepared_new(tl::Current(), Objective().get(), nullptr, 0, &prepared));
  double value = 0, gradient[4];
  const void* const inputs[] = {kX};
  void* const outputs[] = {&value, gradient};
  for (auto _ : state) tl::Check(tl_prepared_run(prepared, inputs, 1, outputs, 2));
  tl_prepared_release(prepared);
  if (value != 30) state.SkipWithError("the value is wrong");
}

void ClosureCall(benchmark::State& state) {
  const tl::Closure<double(unsigned, const double*, double*, void*)> closure(
      Objective(), "f64(count u32, const f64*, f64*, void*)");
  auto* const function = closure.get();
  double value = 0, gradient[4];
  for (auto _ : state) value = function(4, kX, gradient, nullptr);
  if (value != 30) state.SkipWithError("the value is wrong");
}

BENCHMARK(AddFromC);
BENCHMARK(AddFromCpp);
BENCHMARK(AddByOperator);
BENCHMARK(PreparedCall);
BENCHMARK(ClosureCall);

}  // namespace

BENCHMARK_MAIN();
