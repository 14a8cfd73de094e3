// Times eager ops through the C ABI for ops.py, as that times them from Python. Each line of input
// is "STRIDED BACKWARD INPUTS FOLDER", and is answered in microseconds. The folder holds the ops as
// function.mlir, which is replayed one op at a time, and their inputs as 0.npy, 1.npy and so on.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>

#include "tapeline/tapeline.hpp"

namespace {

constexpr double kMicrosecondsPerTry = 12'000;

// The least time of batches that double until each takes 100 microseconds.
double Microseconds(const auto& call) {
  double least = INFINITY, total = 0;
  for (int count = 1, batches = 0; batches < 2 || total < kMicrosecondsPerTry; ++batches) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < count; ++i) call();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    least = std::min(least, time.count() / count);
    total += time.count();
    count *= time.count() < 100 ? 2 : 1;
  }
  return least;
}

tl::Tensor WithGaps(const tl::Tensor& x) {
  std::vector<int64_t> end = x.dims();
  std::vector<int64_t> step(end.size(), 1);
  end.back() *= 2;
  step.back() = 2;
  return tl::Slice(tl::Copy(tl::Repeat(x, {2}, -1)), std::vector<int64_t>(end.size()), end, step);
}

double Time(const std::string& folder, int num_inputs, bool is_strided, bool has_backward) {
  const tl::Function function(
      tl::detail::New<tl_function>(tl_function_load, (folder + "/function.mlir").c_str(), nullptr));
  tl::Tensors inputs, sources;
  for (int i = 0; i < num_inputs; ++i) {
    const std::string path = folder + "/" + std::to_string(i) + ".npy";
    const tl::Tensor x(tl::detail::New<tl_tensor>(tl_npy_load, path.c_str()));
    inputs.push_back(i == 0 && is_strided ? WithGaps(x) : x);
    if (x.dtype() == TL_FLOAT32 || x.dtype() == TL_FLOAT64) sources.push_back(inputs.back());
  }
  const auto forward = [&](tl_context* ctx) {
    tl::Tensor result;
    tl::Check(tl_function_replay(ctx, function.get(), tl::detail::Pointers(inputs), inputs.size(),
                                 result.out(), 1));
    return result;
  };
  tl_context* const eager = tl::Current();
  if (!has_backward) return Microseconds([&] { forward(eager); });
  const tl::Tensor weights = forward(eager) + 1;
  return Microseconds([&] {
    const tl::Tape tape;
    for (const tl::Tensor& source : sources) tape.Watch(source);
    tape.Gradient(forward(tape.get()), sources, weights);
  });
}

}  // namespace

int main() try {
  bool is_strided = false, has_backward = false;
  int num_inputs = 0;
  std::string folder;
  while (std::getline(std::cin >> is_strided >> has_backward >> num_inputs >> std::ws, folder)) {
    std::cout << Time(folder, num_inputs, is_strided, has_backward) << '\n' << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << "op_timer: " << error.what() << '\n';
  return 1;
}
