// Fits a line to points, with a compiled training step.
#include <cstdio>
#include <tapeline/tapeline.hpp>

int main() try {
  const tl::Tensor x = tl::Linspace(-1, 1, 32, true, TL_FLOAT32);
  const tl::Tensor y = 2 * x - 1;
  const tl::Variable slope(tl::Tensor::Of(0.0F)), intercept(tl::Tensor::Of(0.0F));
  const tl::Optimizer optimizer = tl::Optimizer::Sgd({slope, intercept}, 0.3);

  const tl::Jit step([&](const tl::Tensor& inputs, const tl::Tensor& targets) {
    const auto error = [&] { return tl::Mean(tl::Square(slope * inputs + intercept - targets)); };
    optimizer.Step(tl::ValueAndGrad(error, {slope, intercept}).second);
  });
  for (int i = 0; i < 100; ++i) step(x, y);
  std::printf("slope %.2f, intercept %.2f\n", slope.Item(), intercept.Item());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
