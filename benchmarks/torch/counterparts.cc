// The eager benchmarks of ../c_abi.cc, in libtorch.
#include <ATen/core/Tensor.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/scalar_tensor.h>
#include <benchmark/benchmark.h>
#include <torch/csrc/autograd/autograd.h>

#include "benchmarks/expected.h"

namespace {

void Add4(benchmark::State& state) {
  const at::Tensor a = at::arange(1.0, 5.0), b = at::arange(1.0, 5.0);
  for (auto _ : state) benchmark::DoNotOptimize(a.add(b));
}

void Tape300(benchmark::State& state) {
  const at::Tensor a = at::scalar_tensor(kA).requires_grad_();
  const at::Tensor b = at::scalar_tensor(kB).requires_grad_(), start = at::scalar_tensor(kX);
  double slope = 0;
  for (auto _ : state) {
    at::Tensor x = start;
    for (int step = 0; step < kSteps; ++step) x = x.sin().mul(a).add(b);
    slope = torch::autograd::grad({x}, {a, b})[0].item<double>();
  }
  ExpectRecurrenceSlope(state, slope);
}

BENCHMARK(Add4)->Name("add_4");
BENCHMARK(Tape300)->Name("tape_300");

}  // namespace
