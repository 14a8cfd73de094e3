// Timing a saved function.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "cli/commands.h"

namespace tapeline::cli {
namespace {

// Enough for a function with unknown dimensions to be compiled for its shapes.
constexpr double kWarmUpShare = 0.25;
constexpr size_t kLeastCalls = 3;

template <typename Work>
double SecondsOf(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Floats from 0 to 1, and otherwise zeros, which are valid as indices.
tl_tensor* MadeUp(const Model& model, size_t index, int64_t batch) {
  const tl_tensor* parameter = tl_function_parameter(model.function(), index);
  const int32_t rank = tl_tensor_rank(parameter);
  if (rank == TL_UNKNOWN_RANK) {
    throw UsageError(std::string("the shape of the input ") +
                     tl_function_parameter_name(model.function(), index) +
                     " is unknown; give a .npy file for it");
  }
  std::vector<int64_t> dims(tl_tensor_dims(parameter), tl_tensor_dims(parameter) + rank);
  std::ranges::replace(dims, int64_t{TL_UNKNOWN_DIM}, batch);
  const tl_dtype dtype = tl_tensor_dtype(parameter);
  tl_tensor* input = nullptr;
  if (dtype < TL_FLOAT16) {
    Check(tl_zeros(model.context(), dims.data(), rank, dtype, &input));
    Check(tl_copy(model.context(), input, &input));
    return input;
  }
  tl_generator* made = nullptr;
  Check(tl_generator_new(model.context(), index, &made));
  const Owned<tl_generator> generator(made, tl_generator_release);
  Check(tl_generator_uniform(model.context(), made, dims.data(), rank, dtype, &input));
  return input;
}

}  // namespace

void Bench(const Arguments& arguments) {
  std::unique_ptr<Model> model;
  const double loading = SecondsOf([&] { model = std::make_unique<Model>(arguments); });
  std::vector<tl_tensor*> inputs = model->ReadInputs(arguments);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i]) inputs[i] = MadeUp(*model, i, arguments.batch);
  }
  const Owned<tl_context> pool = NewPool();
  const auto time_calls = [&](double seconds) {
    std::vector<double> times;
    for (double total = 0; total < seconds || times.size() < kLeastCalls; total += times.back()) {
      times.push_back(SecondsOf([&] {
        model->Call(pool.get(), inputs);
        Check(tl_pool_clear(pool.get()));
      }));
    }
    return times;
  };
  const double first = time_calls(kWarmUpShare * arguments.seconds).front();
  std::vector<double> times = time_calls(arguments.seconds);
  std::ranges::sort(times);
  std::printf("backend: %s\ncalls: %zu\n", tl_function_backend(model->function()), times.size());
  for (const auto& [name, seconds] : {std::pair{"loading", loading},
                                      {"first call", first},
                                      {"fastest", times.front()},
                                      {"median", times[times.size() / 2]},
                                      {"99th percentile", times[times.size() * 99 / 100]}}) {
    std::printf("%s: %.4f ms\n", name, 1e3 * seconds);
  }
}

}  // namespace tapeline::cli
