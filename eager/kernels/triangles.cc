// Tril and Triu of small matrices.

#include <algorithm>
#include <cstring>

#include "eager/kernel.h"
#include "eager/kernels/copy.h"

namespace tapeline {
namespace {

absl::Status RunTriangle(const KernelArgs& args) {
  const View& out = args.output();
  const int64_t rows = out.dim(-2), columns = out.dim(-1);
  const int64_t k = std::clamp(args.attr(0).as_int(), -rows, columns);
  const bool is_lower = args.def == kOp<"Tril">;
  const auto size = static_cast<int64_t>(SizeOf(out.dtype));
  Copy(args.input(0), out, args.threads);
  for (int64_t row = 0; row < out.size / columns; ++row) {
    const int64_t cut = std::clamp<int64_t>(row % rows + k + (is_lower ? 1 : 0), 0, columns);
    std::memset(out.as<char>() + (row * columns + (is_lower ? cut : 0)) * size, 0,
                (is_lower ? columns - cut : cut) * size);
  }
  return absl::OkStatus();
}

// Beyond this, selecting by a mask is as fast, and takes any layout in one pass.
bool IsSmall(const Op& op) { return op.input(0).size() <= 1024; }

constexpr Kernel kTriangle{.run = RunTriangle, .accepts = IsSmall};

const DefineKernel kTril("Tril", kTriangle);
const DefineKernel kTriu("Triu", kTriangle);

}  // namespace
}  // namespace tapeline
