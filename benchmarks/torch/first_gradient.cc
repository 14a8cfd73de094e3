// ../first_gradient.c, in libtorch.
#include <ATen/core/Tensor.h>
#include <ATen/ops/scalar_tensor.h>

#include <cstdio>

int main() {
  const at::Tensor x = at::scalar_tensor(3.0).requires_grad_();
  x.mul(x).backward();
  std::printf("%g\n", x.grad().item<double>());
  std::fflush(stdout);
  std::getchar();
}
